"""Writing files so that an interruption never leaves half of one."""

import json
import uuid
from pathlib import Path
from typing import Any

from foldlab.errors import FoldlabError


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace `path` in one step, making its folder if need be. Text is written as UTF-8."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_record(path: Path, version: int, fields: dict[str, Any]) -> None:
    """Store one of the kit's own JSON files, stamped with its format version."""
    write_atomically(path, json.dumps({"format": version, **fields}, indent=1) + "\n")


def read_record(path: Path, version: int) -> dict[str, Any]:
    """Read what `write_record` stored. A damaged or newer file is refused and left as it is."""
    try:
        fields: dict[str, Any] = json.loads(path.read_bytes())
        newer = fields.pop("format") > version
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise FoldlabError(
            f"{path} is damaged. Restore it, or move it away to start afresh."
        ) from error
    if newer:
        raise FoldlabError(f"{path} was written by a newer foldlab. Upgrade foldlab to open it.")
    return fields
