"""`fsee reproduce`: the papers' experiments."""

import importlib
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from fsee._cli.shared import Json, Seed, emit


class Name(StrEnum):
    """Each is a module of fsee._experiments."""

    TOGGLE = "toggle"
    STOCK = "stock"


def reproduce(
    name: Annotated[Name, typer.Argument(help="The experiment.")],
    runs: Annotated[
        int | None, typer.Option(min=2, help="Runs of each agent: 50 on toggle, 20 on stock.")
    ] = None,
    steps: Annotated[int, typer.Option(min=1, help="Steps in each run.")] = 4000,
    output: Annotated[
        Path | None, typer.Option(dir_okay=False, help="The figure's file; NAME.png by default.")
    ] = None,
    jobs: Annotated[int, typer.Option(help="Processes to use; -1 for one a core.")] = -1,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Run an experiment from the papers, and draw its figure."""
    from fsee._experiments.comparison import compare

    output = output or Path(f"{name}.png")
    if output.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise ValueError(f"--output must end in .png, .svg or .pdf, unlike {output}.")
    if not output.parent.is_dir():
        raise ValueError(f"The folder {output.parent} does not exist.")
    experiment = importlib.import_module(f"fsee._experiments.{name}").experiment()
    runs = runs or experiment.default_runs
    comparison = compare(experiment, runs, steps, seed, jobs, progress=True)
    comparison.plot().savefig(output, dpi=130)

    summary = comparison.summary()
    rows = [("", f"Total over {steps:,} steps", "A step, in the last quarter")]
    rows += [
        (agent, f"{own['total_reward']:,.1f} +/- {own['margin']:,.1f}", f"{own['late_reward']:.4f}")
        for agent, own in summary["agents"].items()
    ]
    rows.append(("Exact optimum", f"{comparison.best_total:,.1f}", f"{comparison.best_gain:.4f}"))
    width = max(len(row[0]) for row in rows)
    table = [f"{agent:<{width}}  {total:<24}  {late}" for agent, total, late in rows]
    result = {"experiment": name, "runs": runs, "steps": steps, "figure": str(output), **summary}
    emit(as_json, result, [comparison.title, *table, f"Figure written to {output}"])
