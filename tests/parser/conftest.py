import pytest

from parser import ModelConfig, Parser, TrainingOptions, train
from tests.parser.corpus import articles, save_tiny_encoder


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    save_tiny_encoder(folder)
    return str(folder)


@pytest.fixture(scope="session")
def tiny(encoder):
    return ModelConfig(encoder=encoder, rank=4, width=64, window=64)


@pytest.fixture(scope="session")
def overfitted(tiny, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    options = TrainingOptions(epochs=30, patience=30, learning_rate=3e-3, precision="fp32")
    return folder, train(articles(), folder, dev=articles(), start=tiny, options=options)


@pytest.fixture(scope="session")
def small(overfitted):
    return Parser.load(overfitted[0], precision="fp32")


@pytest.fixture(scope="session")
def bundled():
    return Parser.load()
