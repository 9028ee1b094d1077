import pytest

from annotation.projects import create_project
from annotation.rehearsing import STAND_INS
from annotation.workbench.models import Role
from tests.marketplaces.conftest import no_real_marketplace, stack  # noqa: F401
from tests.research.people import Api, member, signed_in
from tests.workbench.world import SECRET, World


@pytest.fixture
def world(db):
    return World()


@pytest.fixture
def draft(db):
    return create_project("news")


@pytest.fixture
def manager(draft):
    return signed_in(member(draft, "maya", Role.MANAGER))


@pytest.fixture
def api(draft):
    return Api(draft, member(draft, "script", Role.MANAGER))


@pytest.fixture
def stand_ins(stack, monkeypatch, settings):  # noqa: F811
    """Both "live" services, which are stand-ins on loopback with made-up credentials."""
    settings.SAYSO_URL = "https://sayso.example"
    servers = {name: stack.enter_context(kind()) for name, kind in STAND_INS.items()}
    for name, server in servers.items():
        monkeypatch.setenv(f"SAYSO_{name.upper()}_ENDPOINT", server.url)
    for variable in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "PROLIFIC_API_TOKEN"):
        monkeypatch.setenv(variable, SECRET)
    return servers
