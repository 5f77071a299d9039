"""The `fsee` command."""

import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from fsee._cli.logs import logs
from fsee._cli.output import bad_input_exits, messages_on_stderr
from fsee._cli.predict import predict
from fsee._cli.reproduce import reproduce
from fsee._cli.rules import rules
from fsee._cli.run import run
from fsee._cli.select import select
from fsee._cli.signals import signals_exit
from fsee._cli.sweep import sweep
from fsee._kernels import simd_level
from fsee._version import __version__

app = typer.Typer(
    help="Find the few features that matter, show the evidence, and act on them.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for _command in (run, logs, select, sweep, rules, predict, reproduce):
    app.command()(_command)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"fsee {__version__} ({simd_level()})")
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
    with messages_on_stderr(), bad_input_exits(), signals_exit():
        status = app(list(arguments) or ["--help"], prog_name="fsee", standalone_mode=False)
    if status:
        sys.exit(status)
