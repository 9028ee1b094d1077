import pytest

from tests.marketplaces.storm import storm


@pytest.mark.django_db
@pytest.mark.parametrize("seed", [0, 1, 3])
def test_faults_returns_and_kills_lose_no_money_and_no_answer(name, seed):
    run = storm(name, seed)
    assert run.violations == []
    assert run.counts["seats"] and run.stand_in.faults
