"""Which of a model's tensors a run stores, and putting them back."""

from collections.abc import Mapping

from torch import Tensor, nn


class TrainingOnly(nn.Parameter):
    """A parameter that `Model.settle` makes redundant, and that a saved run leaves out."""


def exported(model: nn.Module) -> dict[str, Tensor]:
    """A copy of every tensor that prediction needs."""
    state = model.state_dict(keep_vars=True)
    return {
        name: tensor.detach().clone()
        for name, tensor in state.items()
        if not isinstance(tensor, TrainingOnly)
    }


def restore(model: nn.Module, tensors: Mapping[str, Tensor]) -> None:
    """Take on `tensors`, whose shapes may depend on the training data."""
    for name, target in model.state_dict(keep_vars=True).items():
        if name in tensors or not isinstance(target, TrainingOnly):
            target.data = tensors[name].to(target.device, target.dtype, copy=True)
