"""`fsee reproduce`: the papers' experiments."""

import importlib
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from fsee._cli.shared import Json, Report, Seed, emit


class Name(StrEnum):
    """Each is a module of fsee._experiments."""

    TOGGLE = "toggle"
    STOCK = "stock"
    TOY_NETWORK = "toy-network"
    TOY_SEARCH = "toy-search"
    MNIST = "mnist"


_OWN_OPTIONS = {
    Name.TOGGLE: {"runs", "steps", "cluster", "cache"},
    Name.STOCK: {"runs", "steps", "cluster", "cache"},
    Name.TOY_NETWORK: {"clauses", "epochs"},
    Name.TOY_SEARCH: {"runs", "clauses", "epochs", "cluster", "cache"},
    Name.MNIST: {"clauses", "epochs", "data"},
}


def reproduce(
    name: Annotated[Name, typer.Argument(help="The experiment.")],
    runs: Annotated[
        int | None,
        typer.Option(
            min=2,
            help="Runs of each agent: 50 on toggle, 20 on stock; 96 in all on toy-search.",
        ),
    ] = None,
    steps: Annotated[
        int | None, typer.Option(min=1, help="Steps in each run: 4,000 on toggle and stock.")
    ] = None,
    clauses: Annotated[
        int | None,
        typer.Option(
            min=2,
            max=1_000_000,
            help="Clauses a class: 100 on toy-network, 20 on toy-search, 2,000 on mnist.",
        ),
    ] = None,
    epochs: Annotated[
        int | None,
        typer.Option(min=1, help="Epochs: 100 on toy-network, 20 on toy-search and mnist."),
    ] = None,
    data: Annotated[
        Path | None,
        typer.Option(
            exists=True,
            dir_okay=False,
            help="For mnist, an .npz file of x_train, y_train, x_test and y_test, with pixels or "
            "packed bits. Without it, the images come from OpenML.",
        ),
    ] = None,
    output: Annotated[
        Path | None, typer.Option(dir_okay=False, help="The figure's file; NAME.png by default.")
    ] = None,
    jobs: Annotated[int, typer.Option(help="Cores to use; -1 for all.")] = -1,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler to send the runs to.")
    ] = None,
    cache: Annotated[
        Path | None,
        typer.Option(file_okay=False, help="A folder that keeps finished runs, to skip next time."),
    ] = None,
    seed: Seed = 0,
    report: Report = None,
    as_json: Json = False,
) -> None:
    """Run an experiment from the papers, and draw its figure."""
    options = {
        "runs": runs,
        "steps": steps,
        "clauses": clauses,
        "epochs": epochs,
        "data": data,
        "cluster": cluster,
        "cache": cache,
    }
    given: dict[str, Any] = {key: value for key, value in options.items() if value is not None}
    if foreign := given.keys() - _OWN_OPTIONS[name]:
        raise ValueError(f"--{min(foreign)} does not apply to {name}.")
    output = output or Path(f"{name}.png")
    if output.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise ValueError(f"--output must end in .png, .svg or .pdf, unlike {output}.")
    if not output.parent.is_dir():
        raise ValueError(f"The folder {output.parent} does not exist.")

    module = importlib.import_module(f"fsee._experiments.{name.name.lower()}")
    outcome = module.run(seed, jobs, **given)
    outcome.plot().savefig(output, dpi=130)
    result = {"experiment": name, "figure": str(output), **outcome.summary()}
    lines = [outcome.title, *_aligned(outcome.table()), f"Figure written to {output}"]
    emit(as_json, result, lines)
    if report:
        from fsee._cli.pages import experiment_page

        experiment_page(report, outcome)


def _aligned(rows: list[tuple[str, ...]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
