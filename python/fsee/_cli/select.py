"""`fsee select`: the Markov boundary of a column."""

from dataclasses import asdict, replace
from typing import Annotated, Any

import typer

from fsee._cli.files import Bins, Categorical, File, Ignore, Jobs, Target, reads_a_file
from fsee._cli.shared import Json, Report, Seed, emit


@reads_a_file
def select(
    file: File,
    *,
    target: Target,
    alpha: Annotated[float, typer.Option(help="The accepted chance of a false finding.")] = 0.01,
    max_order: Annotated[
        int | None, typer.Option(min=1, help="The most columns in one interaction.")
    ] = None,
    time_budget: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="How long the search may take.")
    ] = None,
    bins: Bins = 8,
    categorical: Categorical = None,
    ignore: Ignore = None,
    jobs: Jobs = -1,
    seed: Seed = 0,
    report: Report = None,
    as_json: Json = False,
    reading: Any,
) -> None:
    """Find the fewest columns that tell all there is to know about the target."""
    from fsee import MarkovBoundarySelector
    from fsee._cli.dataset import collected_warnings, read_dataset
    from fsee._data.sources import open_table
    from fsee._report.text import describe

    data = read_dataset(file, reading, target, categorical, ignore, bins)
    selector = MarkovBoundarySelector(
        alpha=alpha,
        max_order=max_order,
        time_budget=time_budget,
        n_bins=bins,
        n_jobs=jobs,
        random_state=seed,
        verbose=True,
    )
    named_y = replace(open_table(data.y[:, None]), names=(data.target.name,))
    with collected_warnings():  # the explanation repeats them
        explanation = selector.fit(data.X, named_y).explain()
    result = {
        **data.summary(),
        "selected_features": list(selector.selected_features_),
        **asdict(explanation),
    }
    emit(as_json, result, [*data.describe(), "", *describe(explanation)])
    if report:
        from fsee._cli.pages import select_page

        select_page(report, data, explanation)
