"""The quickest arithmetic that this machine has."""

from typing import Any

import torch
from torch import Tensor, nn

from parser import int8
from parser.adapters import linear_layers, merge_adapters
from parser.config import PRECISIONS, ModelConfig
from parser.encoder import Encoder
from parser.network import Network
from sayso.errors import InputError


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def has_bf16(device: torch.device) -> bool:
    """In hardware: emulated bf16 is slower than fp32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.cpu._is_avx512_bf16_supported()


def prepare_for_training(network: Network, precision: str) -> None:
    """Only frozen weights are stored in bf16; those that learn stay in fp32."""
    _check(precision, tuple(choice for choice in PRECISIONS if choice != "int8"))
    device = best_device()
    network.to(device).train()
    if precision == "bf16" or (precision == "auto" and has_bf16(device)):
        for encoder in network.each_encoder():
            _use_bf16(encoder, device)


def prepare_for_parsing(network: Network, precision: str) -> str:
    """Merge the adapters and convert the encoder. Returns the precision chosen."""
    _check(precision, PRECISIONS)
    device = torch.device("cpu") if precision == "int8" else best_device()
    if precision == "auto":
        has_int8 = device.type == "cpu" and int8.is_supported()
        precision = "bf16" if has_bf16(device) else "int8" if has_int8 else "fp32"
    elif precision == "int8" and not int8.is_supported():
        raise InputError("int8 needs an x86 CPU; choose another precision")
    network.eval()
    for encoder in network.each_encoder():
        merge_adapters(encoder.model)
        if precision == "bf16":
            _use_bf16(encoder, device)
        elif precision == "int8":
            int8.quantise(encoder, network.split)
    network.to(device)
    return precision


def _use_bf16(encoder: Encoder, device: torch.device) -> None:
    model: Any = encoder.model
    encoder.autocast = encoder.training
    if not encoder.training:
        model.bfloat16()
    can_pack = device.type == "cpu" and has_bf16(device) and torch.backends.mkldnn.is_available()
    for name, _, linear in linear_layers(model):
        if can_pack and not encoder.training:
            model.set_submodule(name, PackedLinear(linear))
        elif not linear.weight.requires_grad:
            linear.bfloat16()
    if device.type == "cpu":
        # The fused attention kernel gains nothing from bf16 on a CPU; plain products do.
        model.set_attn_implementation("eager")


class PackedLinear(nn.Module):
    """bf16 weights put into oneDNN's layout once, where `nn.Linear` does so at every call."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        linear.requires_grad_(False)
        self.packed = torch.ops.mkldnn._reorder_linear_weight(linear.weight, ModelConfig.window)
        self.bias = linear.bias

    def forward(self, inputs: Tensor) -> Tensor:
        multiply = torch.ops.mkldnn._linear_pointwise
        return multiply(inputs, self.packed, self.bias, "none", [], "")


def _check(precision: str, choices: tuple[str, ...]) -> None:
    if precision not in choices:
        raise InputError(f"unknown precision {precision!r}; choose from {', '.join(choices)}")
