"""CSV and TSV files, read as spreadsheets save them and written back in the same shape."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from bs4 import UnicodeDammit

from foldlab.errors import FoldlabError

SEPARATORS = ",;\t|"
HEADER_WITHIN = 50  # rows from the top


def heading_key(heading: str) -> str:
    """What two spellings of one heading share: `Student ID`, `student_id` and `StudentId`."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", heading).casefold())


@dataclass
class Row:
    """One row, numbered as a spreadsheet shows it. Indexing gives a cell without its padding."""

    number: int
    cells: list[str]
    as_read: str | None = None  # the row's own text, until a cell is changed

    def __getitem__(self, column: int) -> str:
        return self.cells[column].strip() if column < len(self.cells) else ""

    def __setitem__(self, column: int, value: str) -> None:
        self.cells += [""] * (column + 1 - len(self.cells))
        self.cells[column] = value
        self.as_read = None


@dataclass
class Table:
    """A sheet. `rows` are those below the header that hold something; `all_rows` is the file."""

    path: Path
    header: Row
    rows: list[Row]
    all_rows: list[Row]
    separator: str
    preamble: str
    newline: str
    encoding: str
    byte_order_mark: bytes

    @property
    def headings(self) -> list[str]:
        return [cell.strip() for cell in self.header.cells]

    def find(self, *names: str) -> int | None:
        """The column headed by the first of `names` that the table has, whatever its spelling."""
        keys = [heading_key(heading) for heading in self.headings]
        for name in names:
            found = [i for i, key in enumerate(keys) if key and key == heading_key(name)]
            if len(found) > 1:
                raise self.error(self.header, f"{len(found)} columns are headed {name!r}.")
            if found:
                return found[0]
        return None

    def column(self, *names: str, remedy: str = "") -> int:
        """Like `find`, but a missing column is an error that lists those there are."""
        column = self.find(*names)
        if column is None:
            wanted = " or ".join(map(repr, names))
            present = ", ".join(repr(heading[:60]) for heading in self.headings[:40] if heading)
            raise FoldlabError(
                f"{self.path} has no column headed {wanted}. "
                f"Its headings, in row {self.header.number}, are {present}. {remedy}".strip()
            )
        return column

    def error(self, row: Row, problem: str) -> FoldlabError:
        """An error to raise that says where the problem is."""
        return FoldlabError(f"{self.path}, row {row.number}: {problem}")

    def to_bytes(self) -> bytes:
        """The file again, with any cells that were assigned to."""
        text = io.StringIO(newline="")
        text.write(self.preamble)
        writer = csv.writer(text, delimiter=self.separator, lineterminator=self.newline)
        for row in self.all_rows:
            if row.as_read is None:
                writer.writerow(row.cells)
            else:
                text.write(row.as_read)
        return self.byte_order_mark + text.getvalue().encode(self.encoding, "replace")


def read_table(
    path: Path, expect: Iterable[str], *, encoding: str | None = None, max_megabytes: int = 20
) -> Table:
    """Read a sheet whose header has some of the headings in `expect`.

    The header is the row near the top, and the separator the one, that shows most of them.
    Text is UTF-8 or Windows-1252 unless `encoding` or a byte-order mark says otherwise.
    """
    data = _read_bytes(path, max_megabytes)
    decoded = UnicodeDammit(
        data, [encoding] if encoding else [], user_encodings=["utf-8", "windows-1252"]
    )
    text = decoded.unicode_markup or ""
    if "\0" in text:
        raise FoldlabError(f"{path} is not a text file. In your spreadsheet, save it as CSV UTF-8.")
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))

    declared = re.match(r'"?sep=(.)"?[,;\t]*(\r\n|\r|\n)', text, re.IGNORECASE)
    preamble = declared[0] if declared else ""
    text = text.removeprefix(preamble)
    separator, position = _find_header(text, declared[1] if declared else SEPARATORS, expect)
    all_rows = list(_parse(path, text, separator))
    filled = [row for row in all_rows[position:] if any(cell.strip() for cell in row.cells)]
    if not filled:
        raise FoldlabError(f"{path} is empty.")
    header = filled[0]
    newline = re.search(r"\r\n|\r|\n", text)
    table = Table(
        path=path,
        header=header,
        rows=[row for row in filled if row.cells != header.cells],
        all_rows=all_rows,
        separator=separator,
        preamble=preamble,
        newline=newline[0] if newline else "\r\n",
        encoding=decoded.original_encoding or "utf-8",
        byte_order_mark=data[: len(data) - len(decoded.markup)],
    )
    for row in table.rows:
        if any(cell.strip() for cell in row.cells[len(header.cells) :]):
            raise table.error(
                row,
                f"there are {len(row.cells)} cells, but the header in row {header.number} has "
                f"{len(header.cells)}. Put quotation marks round a value that holds {separator!r}.",
            )
    return table


def _read_bytes(path: Path, max_megabytes: int) -> bytes:
    limit = max_megabytes * 1_000_000
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise FoldlabError(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > limit:
        raise FoldlabError(f"{path} is larger than the limit of {max_megabytes} MB.")
    if not data:
        raise FoldlabError(f"{path} is empty.")
    return data


def _find_header(text: str, separators: str, expect: Iterable[str]) -> tuple[str, int]:
    """The separator and row index that show most expected headings, or else most cells."""
    wanted = {heading_key(name) for name in expect}
    best, best_merit = (separators[0], 0), (0, 0)
    top = text[:1_000_000]
    for separator in separators:
        reader = csv.reader(io.StringIO(top, newline=""), delimiter=separator)
        for position, cells in enumerate(islice(reader, HEADER_WITHIN)):
            keys = [key for key in map(heading_key, cells) if key]
            # Once a heading is recognised, a wider row below it is data, not a better header.
            known = len(wanted.intersection(keys))
            merit = (known, min(len(keys), 2) if known else len(keys))
            if merit > best_merit:
                best, best_merit = (separator, position), merit
    return best


def _parse(path: Path, text: str, separator: str) -> Iterator[Row]:
    lines = io.StringIO(text, newline="").readlines()
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    number = start = 0
    try:
        for number, cells in enumerate(reader, start=1):
            yield Row(number, cells, "".join(lines[start : reader.line_num]))
            start = reader.line_num
    except csv.Error as error:
        raise FoldlabError(
            f"{path}, row {number + 1}: a quotation mark is unclosed or out of place. "
            "Open the file in a spreadsheet and save it as CSV."
        ) from error
