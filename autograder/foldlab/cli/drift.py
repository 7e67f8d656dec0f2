"""The study of dated reviews, from the command line."""

import re
from pathlib import Path
from typing import Annotated

import typer

from foldlab.errors import FoldlabError

app = typer.Typer(rich_help_panel="Instructors")

Heading = Annotated[str | None, typer.Option(help="This column's heading.", metavar="HEADING")]
Label = Annotated[list[str] | None, typer.Option(help="A label of this class. Repeat for more.")]
Years = Annotated[str, typer.Option(help="A year, or a range of them.", metavar="YEARS")]


@app.command()
def drift(
    file: Annotated[
        Path | None, typer.Argument(help="Your own CSV or TSV, in place of Rotten Tomatoes.")
    ] = None,
    text: Heading = None,
    date: Heading = None,
    label: Heading = None,
    film: Heading = None,
    positive: Label = None,
    negative: Label = None,
    date_order: Annotated[str | None, typer.Option(help="dmy, mdy or ymd.")] = None,
    old: Years = "2000-2004",
    new: Years = "2015-2016",
    out: Annotated[Path | None, typer.Option(help="Store the summary in this .json file.")] = None,
) -> None:
    """Measure how a classifier ages on dated reviews, with lab 06's controls."""
    from foldlab.data import dated
    from foldlab.experiments.drift import measure
    from foldlab.reference.tuning import CANDIDATES

    periods = _period(old), _period(new)
    if out and out.suffix.lower() != ".json":
        raise FoldlabError(f"--out names a .json file to write, which {out} is not.")
    if file:
        reviews = dated.read_reviews(
            file,
            text=text,
            date=date,
            label=label,
            film=film,
            positive=positive,
            negative=negative,
            date_order=date_order,
        )
    elif any(x is not None for x in (text, date, label, film, positive, negative, date_order)):
        raise FoldlabError("Columns, labels and the date order describe your own file: name it.")
    else:
        reviews = dated.rotten_tomatoes()
    # Stored results must serve whichever system a student chose in lab 05.
    findings = measure(reviews, CANDIDATES if out else CANDIDATES[:1], *periods)
    typer.echo(f"{reviews}\nOld: {findings.old}. New: {findings.new}.")
    for name, table in findings.tables().items():
        typer.echo(
            f"\n{name}\n{'(too few reviews)' if table.empty else table.round(3).to_string()}"
        )
    if out:
        findings.save(out)
        typer.echo(f"\nWrote {out}")


def _period(years: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{4})(?:\s*[-–]\s*(\d{4}))?", years.strip())
    if not found:
        raise FoldlabError(f"Give a period as 2004 or as 2000-2004, not as {years!r}.")
    return int(found[1]), int(found[2] or found[1])
