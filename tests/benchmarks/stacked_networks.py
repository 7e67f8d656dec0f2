"""Throughput of the stacked trainer against two one-network-at-a-time loops.

    python tests/benchmarks/stacked_networks.py [DEVICE [BATCH_SIZE]]

Each trainer runs the study's twelve shapes of network on 8,000 rows, taking turns so that all
meet the same load. A CPU uses one thread and is timed in CPU seconds.
"""

import sys
import time
from collections import Counter
from pathlib import Path

import numpy as np
import torch
from torch.utils.data import DataLoader, TensorDataset

sys.path.insert(0, str(Path(__file__).parents[1]))

from foldlab.data.model_selection import candidate_networks
from foldlab.experiments.devices import choose_device, describe_device
from foldlab.experiments.model_selection import protocol
from foldlab.experiments.model_selection.stack import Stack
from support.plain_network import plain_epoch, plain_network, sliced_batches

ROWS, EPOCHS, DECAY = 8000, 5, 0.01


def data_loader(widths, batch_size, inputs, targets):
    network = plain_network(widths).to(inputs)
    optimiser = torch.optim.Adam(network.parameters(), weight_decay=DECAY)
    loader = DataLoader(TensorDataset(inputs, targets), batch_size, shuffle=True)
    for _ in range(EPOCHS):
        plain_epoch(network, optimiser, loader)
    return 1


def tuned_loop(widths, batch_size, inputs, targets):
    """Sliced tensors and fused Adam."""
    network = plain_network(widths).to(inputs)
    optimiser = torch.optim.Adam(network.parameters(), weight_decay=DECAY, fused=True)
    for _ in range(EPOCHS):
        batches = sliced_batches(inputs, targets, torch.randperm(ROWS), batch_size)
        plain_epoch(network, optimiser, batches)
    return 1


def stacked(widths, batch_size, inputs, targets):
    size = protocol.STACK_ON_CUDA if inputs.is_cuda else protocol.STACK
    stack = Stack(widths, [np.random.default_rng(i) for i in range(size)], like=inputs)
    rows = np.tile(np.arange(ROWS), (size, 1))
    stack.fit(
        inputs,
        targets,
        rows,
        [DECAY] * size,
        epochs=EPOCHS,
        batch_size=batch_size,
        learning_rate=1e-3,
    )
    return size


def clock(device):
    if device == "cpu":
        return time.process_time()
    torch.accelerator.synchronize()
    return time.perf_counter()


def main(wanted="cpu", batch=protocol.Settings.batch_size):
    device, batch_size = choose_device(wanted), int(batch)
    torch.set_num_threads(1)
    data = [torch.from_numpy(a).to(device) for a in protocol.simulated_rows(0, "train", ROWS)]
    trainers = (data_loader, tuned_loop, stacked)
    for trainer in trainers:
        trainer([10, 10, 1], batch_size, *data)  # warm up
    shapes = candidate_networks()[["layers", "units"]].drop_duplicates()
    cost = Counter()
    for layers, units in shapes.itertuples(index=False):
        for trainer in trainers:
            start = clock(device)
            networks = trainer([10, *[units] * (layers - 1), 1], batch_size, *data)
            cost[trainer] += 1000 * (clock(device) - start) / (networks * EPOCHS * len(shapes))
    print(f"{describe_device(device)}, torch {torch.__version__}, batches of {batch_size}")
    for trainer in trainers:
        ratio = cost[trainer] / cost[stacked]
        print(f"{trainer.__name__:12}{cost[trainer]:9.3f} ms per network-epoch {ratio:8.1f} x")


if __name__ == "__main__":
    main(*sys.argv[1:])
