"""The records (named sets of fields) that a saved file may hold, and the class built from each.

A record holds settings, a schema, a log or a learned model. Its fields are those listed here, even
if its class gains attributes. To change them, raise `archive.VERSION` and say in `upgrade.py` how
an older record becomes the new one.
"""

import dataclasses
from collections.abc import Callable
from functools import cache
from typing import Any, get_type_hints

import numpy as np

from fsee._saved.archive import UnreadableError
from fsee._saved.hints import conforms

_AGENT = "observations actions settings log random findings checkpoint"

FIELDS = {
    "AutoFSEE": _AGENT,
    "FSEE": _AGENT,
    "FactoredRMax": _AGENT,
    "FlatRMax": _AGENT,
    "LSERMax": _AGENT,
    "MetRMax": _AGENT,
    "QLearning": _AGENT,
    "RandomAgent": _AGENT,
    "MarkovBoundarySelector": "settings fitted",
    "TsetlinClassifier": "settings fitted",
    "FuzzyTsetlinClassifier": "settings fitted",
    "TsetlinRegressor": "settings fitted",
    "Decision": "label class_sums rules lines",
    "Evidence": "feature kept reason statistic log_p test effect loss steadiness",
    "Explanation": "evidence notes warnings",
    "FactoredMDP": "features actions start dynamics rewards termination",
    "History": "rewards episode_ends selections",
    "Meteorologists": "settings counts sums live error_gaps disputes forecasts",
    "PolicyEvaluation": "judgement explanation",
    "Rule": "conditions features label weight precision coverage tests",
    "Line": "feature low high label points blank",
    "SelectedState": "schema action_parts actions network policy logger judgement explanation",
    "Solution": "features values policy gain horizon iterations schema",
    "SupersetResult": "surviving refuted",
    "SweepResult": "subsets statistics log_p n_subsets",
    "Transitions": "encoded",
    # How input is encoded
    "Schema": "columns named layout",
    "Column": "name kind content values edges has_missing has_other constant identifier",
    "Part": "label shape dtype is_array",
    "Actions": "parts",
    "BitLayout": "columns lows highs",
    # Logged transitions
    "Steps": "states actions rewards next_states terminated",
    "EncodedLog": "schema action_labels states next_states raw actions rewards endings rows "
    "warnings action_names following reals origins propensities truncates",
    "Origins": "rows places times undivided merged_actions",
    "RealValues": "now then rows next_rows",
    # What was learned
    "Link": "feature test statistic log_p given probability child",
    "ActionGroup": "actions parents",
    "Conditional": "groups untabled terms",
    "RewardSum": "terms parents exact",
    "Network": "reward termination dynamics",
    "Policy": "log network arities actions discount seed horizon q unknown_values",
    "Graph": "reward termination dynamics",
    "FittedPolicy": "features actions horizon coefficients penalties roots",
    "Logger": "actions features weights amounts nodes shares ranges fences",
    "Fence": "first last inputs weights fills threshold lows highs is_clear",
    "Branch": "input labels values first_child",
    "Amounts": "values atoms spread edges means",
    "FeatureMap": "splines forecasts rule chances features",
    "Spline": "labels knots fill lines weights",
    "Linear": "products weights",
    "Judgement": "verdict gain logged_return reasons best_constant rules reads_step",
    "ConstantAction": "action gain lead",
    "Gain": "estimate low high",
    "PolicyRule": "conditions action share agreement",
    "Boundary": "schema target rows dropped_rows links interactions substitutes target_copies "
    "order limit used_clauses out_of_time scale effects near_copies leaks subjects pooled groups "
    "held_out relation silent fillers codes",
    "Effect": "feature quantity outcome codes values predictions shared partners split split_code "
    "lower upper",
    "HeldOut": "metric scores rows losses times_kept base_rate out_of_time",
    "TsetlinModel": "schema layout classes settings seed votes base unit rates held_out emphasis "
    "tallies reading shares relation refit lines loss target bit_shares",
    "WeightedClauses": "literals ends classes weights",
    "FuzzyModel": "schema layout classes clauses unit shifts held_out relation target",
    "FuzzyClauses": "tolerance base changes weights",
    "RuleScore": "metric score beats_baseline folds rows figures calibration margin",
    "TsetlinSettings": "n_clauses threshold specificity n_epochs prune_margin prune_states "
    "max_literals prune",
}

NAMES: dict[type, str] = {}
CLASSES: dict[str, Any] = {}
LATE_IMPORTS: list[Callable[[], object]] = []
"""Functions that register slow-to-import classes, called when a file needs such a class."""


@dataclasses.dataclass(eq=False)  # hashable, since a frozen result may be a dict's key
class Record:
    """A saved object's type name and fields, as read from a file and not yet upgraded or built."""

    name: str
    fields: dict[str, Any]


def replaced(node: Any, make: Callable[[str, dict[str, Any]], Any]) -> Any:
    """`node`, with each record in it replaced by `make(name, fields)`, innermost first."""
    if isinstance(node, Record):
        return make(node.name, replaced(node.fields, make))
    if type(node) in (list, tuple):
        return type(node)(replaced(item, make) for item in node)
    if type(node) is dict:
        return {replaced(key, make): replaced(item, make) for key, item in node.items()}
    if isinstance(node, np.ndarray) and node.dtype == object:
        items = (replaced(item, make) for item in node.flat)
        return np.fromiter(items, object, node.size).reshape(node.shape)
    return node


def take_apart(name: str, obj: Any) -> dict[str, Any]:
    if hasattr(obj, "_record"):
        fields: dict[str, Any] = obj._record()
    else:
        fields = {field: getattr(obj, arg) for field, (arg, _) in _arguments(name).items()}
    _check(name, fields)  # refuses to save a record that could not be loaded again
    return fields


def put_together(name: str, fields: dict[str, Any]) -> Any:
    if name not in FIELDS:
        raise UnreadableError(f"this fsee has no type {name[:80]!r}; upgrade fsee")
    for bring_in in LATE_IMPORTS if name not in CLASSES else ():
        bring_in()
    _check(name, fields)
    build = getattr(CLASSES[name], "_from_record", CLASSES[name])
    return build(**{arg: fields[field] for field, (arg, _) in _arguments(name).items()})


@cache
def _arguments(name: str) -> dict[str, tuple[str, Any]]:
    """For each field of a record, the constructor argument that takes it, and its type."""
    build = getattr(CLASSES[name], "_from_record", CLASSES[name])
    hints = get_type_hints(build)  # empty for a C++ class, whose binding checks the types
    arguments = {f: f"_{f}" if f"_{f}" in hints else f for f in FIELDS[name].split()}
    return {field: (argument, hints.get(argument, Any)) for field, argument in arguments.items()}


def _check(name: str, fields: dict[str, Any]) -> None:
    arguments = _arguments(name)
    if odd := fields.keys() ^ arguments.keys():
        raise TypeError(f"The field {min(odd)!r} of {name} is missing or unknown.")
    for field, (_, hint) in arguments.items():
        if not conforms(fields[field], hint):
            raise TypeError(f"The field {field!r} of {name} holds a value of the wrong type.")
