import gzip
import json
from dataclasses import replace

import pandas as pd
import pytest

from foldlab.data.results import Study, merge_results, read_results, saving_results
from foldlab.errors import FoldlabError

STUDY = Study("squares", "quick", {"seed": 0, "sizes": (1, 2)}, ("fit",))


def saved(folder, fits, study=STUDY, score=37.3421):
    with saving_results(folder, study) as save:
        for fit in fits:
            save(pd.DataFrame({"fit": [fit], "score": score, "note": "None"}))
    return folder


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name != ".lock"}


def test_rows_come_back_exactly_and_in_order_from_two_files(tmp_path):
    saved(tmp_path, [2])
    table = read_results(saved(tmp_path, [10, 1]))
    assert table.to_numpy().tolist() == [[fit, 37.3421, "None"] for fit in (1, 2, 10)]
    assert set(contents(tmp_path)) == {"study.json", "results.csv.gz"}


def test_rows_can_be_read_as_soon_as_they_are_saved(tmp_path):
    with saving_results(tmp_path, STUDY) as save:
        assert read_results(tmp_path).empty
        save(pd.DataFrame({"fit": [5]}))
        assert read_results(tmp_path)["fit"].tolist() == [5]


def test_format_1_stays_readable(tmp_path):
    study = {"format": 1, "experiment": "e", "tier": "t", "settings": {}, "keys": ["fit"]}
    (tmp_path / "study.json").write_text(json.dumps(study))
    (tmp_path / "results.csv.gz").write_bytes(gzip.compress(b"fit,mse\n0,1.5\n"))
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "a.csv.gz").write_bytes(gzip.compress(b"fit,mse\n0,1.5\n1,2.5\n"))
    assert read_results(tmp_path).to_numpy().tolist() == [[0, 1.5], [1, 2.5]]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"settings": {"seed": 1, "sizes": (1, 2)}}, "seed is 0 there, not 1"),
        ({"settings": {"seed": 0}}, r"sizes is \[1, 2\] there, not None"),
        ({"tier": "full", "settings": {}}, "tier is 'quick' there, not 'full'. Keep"),
        ({"experiment": "cubes"}, "experiment is 'squares' there, not 'cubes'"),
    ],
)
def test_different_settings_are_never_mixed(tmp_path, change, reason):
    ours, theirs = saved(tmp_path / "a", [0]), saved(tmp_path / "b", [1], replace(STUDY, **change))
    before = contents(ours)
    with pytest.raises(FoldlabError, match=reason):
        saved(ours, [1], replace(STUDY, **change))
    with pytest.raises(FoldlabError, match=reason):
        merge_results([theirs], ours)
    with pytest.raises(FoldlabError, match=reason):
        merge_results([theirs, ours], tmp_path / "c")
    assert contents(ours) == before
    assert not (tmp_path / "c").exists()


def test_merging_keeps_each_fit_once_and_what_was_there_first(tmp_path):
    out = saved(tmp_path / "out", [0], score=1)
    sources = [saved(tmp_path / "a", [0, 1], score=2), saved(tmp_path / "b", [1, 2], score=3)]
    table = merge_results([*sources, saved(tmp_path / "empty", []), out], out)
    assert table[["fit", "score"]].to_numpy().tolist() == [[0, 1], [1, 2], [2, 3]]


def test_two_runs_cannot_share_a_folder(tmp_path):
    with saving_results(tmp_path, STUDY), pytest.raises(FoldlabError, match="Another run"):
        saved(tmp_path, [0])


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("study.json", b"{"),
        ("study.json", b'{"format": 1}'),
        ("study.json", b'{"format": 1, "experiment": "e", "tier": "t", "settings": {}, "keys": 3}'),
        ("results.csv.gz", b"fit\n0\n"),
        ("results.csv.gz", gzip.compress(b"fit\n0\n", mtime=0)[:-9]),
        ("results.csv.gz", gzip.compress(b"other\n0\n", mtime=0)),
    ],
    ids=["not JSON", "no fields", "bad keys", "not gzip", "cut short", "no key column"],
)
def test_a_damaged_file_is_named_and_left_alone(tmp_path, name, damage):
    (saved(tmp_path, [0]) / name).write_bytes(damage)
    with pytest.raises(FoldlabError, match=f"{name} is damaged"):
        saved(tmp_path, [1])
    assert (tmp_path / name).read_bytes() == damage


def test_results_of_unknown_settings_are_not_adopted(tmp_path):
    (saved(tmp_path, [0]) / "study.json").unlink()
    with pytest.raises(FoldlabError, match="holds results but no study"):
        saved(tmp_path, [1])
    with pytest.raises(FoldlabError, match="not a folder of results"):
        read_results(tmp_path)
