import subprocess
import sys
import time

import numpy as np
import pandas as pd
import pytest

from foldlab.data.results import read_results
from foldlab.errors import FoldlabError
from foldlab.experiments.devices import has_torch
from foldlab.experiments.model_selection import protocol, replicate
from foldlab.experiments.model_selection.protocol import Settings, plan_fits, train_fits
from support.cluster import scheduler  # noqa: F401

slow = pytest.mark.slow
needs_torch = pytest.mark.skipif(not has_torch(), reason="needs the `deep` extra")
COMMAND = [sys.executable, "-m", "foldlab", "replicate"]
SMOKE = [*COMMAND, "model-selection", "--tier", "smoke", "--device", "cpu"]


@pytest.fixture(scope="module")
def smoke(tmp_path_factory):
    return replicate("smoke", tmp_path_factory.mktemp("smoke"), device="cpu", progress=False)


def assert_same_fits(found, expected):
    both = found.merge(expected, on=[*protocol.SPLIT_KEYS, "model"], validate="1:1")
    assert len(both) == len(expected)
    assert both["mse_x"].to_numpy() == pytest.approx(both["mse_y"].to_numpy(), abs=0.01)


def test_the_full_tier_is_the_published_protocol():
    tier = protocol.TIERS["full"]
    plan = plan_fits(range(tier.replications), tier.test_fits, tier.settings.rows)
    assert plan["train_rows"].value_counts().to_dict() == {8000: 55_800, 10_000: 7200}
    assert (tier.settings.test_rows, tier.settings.epochs) == (1_000_000, 25)


def test_an_unknown_tier_lists_the_known_ones(tmp_path):
    with pytest.raises(FoldlabError, match="smoke, quick, full"):
        replicate("huge", tmp_path / "out")
    assert not (tmp_path / "out").exists()


@slow
@needs_torch
def test_an_unknown_device_lists_the_known_ones(tmp_path):
    with pytest.raises(FoldlabError, match=r"No device 'abacus'.*cpu"):
        replicate("smoke", tmp_path, device="abacus")


@slow
@needs_torch
@pytest.mark.parametrize("method", ["kfold", "test"])
def test_a_fit_is_scored_on_rows_that_it_never_trained_on(method, monkeypatch):
    from foldlab.experiments.model_selection.stack import Stack

    seen = []

    def spy(self, inputs, targets, rows, *decays, **recipe):
        seen.append({row.tobytes() for row in inputs.numpy()[np.atleast_2d(rows)[-1]]})
        return np.zeros(len(self.rngs))

    monkeypatch.setattr(Stack, "fit", spy)
    monkeypatch.setattr(Stack, "mse", spy)
    fits = plan_fits([0], 1, 100).query("method == @method and model < 3")
    train_fits(Settings(rows=100, test_rows=300), "cpu", fits)
    trained, scored = seen
    assert (len(trained), len(scored)) == {"kfold": (80, 20), "test": (100, 300)}[method]
    assert not trained & scored


@slow
@needs_torch
def test_every_fit_has_a_seed_of_its_own(tmp_path, monkeypatch):
    from foldlab.experiments.model_selection.stack import Stack

    draws = []
    monkeypatch.setattr(Stack, "fit", lambda s, *_, **__: draws.extend(r.random() for r in s.rngs))
    fits = plan_fits(range(2), 2, 50).query("model < 3")
    for _, batch in fits.groupby("train_rows"):
        train_fits(Settings(rows=50, test_rows=10), "cpu", batch)
    assert len(set(draws)) == len(fits)


@slow
@needs_torch
def test_a_killed_command_resumes_to_the_same_results(tmp_path, smoke):
    command = [*SMOKE, "--out", tmp_path, "--replications", "2"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as run:
        while run.poll() is None and not any(tmp_path.glob("parts/*.csv.gz")):
            time.sleep(0.01)
        run.kill()
    before = read_results(tmp_path)
    assert 0 < len(before) < 2 * len(smoke)
    after = replicate("smoke", tmp_path, device="cpu", jobs=2, progress=False)
    assert_same_fits(after, smoke)
    assert len(before.merge(read_results(tmp_path))) == len(before)  # down to their timings


@slow
@needs_torch
def test_a_cluster_gives_the_same_results(tmp_path, smoke, scheduler):  # noqa: F811
    fits = replicate("smoke", tmp_path, device="cpu", scheduler=scheduler, progress=False)
    assert_same_fits(fits, smoke)


@slow
@needs_torch
def test_two_machines_can_share_the_replications(tmp_path):
    for first in ("0", "1"):
        options = ["--first", first, "--out", first]
        subprocess.run([*SMOKE, *options], cwd=tmp_path, check=True, capture_output=True)
    merge = [*COMMAND, "merge", "0", "1", "--out", "both"]
    assert "2,304 fits" in subprocess.check_output(merge, cwd=tmp_path, text=True)
    scores = pd.pivot_table(read_results(tmp_path / "both"), "mse", "model", "replication")
    assert (scores[0] != scores[1]).all()
