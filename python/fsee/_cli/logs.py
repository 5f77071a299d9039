"""`fsee logs`: finds a log's necessary state features, plans a policy, and judges its gain."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from fsee._cli import options
from fsee._cli.log_output import show_log
from fsee._cli.options import Bins, File, Jobs, Json, Report, Seed, column
from fsee._cli.output import require_outputs
from fsee._cli.reading import Roles, read_columns
from fsee._evaluation import PolicyEvaluation, evaluated
from fsee._logs.read.future import names_a_state, present_names, says_next
from fsee._logs.read.resets import Mode
from fsee._logs.search import Search
from fsee._logs.transitions import Transitions
from fsee._phrases import listed
from fsee._progress import track
from fsee._read.cells import Cells
from fsee._read.files import ReadOptions, TableFile
from fsee._read.sources import source_of
from fsee._state import SelectedState, selected


@options.chooses_columns
def logs(
    file: File,
    *,
    action: Annotated[list[str], column("The action taken in each row's state. Repeatable.")],
    reward: Annotated[str, column("The reward that followed it.")],
    episode: Annotated[
        list[str] | None, column("Tells episodes apart; they may interleave. Repeatable.")
    ] = None,
    terminated: Annotated[str | None, column("True where the step ended the task.")] = None,
    truncated: Annotated[str | None, column("True where the episode was cut short.")] = None,
    time: Annotated[str | None, column("Orders each episode's rows.")] = None,
    propensity: Annotated[
        str | None, column("The chance with which the logged action was taken.")
    ] = None,
    evaluate: Annotated[
        list[str] | None,
        column("Judge your own policy, whose action for each row is here. Repeatable."),
    ] = None,
    max_lag: Annotated[
        int | None,
        typer.Option(help="The steps back from which columns may join the state. By default, any."),
    ] = None,
    max_order: options.MaxOrder = None,
    autoreset: Annotated[
        bool | None, typer.Option(help="Whether the row after each ending only resets.")
    ] = None,
    autoreset_mode: Annotated[
        Mode | None, typer.Option(help="How the environment was reset, in Gymnasium's terms.")
    ] = None,
    discount: Annotated[
        float, typer.Option(help="The planner's discount, if episodes differ in length.")
    ] = 0.98,
    bins: Bins = 8,
    jobs: Jobs = -1,
    seed: Seed = 0,
    dot: Annotated[Path | None, options.path("Write the network for Graphviz.")] = None,
    save: Annotated[Path | None, options.path("Save the result, with its policy.")] = None,
    report: Report = None,
    as_json: Json = False,
    reading: Any,
) -> None:
    """Select state features and a policy from a log of steps; evaluate that policy or your own."""
    require_outputs({"--dot": dot, "--save": save, "--report": report}, file)
    if autoreset_mode and autoreset not in (None, autoreset_mode == "next_step"):
        switch = "--autoreset" if autoreset else "--no-autoreset"
        raise ValueError(f"{switch} contradicts --autoreset-mode {autoreset_mode}.")
    if evaluate and (dot or max_lag is not None or max_order):
        raise ValueError("--dot, --max-lag and --max-order do not go with --evaluate.")
    named = {"reward": reward, "time": time, "terminated": terminated, "truncated": truncated}
    named["propensity"] = propensity
    # Each role takes a list of names, since one name may match all the columns of a vector.
    given = {"action": action, "episode": episode or None, "evaluate": evaluate or None}
    given |= {role: [name] for role, name in named.items() if name is not None}
    table, found, cells, labels = _read(file, reading, given)
    proposed = {
        name: cells[name] if name in found["action"] else cells.pop(name)
        for name in found.pop("evaluate", ())
    }
    roles = {role: names if names[1:] else names[0] for role, names in found.items()}
    if not action[1:] and found["action"][0].startswith(f"{action[0]}."):
        roles["action"] = action[0]  # so an action with fields is returned as a dict
    log = Transitions.from_steps(
        source_of(cells),
        **roles,
        n_bins=bins,
        categorical=labels,
        autoreset=autoreset_mode or autoreset,
    )
    del cells
    search = Search.of(seed, jobs, max_lag, max_order)
    result: SelectedState | PolicyEvaluation
    for _ in track([log], 1, "Searching", sys.stderr.isatty()):  # only to show activity
        if proposed:
            result, overlap = evaluated(log, source_of(proposed), search)
        else:
            result, overlap = selected(log._encoded, search, discount)
    show_log(file, table, log, result, overlap(), as_json, save=save, dot=dot, report=report)


def _read(
    file: Path, reading: ReadOptions, roles: Roles
) -> tuple[TableFile, dict[str, Any], dict[str, Cells], list[str]]:
    """Returns the file, each role's columns, the cells, and the --categorical columns' names.

    --categorical or --ignore on a column also applies to the column of its next values.
    """
    table, found, cells = read_columns(file, reading, roles)
    labels = table.find_all(reading.categorical, "--categorical")
    features = cells.keys() - {name for names in found.values() for name in names}
    later = {name: of for name, of in present_names(table.names).items() if name in features}
    paired = {name for pair in later.items() if set(pair) & set(labels) for name in pair}
    if as_text := [n for n in paired & features if n not in labels and cells[n].content != "text"]:
        table, _, cells = read_columns(
            file, replace(reading, categorical=(*labels, *as_text)), roles
        )
    if lone := [n for n in later if later[n] not in cells and (says_next(n) or names_a_state(n))]:
        cells = {name: cells[name] for name in cells if name not in lone}
        table.remarks.append(f"Left out {listed(lone, 5, repr)}, as next values of ignored columns")
    return table, found, cells, labels
