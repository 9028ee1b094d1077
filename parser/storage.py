"""A model is a folder of JSON and safetensors."""

import json
from dataclasses import asdict, replace
from os import PathLike
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor

from parser.calibration import Calibration
from parser.config import ModelConfig
from parser.network import Network
from sayso.errors import InputError
from sayso.formats.output import whole_folder

FORMAT_VERSION = 1
BUNDLED = Path(__file__).with_name("bundled")
DESCRIPTION, WEIGHTS = "model.json", "weights.safetensors"


def save_model(
    folder: Path, network: Network, calibration: Calibration, training: dict[str, Any]
) -> None:
    description = {
        "format_version": FORMAT_VERSION,
        "model": asdict(network.config),
        "calibration": asdict(calibration),
        "training": training,
    }
    weights = {name: w.detach().cpu().half() for name, w in network.trained_weights().items()}
    with whole_folder(folder) as draft:
        (draft / WEIGHTS).write_bytes(save(weights))
        (draft / DESCRIPTION).write_text(json.dumps(description, indent=2) + "\n", encoding="utf-8")


def load_model(
    name_or_folder: str | PathLike[str] | None, encoder: str | None = None
) -> tuple[Network, Calibration]:
    folder = BUNDLED if name_or_folder in (None, "bundled") else Path(name_or_folder or "")
    config, calibration = _read_description(folder)
    weights = read_tensors(folder / WEIGHTS)
    network = Network(replace(config, encoder=encoder or config.encoder))
    if _shapes(weights) != _shapes(network.trained_weights()):
        raise InputError(f"the weights do not fit the encoder {network.config.encoder!r}", folder)
    set_weights(network, weights)
    return network, calibration


def read_tensors(path: Path) -> dict[str, Tensor]:
    try:
        return load_file(path)
    except (SafetensorError, OSError) as error:
        raise InputError(f"is missing or damaged ({error})", path) from error


@torch.no_grad()
def set_weights(network: Network, weights: dict[str, Tensor]) -> None:
    for name, weight in network.trained_weights().items():
        weight.copy_(weights[name])


def _shapes(weights: dict[str, Tensor]) -> dict[str, torch.Size]:
    return {name: weight.shape for name, weight in weights.items()}


def _read_description(folder: Path) -> tuple[ModelConfig, Calibration]:
    path = folder / DESCRIPTION
    if not path.is_file():
        raise InputError(
            f"holds no {DESCRIPTION}; name a folder that `sayso train` finished, or 'bundled'",
            folder,
        )
    try:
        description = json.loads(path.read_bytes())
        if description["format_version"] <= FORMAT_VERSION:
            calibration = Calibration(**description["calibration"])
            return ModelConfig.from_json(description["model"]), calibration
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"does not describe a Sayso model ({error!r})", path) from error
    raise InputError("comes from a newer Sayso; upgrade to open it", path)
