import copy

import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="needs the `deep` extra")

from foldlab.data.regression import simulate_regression  # noqa: E402
from foldlab.experiments.model_selection import stack as stack_module  # noqa: E402
from foldlab.experiments.model_selection.stack import Stack  # noqa: E402
from support.plain_network import plain_epoch, plain_network, sliced_batches  # noqa: E402

pytestmark = pytest.mark.slow
needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
DEVICES = ["cpu", pytest.param("cuda", marks=needs_cuda)]
WIDTHS = [10, 12, 12, 12, 1]
DECAYS = [0.001, 0.01, 0.1]
# 210 rows leave a short last batch; 18 epochs of 7 batches make 126 steps.
RECIPE = {"epochs": 18, "batch_size": 32, "learning_rate": 1e-3}
ROWS = np.stack([np.random.default_rng(i).permutation(300)[:210] for i in range(3)])


def data(device):
    rows = simulate_regression(300, np.random.default_rng(0))
    return [torch.from_numpy(array).to(device) for array in rows]


def new_stack(members, inputs):
    return Stack(WIDTHS, [np.random.default_rng(100 + i) for i in members], like=inputs)


def weights(stack, i):
    return torch.cat([tensor[i].flatten() for layer in stack.layers for tensor in layer])


def as_plain(stack, i):
    network = plain_network(WIDTHS).to(stack.like)
    torch.nn.utils.vector_to_parameters(weights(stack, i), network.parameters())
    return network


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("copies", [False, True])
def test_a_stack_learns_the_same_weights_as_one_network_at_a_time(device, copies, monkeypatch):
    monkeypatch.setattr(stack_module, "COPY_TRANSPOSES", copies)
    inputs, targets = data(device)
    stack = new_stack(range(3), inputs)
    networks = [as_plain(stack, i) for i in range(3)]
    rngs = copy.deepcopy(stack.rngs)
    start = weights(stack, 0)

    stack.fit(inputs, targets, ROWS, DECAYS, **RECIPE)

    assert (weights(stack, 0) - start).abs().max() > 0.05
    for i, network in enumerate(networks):
        optimiser = torch.optim.Adam(network.parameters(), 1e-3, weight_decay=DECAYS[i])
        order = ROWS[i].copy()
        for _ in range(RECIPE["epochs"]):
            rngs[i].shuffle(order)
            plain_epoch(network, optimiser, sliced_batches(inputs, targets, order, 32))
        plain = torch.nn.utils.parameters_to_vector(network.parameters())
        assert (weights(stack, i) - plain).abs().max() < 1e-12


@pytest.mark.parametrize("device", DEVICES)
def test_a_network_does_not_depend_on_the_others_in_its_stack(device):
    inputs, targets = data(device)
    together, alone = new_stack(range(3), inputs), new_stack([2], inputs)
    together.fit(inputs, targets, ROWS, DECAYS, **RECIPE)
    alone.fit(inputs, targets, ROWS[2:], DECAYS[2:], **RECIPE)
    assert (weights(together, 2) - weights(alone, 0)).abs().max() < 1e-12


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("rows", [ROWS, np.arange(50, 300)], ids=["own rows", "shared rows"])
def test_scoring_in_pieces_gives_each_network_its_plain_mse(device, rows, monkeypatch):
    monkeypatch.setattr(stack_module, "SCORED_AT_ONCE", 3 * 64)
    monkeypatch.setattr(stack_module, "SCORED_AT_ONCE_ON_GPU", 3 * 64)
    inputs, targets = data(device)
    stack = new_stack(range(3), inputs)
    expected = [
        torch.nn.functional.mse_loss(as_plain(stack, i)(inputs[own])[:, 0], targets[own]).item()
        for i, own in enumerate(np.broadcast_to(rows, (3, rows.shape[-1])).tolist())
    ]
    assert stack.mse(inputs, targets, rows) == pytest.approx(expected, rel=1e-12)


def test_initial_weights_have_the_range_of_a_linear_layer():
    stack = Stack([10, 30, 1], [np.random.default_rng(i) for i in range(200)], torch.zeros(1))
    for inputs, layer in zip([10, 30], stack.layers, strict=True):
        for tensor in layer:
            assert tensor.max().item() == pytest.approx(inputs**-0.5, rel=0.05)
            assert tensor.min().item() == pytest.approx(-(inputs**-0.5), rel=0.05)
