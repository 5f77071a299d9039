"""`fsee logs`: the necessary state from a log."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from fsee._cli.files import Bins, Categorical, File, Ignore, Jobs, reads_a_file, require_output
from fsee._cli.shared import Json, Report, Seed, emit


def _column(text: str) -> Any:
    return typer.Option(metavar="COL", help=text)


@reads_a_file
def logs(
    file: File,
    *,
    action: Annotated[str, _column("The action taken in each row's state.")],
    reward: Annotated[str, _column("The reward that followed it.")],
    episode: Annotated[str | None, _column("Tells episodes apart; they may interleave.")] = None,
    terminated: Annotated[str | None, _column("True where the step ended the task.")] = None,
    truncated: Annotated[str | None, _column("True where the episode was cut short.")] = None,
    time: Annotated[str | None, _column("Orders each episode's rows.")] = None,
    autoreset: Annotated[
        bool | None, typer.Option(help="Whether the row after each ending only resets.")
    ] = None,
    discount: Annotated[float, typer.Option(help="Of the planner.")] = 0.98,
    bins: Bins = 8,
    categorical: Categorical = None,
    ignore: Ignore = None,
    jobs: Jobs = -1,
    seed: Seed = 0,
    dot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the network for Graphviz.")
    ] = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the result, with its policy.")
    ] = None,
    report: Report = None,
    as_json: Json = False,
    reading: Any,
) -> None:
    """Find the columns that belong in the state, from a log with one row a step."""
    import fsee
    from fsee._cli.dataset import column_summary, describe_file, each, file_summary
    from fsee._data.files import open_file
    from fsee._data.files.table import source_of
    from fsee._io.atomic import replacing
    from fsee._progress import track
    from fsee._report.text import describe

    outputs = [path for path in (dot, save, report) if path]
    if len({path.resolve() for path in outputs}) < len(outputs):
        raise ValueError("--dot, --save and --report must name different files.")
    for path in outputs:
        require_output(path, file)
    given = {"action": action, "reward": reward, "episode": episode, "time": time}
    given |= {"terminated": terminated, "truncated": truncated}
    with open_file(file, reading) as table:
        roles: dict[str, Any] = {
            role: table.find(name, f"--{role}") for role, name in given.items() if name is not None
        }
        as_text = {table.find(name, "--categorical") for name in categorical or ()}
        left_out = {table.find(name, "--ignore") for name in ignore or ()}
        if needed := sorted(left_out & set(roles.values())):
            raise ValueError(f"Column {needed[0]!r} is needed, so it cannot be ignored.")
        names = [name for name in table.names if name not in left_out]
        cells = {n: table.read(n, "text" if n in as_text else None) for n in each(names)}
    log = fsee.Transitions.from_steps(source_of(cells), **roles, n_bins=bins, autoreset=autoreset)
    del cells
    (state,) = (
        fsee.select_state(steps, seed=seed, n_jobs=jobs, discount=discount)
        for steps in track([log], 1, "Searching", sys.stderr.isatty())
    )

    explanation, columns = state.explain(), log._encoded.schema.columns
    result = {
        **file_summary(table),
        "steps": len(log),
        "columns": list(map(column_summary, columns)),
        "selected_features": state.selected_features,
        "parents": state.parents,
        "reward_parents": state.reward_parents,
        "termination_parents": state.termination_parents,
        **asdict(explanation),
    }
    read = describe_file(table, columns)
    links = [f"  {name} <- {', '.join(of) or 'no feature'}" for name, of in state.parents.items()]
    emit(as_json, result, [*read, "", *["Parents"] * bool(links), *links, *describe(explanation)])
    if save:
        fsee.save(state, save)
    if dot:
        with replacing(dot) as graph:
            graph.write(state.to_dot().encode())
    if report:
        from fsee._cli.pages import logs_page

        logs_page(report, file, state, len(log), read)
