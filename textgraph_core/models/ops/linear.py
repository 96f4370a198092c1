"""A linear layer for many rows."""

from torch import Tensor, nn
from torch.nn import functional as F


class NodeLinear(nn.Linear):
    """nn.Linear, computed as a 1 x 1 convolution while training on a CPU.

    torch gives matrix products to MKL, which uses only half of an AMD processor's vector width, and
    convolutions to oneDNN, which uses all of it. oneDNN compiles and keeps a kernel for each new
    shape, so the trainer turns this on only where there are few batches.
    """

    MOST_SHAPES = 100  # whose kernels fit into oneDNN's cache
    as_convolution = False

    def forward(self, x: Tensor) -> Tensor:
        if not (self.as_convolution and self.training and x.is_cpu and len(x)):
            return super().forward(x)
        image = x[None, :, None].permute(0, 3, 1, 2)  # (1, d, n, 1), without a copy
        convolved = F.conv2d(image, self.weight[:, :, None, None], self.bias)
        return convolved.permute(0, 2, 3, 1).reshape(len(x), -1)
