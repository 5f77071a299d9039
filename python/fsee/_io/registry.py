"""The types that a file may hold, by names that are kept for good.

To add a type, add a line to `TYPES`. A dataclass is saved by its fields, and a class of the core by
its properties. Any other class has `_state()`, which returns the arguments of its classmethod
`_restore`. Inherit `Saveable` to send pickle the same way.
"""

import dataclasses
import importlib
import inspect
from collections.abc import Mapping
from functools import cache
from typing import Any, get_type_hints

from fsee._io.hints import conforms

TYPES = {
    "AutoFSEE": "agents._auto.AutoFSEE",
    "FSEE": "agents._fsee.FSEE",
    "FactoredRMax": "agents._rmax_baselines.FactoredRMax",
    "FlatRMax": "agents._rmax_baselines.FlatRMax",
    "LSERMax": "agents._rmax_baselines.LSERMax",
    "MetRMax": "agents._rmax_baselines.MetRMax",
    "QLearning": "agents._model_free.QLearning",
    "RandomAgent": "agents._model_free.RandomAgent",
    "MarkovBoundarySelector": "_estimators.selector.MarkovBoundarySelector",
    "TsetlinClassifier": "_estimators.tsetlin.TsetlinClassifier",
    "Decision": "_tsetlin.rules.Decision",
    "Evidence": "_evidence.Evidence",
    "Explanation": "_evidence.Explanation",
    "FactoredMDP": "_planning.mdp.FactoredMDP",
    "History": "_train.History",
    "Meteorologists": "_kernels.Meteorologists",
    "Rule": "_tsetlin.rules.Rule",
    "SelectedState": "_offline.state.SelectedState",
    "Solution": "_planning.solution.Solution",
    "SupersetResult": "_kernels.SupersetResult",
    "SweepResult": "_kernels.SweepResult",
    "Transitions": "_offline.transitions.Transitions",
    "agent.AutoProgress": "agents._auto.Progress",
    "agent.RMaxPlan": "agents._rmax.Plan",
    "agent.RMaxProgress": "agents._rmax.Progress",
    "agent.Steps": "_data.steps.Steps",
    "boundary.Member": "_boundary.selection.Member",
    "boundary.Selection": "_boundary.selection.Selection",
    "log.Encoded": "_offline.transitions.Encoded",
    "log.Policy": "_offline.policy.Policy",
    "network.ActionGroup": "_core.ActionGroup",
    "network.Conditional": "_core.Conditional",
    "network.Network": "_core.Network",
    "network.Parent": "_core.Link",
    "network.RewardSum": "_core.RewardSum",
    "space.Actions": "_data.spaces.ActionSchema",
    "space.Block": "_data.spaces.Block",
    "space.Group": "_data.spaces.Group",
    "space.Schema": "_data.spaces.SpaceSchema",
    "table.Column": "_data.column.Column",
    "table.Schema": "_data.table.TableSchema",
    "tsetlin.Bits": "_tsetlin.bits.BitLayout",
    "tsetlin.Fitted": "_estimators.tsetlin.Fitted",
    "tsetlin.Machine": "_tsetlin.model.Model",
    "tsetlin.Settings": "_tsetlin.defaults.Settings",
}
"""Each saved name, and where in the package its class is today."""

_NAMES = {f"fsee.{place}": name for name, place in TYPES.items()}


def name_of(kind: type) -> str | None:
    return _NAMES.get(f"{kind.__module__}.{kind.__qualname__}")


@cache
def fields_of(name: str) -> dict[str, Any]:
    """The type of each saved field. The core checks its own, so they are Any here."""
    kind = _class_named(name)
    if hasattr(kind, "_restore"):
        hints = get_type_hints(kind._restore)
        return {field: hints[field] for field in inspect.signature(kind._restore).parameters}
    if dataclasses.is_dataclass(kind):
        hints = get_type_hints(kind)
        return {field: hints[own] for field, own in _attributes(name).items()}
    return {field: Any for field, member in vars(kind).items() if isinstance(member, property)}


def take_apart(name: str, obj: Any) -> dict[str, Any]:
    if hasattr(obj, "_restore"):
        fields: dict[str, Any] = obj._state()
    else:
        own = _attributes(name)
        fields = {field: getattr(obj, own.get(field, field)) for field in fields_of(name)}
    _check(name, fields)  # what would not load is not saved
    return fields


def put_together(name: str, fields: Mapping[str, Any]) -> Any:
    _check(name, fields)
    kind = _class_named(name)
    if hasattr(kind, "_restore"):
        return kind._restore(**fields)
    own = _attributes(name)
    return kind(**{own.get(field, field): value for field, value in fields.items()})


def _class_named(name: str) -> Any:
    module, _, attribute = TYPES[name].rpartition(".")
    return getattr(importlib.import_module(f"fsee.{module}"), attribute)


@cache
def _attributes(name: str) -> dict[str, str]:
    """A dataclass's attributes by their saved names, which do not say what is private."""
    kind = _class_named(name)
    fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ()
    return {field.name.lstrip("_"): field.name for field in fields if field.init}


def _check(name: str, fields: Mapping[str, Any]) -> None:
    hints = fields_of(name)
    for field, value in fields.items():
        if field not in hints:
            raise TypeError(f"{name} has no field {field!r}.")
        if not conforms(value, hints[field]):
            raise TypeError(f"The field {field!r} of {name} holds a value of the wrong type.")
