"""The `fsee` command. Commands import the library only once they run, so help is quick."""

import sys
from collections.abc import Sequence
from typing import Annotated

import typer

import fsee
from fsee._cli.logs import logs
from fsee._cli.predict import predict
from fsee._cli.reproduce import reproduce
from fsee._cli.rules import rules
from fsee._cli.run import run
from fsee._cli.select import select
from fsee._cli.shared import bad_input_exits

app = typer.Typer(
    help="Find the few features that matter, show the evidence, and act on them.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.command()(run)
app.command()(logs)
app.command()(select)
app.command()(rules)
app.command()(predict)
app.command()(reproduce)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"fsee {fsee.__version__} ({fsee.simd_level()})")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, help="Print the version and SIMD path."),
    ] = False,
) -> None: ...


def main(arguments: Sequence[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    with bad_input_exits():
        status = app(list(arguments) or ["--help"], prog_name="fsee", standalone_mode=False)
    if status:
        sys.exit(status)
