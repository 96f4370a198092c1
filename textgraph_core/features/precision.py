"""Running a transformer in the lowest precision that the processor has instructions for."""

from functools import cache

import torch
from torch import Tensor, nn


@cache
def instructions() -> set[str]:
    """Of "bfloat16" and "int8". On other processors torch only imitates them, slowly."""
    has = torch.cpu.get_capabilities()
    flags = {"bfloat16": ("avx512_bf16", "amx_bf16"), "int8": ("avx512_vnni", "avx_vnni")}
    usable = torch.backends.mkldnn.is_available()
    return {kind for kind, names in flags.items() if usable and any(map(has.get, names))}


def has_bfloat16(device: str) -> bool:
    if device == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device == "cpu" and "bfloat16" in instructions()


def lowered(model: nn.Module, device: str, bears_int8: bool) -> nn.Module:
    """Some models have a few huge activations, and int8 would round all the others away."""
    if device == "cpu" and bears_int8 and "int8" in instructions():
        for parent in list(model.modules()):
            for name, child in parent.named_children():
                if type(child) is nn.Linear:
                    setattr(parent, name, Int8Linear(child))
    return model.to(device, torch.bfloat16 if has_bfloat16(device) else torch.float32)


class Int8Linear(nn.Module):
    """Each token is rounded on its own scale, so that no text depends on the rest of its batch."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        weight, scales = _rounded(layer.weight.detach())
        self.packed = torch.ops.onednn.qlinear_prepack(weight, None)
        self.scales, self.zeros = scales[:, 0], torch.zeros(len(scales), dtype=torch.int64)
        self.bias = layer.bias

    def forward(self, x: Tensor) -> Tensor:
        rows, scales = _rounded(x.flatten(0, -2))
        # oneDNN's fast kernels take unsigned inputs. Flipping the top bit adds 128.
        inputs = (rows.view(torch.uint8).bitwise_xor_(128), 1.0, 128)
        weights, output = (self.packed, self.scales, self.zeros), (1.0, 0, x.dtype)
        product = torch.ops.onednn.qlinear_pointwise(
            *inputs, *weights, None, *output, "none", [], ""
        )
        return torch.addcmul(self.bias, product, scales, out=product).unflatten(0, x.shape[:-1])


def _rounded(rows: Tensor) -> tuple[Tensor, Tensor]:
    # Not 127: in bfloat16, the largest value could then round to 128.
    scales = rows.abs().amax(dim=1, keepdim=True).clamp_(min=1e-6) / 126
    return (rows / scales).round_().to(torch.int8), scales
