"""The folder in which a replication keeps its results, recorded or your own.

`study.json` says what was run. `results.csv.gz` has one row per fit. During a run, finished
batches wait in `parts/`; every file appears whole or not at all, so a kill loses only the fits
that were in progress.
"""

import gzip
import json
import uuid
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from filelock import FileLock, Timeout

from foldlab.errors import FoldlabError
from foldlab.files import read_record, write_atomically, write_record

FORMAT = 1
STUDY = "study.json"
TABLE = "results.csv.gz"
PARTS = "parts"


@dataclass(frozen=True)
class Study:
    """What must agree before two sets of results may share a table."""

    experiment: str
    tier: str
    settings: dict[str, Any]  # plain JSON: everything else that changes a fit's result
    keys: Sequence[str]  # the columns that identify a fit


def read_study(folder: Path) -> Study:
    """What was run in a results folder."""
    path = folder / STUDY
    if not path.is_file():
        raise FoldlabError(f"{folder} is not a folder of results: it has no {STUDY}.")
    fields = read_record(path, FORMAT)
    try:
        fields |= {"settings": dict(fields["settings"]), "keys": [*fields["keys"]]}
        return Study(**fields)
    except (KeyError, TypeError, ValueError) as error:
        raise FoldlabError(f"{path} is damaged. Restore it, or use another folder.") from error


def read_results(folder: Path | str) -> pd.DataFrame:
    """Every fit saved in a folder, one row each, including those of an unfinished run."""
    folder = Path(folder)
    keys = list(read_study(folder).keys)
    paths = [*folder.glob(TABLE), *_parts(folder)]
    if not paths:
        return pd.DataFrame(columns=keys)
    table = pd.concat([_read_table(path, keys) for path in paths])
    return table.drop_duplicates(keys).sort_values(keys, ignore_index=True)


@contextmanager
def saving_results(folder: Path, study: Study) -> Iterator[Callable[[pd.DataFrame], None]]:
    """Hold a folder for one study, and give the function that saves rows in it."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / ".lock").acquire(blocking=False)
    except Timeout as error:
        raise FoldlabError(
            f"Another run is writing to {folder}. Wait for it, or use a second folder and merge."
        ) from error
    with lock:
        if (folder / STUDY).exists():
            _require_same(folder, study)
        elif (folder / TABLE).exists() or (folder / PARTS).exists():
            raise FoldlabError(f"{folder} holds results but no {STUDY}. Use another folder.")
        else:
            write_record(folder / STUDY, FORMAT, asdict(study))
        try:
            yield lambda rows: _write_table(folder / PARTS / f"{uuid.uuid4().hex}.csv.gz", rows)
        finally:
            _gather_parts(folder)


def merge_results(sources: Sequence[Path], out: Path) -> pd.DataFrame:
    """Add the fits of several folders to `out`. A fit found twice keeps its first result."""
    study = read_study(sources[0])
    for source in sources:
        _require_same(source, study)
    tables = [table for table in map(read_results, sources) if len(table)]
    with saving_results(out, study) as save:
        if tables:
            save(pd.concat(tables).drop_duplicates(list(study.keys)))
    return read_results(out)


def _require_same(folder: Path, study: Study) -> None:
    found, wanted = _flatten(read_study(folder)), _flatten(study)
    differences = [
        f"{name} is {found.get(name)!r} there, not {wanted.get(name)!r}"
        for name in found | wanted
        if found.get(name) != wanted.get(name)
    ]
    if differences:
        # Two experiments, or two tiers, differ in much else; the first difference says it all.
        same_tier = all(found[name] == wanted[name] for name in ("experiment", "tier"))
        reason = "; ".join(differences if same_tier else differences[:1])
        raise FoldlabError(
            f"{folder} holds results with different settings: {reason}. Keep them in two folders."
        )


def _flatten(study: Study) -> dict[str, Any]:
    fields = json.loads(json.dumps(asdict(study)))  # as stored: tuples become lists
    settings = fields.pop("settings")
    return {**fields, **settings}


def _parts(folder: Path) -> list[Path]:
    return sorted((folder / PARTS).glob("*.csv.gz"))


def _gather_parts(folder: Path) -> None:
    if parts := _parts(folder):
        _write_table(folder / TABLE, read_results(folder))
        for part in parts:
            part.unlink()
        if not any((folder / PARTS).iterdir()):
            (folder / PARTS).rmdir()


def _write_table(path: Path, rows: pd.DataFrame) -> None:
    text = rows.to_csv(index=False, lineterminator="\n")
    write_atomically(path, gzip.compress(text.encode(), mtime=0))


def _read_table(path: Path, keys: list[str]) -> pd.DataFrame:
    try:
        table = pd.read_csv(path, keep_default_na=False, na_values=[""])
        return table[[*keys, *table.columns.drop(keys)]]
    except (ValueError, KeyError, EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise FoldlabError(
            f"{path} is damaged. Restore it, or move it away and its fits will be run again."
        ) from error
