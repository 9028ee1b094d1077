"""The quickest arithmetic that this machine has."""

import warnings

import torch
from torch import Tensor, nn

from parser.adapters import linear_layers, merge_adapters
from parser.config import PRECISIONS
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
    network.to(device)
    if precision == "bf16" or (precision == "auto" and has_bf16(device)):
        for encoder in network.each_encoder():
            encoder.autocast = True
            for _, _, linear in linear_layers(encoder.model):
                if not linear.weight.requires_grad:
                    linear.bfloat16()


def prepare_for_parsing(network: Network, precision: str) -> str:
    """Merge the adapters and convert the encoder. Returns the precision chosen."""
    _check(precision, PRECISIONS)
    device = torch.device("cpu") if precision == "int8" else best_device()
    if precision == "auto":
        precision = "bf16" if has_bf16(device) else "int8" if _has_int8(device) else "fp32"
    for encoder in network.each_encoder():
        merge_adapters(encoder.model)
        encoder.autocast = precision == "bf16"
        for name, _, linear in linear_layers(encoder.model):
            if precision == "bf16":
                linear.bfloat16()
            elif precision == "int8":
                encoder.model.set_submodule(name, Int8Linear(linear))
    network.to(device).eval()
    return precision


def _check(precision: str, choices: tuple[str, ...]) -> None:
    if precision not in choices:
        raise InputError(f"unknown precision {precision!r}; choose from {', '.join(choices)}")


def _has_int8(device: torch.device) -> bool:
    return device.type == "cpu" and torch.backends.quantized.engine in ("x86", "fbgemm")


class Int8Linear(nn.Module):
    """Weights are scaled for each output and inputs for each subword, which outliers demand."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weight = linear.weight.detach()
        scales = weight.abs().amax(1).clamp(min=1e-8) / 127
        with warnings.catch_warnings(action="ignore"):
            zeros = torch.zeros(len(scales), dtype=torch.long)
            quantised = torch.quantize_per_channel(weight, scales, zeros, 0, torch.qint8)
            self.packed = torch.ops.quantized.linear_prepack(quantised, None)
        self.bias = linear.bias if linear.bias is not None else torch.zeros(len(scales))
        # Without VNNI, sums of 8-bit products can overflow, so inputs give up a bit.
        self.seven_bits = not torch.cpu._is_vnni_supported()

    def forward(self, inputs: Tensor) -> Tensor:
        scales = inputs.abs().amax(-1, keepdim=True).clamp(min=1e-8)
        outputs = torch.ops.quantized.linear_dynamic(inputs / scales, self.packed, self.seven_bits)
        return torch.addcmul(self.bias, outputs, scales)
