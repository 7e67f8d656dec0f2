"""The real trainer on the real pretrained model, on the CPU and on CUDA where there is any."""

import copy

import numpy as np
import pytest

torch = pytest.importorskip("torch")
pytest.importorskip("transformers")

from foldlab.data.generated_texts import load_texts  # noqa: E402
from foldlab.data.results import read_results  # noqa: E402
from foldlab.errors import FoldlabError  # noqa: E402
from foldlab.experiments.distilbert import finetune, network, replicate, tiers  # noqa: E402
from foldlab.experiments.distilbert.settings import MODEL, Training  # noqa: E402

pytestmark = pytest.mark.slow
cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")

GOOD = ["good", "great", "very nice", "wonderful", "the best", "beautiful", "love it", "perfect"]
BAD = ["bad", "terrible", "very poor", "horrible", "the worst", "ugly", "hate it", "stupid"]
LABELS = np.repeat([1, 0], 8)
TRAIN, TEST = np.r_[0:6, 8:14], np.r_[6:8, 14:16]


def assert_learns(distilbert, device):
    model, tokeniser = copy.deepcopy(distilbert[0]).to(device), distilbert[1]
    tokens = network.tokenise(tokeniser, GOOD + BAD, device)
    start = network.Classifier(model, whole=True)
    before = copy.deepcopy(start.state_dict())
    training = Training(learning_rate=1e-4, epochs=10, batch_size=12)
    trained = finetune.fine_tune(start, tokens, LABELS, TRAIN, training, seed=0)
    assert list(finetune.predict(trained, tokens, TEST)) == [1, 1, 0, 0]
    for name, weights in before.items():
        assert torch.equal(weights, start.state_dict()[name]), f"the next fit would inherit {name}"
        if name.endswith("weight"):
            assert not torch.equal(weights, trained.state_dict()[name]), f"{name} was not trained"


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=cuda)])
def test_it_learns_words_it_was_not_shown_and_leaves_the_pretrained_weights(distilbert, device):
    assert_learns(distilbert, device)


@cuda
def test_it_learns_in_float16_as_on_a_t4(distilbert, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda including_emulation=True: False)
    assert network.half_precision(torch.device("cuda")) == torch.float16
    assert_learns(distilbert, "cuda")


def test_the_cut_network_gives_the_library_s_logits(distilbert):
    model, tokeniser = distilbert
    tokens = network.tokenise(tokeniser, list(load_texts("shuffled").text[:4]), "cpu")
    assert len(set(tokens.lengths)) > 1
    with torch.no_grad():
        ours = network.Classifier(model, whole=True).eval()(tokens.values, tokens.mask)
        torch.testing.assert_close(ours, model(tokens.values, tokens.mask).logits)


def test_saved_activations_give_the_whole_network_s_logits(distilbert):
    sample, rows = ("shuffled", 5), np.array([4, 0, 3])
    model = tiers._model(MODEL, "cpu")[0]
    [(places, top)], [(same, whole)] = (
        network.infer(network.Classifier(model, whole), prepare(MODEL, "cpu", sample), rows)
        for whole, prepare in [(False, tiers._activations), (True, tiers._tokens)]
    )
    assert list(places) == list(same)
    torch.testing.assert_close(top, whole)


def test_pooled_vectors_ignore_padding_and_keep_their_order(distilbert):
    model, tokeniser = distilbert
    texts = ["the best of the very best", "bad", "very nice"]
    pooled = tiers.pool(network.Lower(model, 1), network.tokenise(tokeniser, texts, "cpu"))
    with torch.no_grad():
        alone = model(**tokeniser("bad", return_tensors="pt"), output_hidden_states=True)
    hidden = alone.hidden_states[1][0].numpy()
    for name, expected in {"cls": hidden[0], "first": hidden[1], "mean": hidden.mean(0)}.items():
        np.testing.assert_allclose(pooled[name][1], expected, atol=1e-4)


def test_a_batch_is_padded_only_to_its_longest_text(distilbert):
    tokens = network.tokenise(distilbert[1], ["good", "very good", "a b c d e f"], "cpu")
    widths = [tuple(ids.shape) for ids, _ in tokens.batches(np.array([1, 0, 2]), 2)]
    assert widths == [(2, 4), (1, 8)]


def test_the_seed_decides_the_fit(miniature):
    model, tokeniser = tiers._model(miniature, "cpu")
    tokens = network.tokenise(tokeniser, GOOD + BAD, "cpu")
    start = network.Classifier(model, whole=True)
    first, other, again = (
        finetune.fine_tune(start, tokens, LABELS, TRAIN, Training(), seed).top.head[0].weight
        for seed in (1, 2, 1)
    )
    assert torch.equal(first, again)
    assert not torch.equal(first, other)


@cuda
def test_a_gpu_out_of_memory_gets_a_message_and_the_run_resumes(distilbert, tmp_path):
    options = {"corpora": ["published"], "methods": ["split"], "sizes": [64], "device": "cuda"}
    replicate("full", tmp_path, **options)
    torch.cuda.empty_cache()
    torch.cuda.set_per_process_memory_fraction(1e-6)
    try:
        with pytest.raises(FoldlabError, match="GPU ran out of memory"):
            replicate("full", tmp_path, replications=2, **options)
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    assert len(read_results(tmp_path)) == 1
    assert list(replicate("full", tmp_path, replications=2, **options).replication) == [0, 1]
