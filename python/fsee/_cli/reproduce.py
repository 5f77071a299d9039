"""`fsee reproduce`: reruns the experiments of the FS-EE and Tsetlin pruning papers."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from fsee._atomic import replacing
from fsee._cli.options import Cache, Cluster, Json, Report, Seed, count, path
from fsee._cli.output import Output, finish, require_outputs
from fsee._report.sections import Document, Plot, Table

_RUNS = "Runs of each agent: 50 on toggle, 20 on stock; 96 in all on toy-search."
_STEPS = "Steps in each run: 4,000 on toggle and stock."
_CLAUSES = "Clauses a class: 100 on toy-network, 20 on toy-search, 2,000 on mnist."
_EPOCHS = "Epochs: 100 on toy-network, 20 on toy-search and mnist."
_DATA = (
    "For mnist, an .npz file of x_train, y_train, x_test and y_test, with pixels or packed bits. "
    "Without it, the images come from OpenML."
)

Name = Literal["toggle", "stock", "toy-network", "toy-search", "mnist"]


def reproduce(
    name: Annotated[Name, typer.Argument(help="The experiment.")],
    runs: Annotated[int | None, count(_RUNS, least=2)] = None,
    steps: Annotated[int | None, count(_STEPS)] = None,
    clauses: Annotated[int | None, count(_CLAUSES, least=2, max=1_000_000)] = None,
    epochs: Annotated[int | None, count(_EPOCHS)] = None,
    data: Annotated[Path | None, path(_DATA, exists=True, dir_okay=False)] = None,
    output: Annotated[Path | None, path("The figure's file; NAME.png by default.")] = None,
    jobs: Annotated[int, typer.Option(help="Cores to use; -1 for all.")] = -1,
    cluster: Cluster = None,
    cache: Cache = None,
    seed: Seed = 0,
    report: Report = None,
    as_json: Json = False,
) -> None:
    """Run an experiment from the papers, and draw its figure."""
    from fsee._experiments import mnist, stock, toggle, toy_network, toy_search  # slow to import

    spread = {"runs", "cluster", "cache"}
    experiments: dict[Name, tuple[Any, set[str]]] = {
        "toggle": (toggle.run, {"steps", *spread}),
        "stock": (stock.run, {"steps", *spread}),
        "toy-network": (toy_network.run, {"clauses", "epochs"}),
        "toy-search": (toy_search.run, {"clauses", "epochs", *spread}),
        "mnist": (mnist.run, {"clauses", "epochs", "data"}),
    }
    run, accepted = experiments[name]
    given: dict[str, Any] = {"runs": runs, "steps": steps, "clauses": clauses, "epochs": epochs}
    given |= {"data": data, "cluster": cluster, "cache": cache}
    given = {key: value for key, value in given.items() if value is not None}
    if foreign := given.keys() - accepted:
        raise ValueError(f"--{min(foreign)} does not apply to {name}.")
    output = output or Path(f"{name}.png")
    if output.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise ValueError(f"--output must end in .png, .svg or .pdf, unlike {output}.")
    require_outputs({"--output": output, "--report": report, "--cache": cache}, data)

    outcome = run(seed, n_jobs=jobs, **given)

    def write_figure(path: Path) -> None:
        with replacing(path) as file:
            outcome.figure.savefig(file, format=path.suffix[1:].lower(), dpi=130)

    result = {"experiment": name, "figure": str(output), **outcome.summary}
    header, *rows = outcome.table
    table, curves = Table(outcome.title, header, rows, header[1:]), outcome.figure
    document = Document(f"The {name} experiment", {}, [table, Plot("Curves", lambda: curves)])
    figure = Output(output, write_figure, [f"Figure written to {output}"])
    finish(as_json, result, document, report, figure)
