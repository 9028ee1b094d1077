"""Eight-bit encoders for CPUs.

A few channels of an encoder are far larger than the rest, and plain quantisation spends its whole
range on them. So each input channel is centred and evened out against its weights, as in
SmoothQuant (Xiao et al. 2023), and each subword then gets a scale of its own.
"""

import warnings

import torch
from torch import Tensor, nn

from parser.adapters import linear_layers
from parser.encoder import Encoder
from parser.layout import Layout
from parser.subwords import Splitter
from preprocess.segment import segment

SAMPLE = (
    "Two people died on Monday when a ferry sank off the northern coast, officials said. "
    "The cause is not yet known, but the company may face charges.\n\n"
    '"We want to find out what happened," Mayor Ada Quill, 54, told reporters. '
    "She denied that the port had ignored warnings of a storm in March 2019."
)
"""Made-up news, read once to see how large each channel gets."""


def is_supported() -> bool:
    return torch.backends.quantized.engine in ("x86", "fbgemm")


def largest_weight() -> int:
    """Without VNNI, sums of 8-bit products can overflow, so the weights give up a bit."""
    return 127 if torch.cpu._is_vnni_supported() else 63


@torch.no_grad()
def quantise(encoder: Encoder, split: Splitter) -> None:
    layers = {linear: name for name, _, linear in linear_layers(encoder.model)}
    inputs: dict[nn.Module, Tensor] = {}
    for linear in layers:
        linear.register_forward_pre_hook(lambda module, given: inputs.update({module: given[0]}))
    encoder([split(Layout.of(SAMPLE, segment(SAMPLE)))])
    for linear, name in layers.items():
        linear._forward_pre_hooks.clear()
        if linear in inputs:
            encoder.model.set_submodule(name, Int8Linear(linear, inputs[linear].flatten(0, -2)))


class Int8Linear(nn.Module):
    def __init__(self, linear: nn.Linear, sample: Tensor) -> None:
        super().__init__()
        centre = sample.mean(0)
        reach = (sample - centre).abs().amax(0)
        spread = (reach + reach.mean() + 1e-6) ** 0.5
        self.gain, self.shift = 1 / spread, -centre / spread
        self.bias = linear(centre)
        weight = linear.weight * spread
        scales = weight.abs().amax(1).clamp(min=1e-8) / largest_weight()
        with warnings.catch_warnings(action="ignore"):
            zeros = torch.zeros(len(scales), dtype=torch.long)
            quantised = torch.quantize_per_channel(weight, scales, zeros, 0, torch.qint8)
            self.packed = torch.ops.quantized.linear_prepack(quantised, None)

    def forward(self, inputs: Tensor) -> Tensor:
        inputs = torch.addcmul(self.shift, inputs, self.gain)
        scales = torch.maximum(inputs.amax(-1, True), -inputs.amin(-1, True)).clamp(min=1e-8)
        outputs = torch.ops.quantized.linear_dynamic(inputs.div_(scales), self.packed)
        return torch.addcmul(self.bias, outputs, scales, out=outputs)
