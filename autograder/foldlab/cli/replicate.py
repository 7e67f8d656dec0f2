"""`foldlab replicate`: run the two published studies, and merge results."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()
replicate = typer.Typer(help="Rerun the studies of labs 07 and 08.", no_args_is_help=True)
app.add_typer(replicate, name="replicate")

Out = Annotated[Path, typer.Option(help="Folder for the results. Name it again to resume.")]
Replications = Annotated[
    int | None, typer.Option(min=1, help="How many replications.", show_default="the tier's")
]
First = Annotated[
    int, typer.Option(min=0, help="The first replication's number, to share work among machines.")
]
Seed = Annotated[int, typer.Option(min=0, help="Seed of the splits and the training.")]
Device = Annotated[str, typer.Option(help="auto, cuda, mps or cpu.")]
Jobs = Annotated[int, typer.Option(min=1, help="Worker processes. They can share one GPU.")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
]


@replicate.command()
def merge(
    folders: Annotated[list[Path], typer.Argument(help="Folders of results from one study.")],
    out: Annotated[Path, typer.Option(help="Folder to add them to.")],
) -> None:
    """Join the results of several runs or machines. Their settings must agree."""
    from foldlab.data.results import merge_results

    typer.echo(f"{out} now holds {len(merge_results(folders, out)):,} fits.")
