"""The Muon optimiser. PyTorch's own always works in bfloat16, which costs an ordinary processor a third of a step."""

from collections.abc import Iterable

import torch
from torch import Tensor

MOMENTUM = 0.95
NEWTON_SCHULZ, NEWTON_SCHULZ_STEPS = (3.4445, -4.775, 2.0315), 5
ADAMW_UPDATE_RMS = 0.2  # which updates are scaled to, so that one rate serves both optimisers


def _orthogonalised(matrix: Tensor) -> Tensor:
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalised(matrix.T).T
    linear, cubic, quintic = NEWTON_SCHULZ
    matrix = matrix / matrix.norm().clamp(min=1e-7)
    for _ in range(NEWTON_SCHULZ_STEPS):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=cubic, alpha=quintic), matrix, beta=linear)
    return matrix


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Iterable[Tensor], rate: float, weight_decay: float) -> None:
        super().__init__(matrices, {"lr": rate, "weight_decay": weight_decay})

    def step(self, closure: None = None) -> None:
        (group,) = self.param_groups
        for weight in group["params"]:
            if weight.grad is None:
                continue
            momentum = self.state[weight].setdefault("momentum_buffer", torch.zeros_like(weight))
            update = _orthogonalised(weight.grad.lerp(momentum.lerp_(weight.grad, 1 - MOMENTUM), MOMENTUM))
            weight.data.mul_(1 - group["lr"] * group["weight_decay"])
            weight.data.sub_(update, alpha=group["lr"] * ADAMW_UPDATE_RMS * max(weight.shape) ** 0.5)
