"""One network at a time in ordinary PyTorch: what the stacked trainer is held against."""

from itertools import pairwise

import torch
from torch import nn


def plain_network(widths):
    layers = [part for pair in pairwise(widths) for part in (nn.Linear(*pair), nn.ReLU())]
    return nn.Sequential(*layers[:-1])


def plain_epoch(network, optimiser, batches):
    for inputs, targets in batches:
        optimiser.zero_grad()
        nn.functional.mse_loss(network(inputs).squeeze(1), targets).backward()
        optimiser.step()


def sliced_batches(inputs, targets, order, batch_size):
    order = torch.as_tensor(order, device=inputs.device)
    return zip(inputs[order].split(batch_size), targets[order].split(batch_size), strict=True)
