"""Training many small networks of one shape at once.

A small network leaves the processor idle between tiny matrix products. Here every tensor has one
more axis, first, that runs over the networks, and one batched product serves them all. They share
no weights, rows or random numbers, so each learns what it would have learnt alone.

The backward pass is written out, so that every step works in the same memory. Autograd asks for
fresh memory at each step, which is slower on a CPU.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch

SCORED_AT_ONCE = 2**14  # networks times rows: what stays in a processor's cache
SCORED_AT_ONCE_ON_GPU = 2**21
# A product is much faster on a copy of a transpose with AVX-512 (Xeon), but not with AVX2 (EPYC).
COPY_TRANSPOSES = torch.backends.cpu.get_cpu_capability() == "AVX512"


class Stack:
    """ReLU networks with the same layer `widths` (inputs first), one for each generator.

    A network's generator draws its initial weights, then its order of rows in each epoch.
    `like` is a tensor with the device and precision to work in.
    """

    def __init__(
        self, widths: Sequence[int], rngs: Sequence[np.random.Generator], like: torch.Tensor
    ) -> None:
        self.widths = widths
        self.rngs = rngs
        self.like = like
        self.layers = [
            (self._initial(outputs, inputs, inputs), self._initial(outputs, 1, inputs))
            for inputs, outputs in pairwise(widths)
        ]
        self._memory: dict[tuple[int | str, int, int], torch.Tensor] = {}

    def fit(
        self,
        inputs: torch.Tensor,
        targets: torch.Tensor,
        rows: np.ndarray,
        decays: Sequence[float],
        *,
        epochs: int,
        batch_size: int,
        learning_rate: float,
    ) -> None:
        """Train network i with Adam on `rows[i]`, with coupled weight decay `decays[i]`."""
        parameters = [tensor for layer in self.layers for tensor in layer]
        optimiser = torch.optim.Adam(parameters, learning_rate, fused=True)
        decay = self.like.new_tensor(decays).view(-1, 1, 1)
        order = rows.copy()
        for _ in range(epochs):
            for rng, own in zip(self.rngs, order, strict=True):
                rng.shuffle(own)
            for batch in torch.from_numpy(order).to(inputs.device).split(batch_size, dim=1):
                self._backward(*self._forward(inputs, targets, batch), decay)
                optimiser.step()

    def mse(self, inputs: torch.Tensor, targets: torch.Tensor, rows: np.ndarray) -> np.ndarray:
        """Network i's mean squared error on `rows[i]`. One list of rows serves every network."""
        networks = len(self.rngs)
        at_once = SCORED_AT_ONCE_ON_GPU if inputs.is_cuda else SCORED_AT_ONCE
        scored = torch.from_numpy(rows).to(inputs.device).expand(networks, -1)
        sums = [
            self._forward(inputs, targets, batch)[1].square().sum(dim=(1, 2))
            for batch in scored.split(max(at_once // networks, 1), dim=1)
        ]
        return torch.stack(sums).cpu().double().sum(dim=0).numpy() / scored.shape[1]

    def _forward(
        self, inputs: torch.Tensor, targets: torch.Tensor, batch: torch.Tensor
    ) -> tuple[list[torch.Tensor], torch.Tensor]:
        """What enters each layer, and the residuals. All are shaped (network, unit, row)."""
        outputs = [self._space(i, units, batch.shape[1]) for i, units in enumerate(self.widths[1:])]
        rows = inputs.index_select(0, batch.flatten()).unflatten(0, batch.shape)
        signals = [rows.mT, *outputs[:-1]]
        for (weight, bias), signal, output in zip(self.layers, signals, outputs, strict=True):
            torch.baddbmm(bias, weight, signal, out=output)
            if output is not outputs[-1]:
                output.relu_()
        return signals, outputs[-1].sub_(targets.take(batch).unsqueeze(1))

    def _backward(
        self, signals: list[torch.Tensor], residuals: torch.Tensor, decay: torch.Tensor
    ) -> None:
        """Set the gradients of each network's own mean squared error plus its weight decay."""
        slope = residuals.mul_(2 / residuals.shape[2])
        for i, (weight, bias) in reversed(list(enumerate(self.layers))):
            entered = signals[i].mT
            if COPY_TRANSPOSES and entered.is_cpu and weight.shape[1] > 1:
                entered = entered.contiguous()
            weight.grad = torch.bmm(slope, entered).addcmul_(decay, weight)
            bias.grad = slope.sum(dim=2, keepdim=True).addcmul_(decay, bias)
            if i > 0:
                # With one output the matrix product is an outer product, and `mul` is faster.
                product = torch.mul if weight.shape[1] == 1 else torch.bmm
                passed = product(weight.mT, slope, out=self._space("slope", *signals[i].shape[1:]))
                # The sign of a ReLU's output is its derivative. The output is not needed again.
                slope = signals[i].sign_().mul_(passed)

    def _space(self, use: int | str, units: int, rows: int) -> torch.Tensor:
        """A working tensor, the same one at every call."""
        key = (use, units, rows)
        if key not in self._memory:
            self._memory[key] = self.like.new_empty(len(self.rngs), units, rows)
        return self._memory[key]

    def _initial(self, rows: int, columns: int, inputs: int) -> torch.Tensor:
        bound = inputs**-0.5  # as torch.nn.Linear has it, for weights and biases alike
        values = np.stack([rng.uniform(-bound, bound, (rows, columns)) for rng in self.rngs])
        return torch.from_numpy(values).to(self.like)
