"""Converts old files, one format version at a time, and the pickles of release 1.0.0."""

from collections.abc import Callable
from typing import Any

import numpy as np

from fsee._saved.archive import VERSION
from fsee._saved.records import Record, put_together, replaced

Fields = dict[str, Any]

_RENAMED_IN_2 = {
    "agent.Steps": "Steps",
    "log.Encoded": "EncodedLog",
    "network.ActionGroup": "ActionGroup",
    "table.Column": "Column",
    "tsetlin.Bits": "BitLayout",
    "tsetlin.Settings": "TsetlinSettings",
}

OLD_PATHS = {
    "fsee._boundary.selection.Member": "boundary.Member",
    "fsee._boundary.selection.Selection": "boundary.Selection",
    "fsee._data.column.Column": "table.Column",
    "fsee._data.spaces.ActionSchema": "space.Actions",
    "fsee._data.spaces.Block": "space.Block",
    "fsee._data.spaces.Group": "space.Group",
    "fsee._data.spaces.SpaceSchema": "space.Schema",
    "fsee._data.table.TableSchema": "table.Schema",
    "fsee._evidence.Evidence": "fsee:Evidence",
    "fsee._evidence.Explanation": "fsee:Explanation",
    "fsee._io.save": "fsee:save",
    "fsee._offline.state.SelectedState": "fsee:SelectedState",
    "fsee._offline.state.select_state": "fsee:select_state",
    "fsee._offline.transitions.Encoded": "log.Encoded",
    "fsee._offline.transitions.Transitions": "fsee:Transitions",
    "fsee._planning.mdp.Factor": "mdp.Factor",
    "fsee._planning.mdp.FactoredMDP": "fsee:FactoredMDP",
    "fsee._planning.simulator.FactoredEnv": "fsee._mdp.mdp:FactoredEnv",
    "fsee._planning.simulator._Dynamics": "cache",
    "fsee._planning.simulator._Rows": "cache",
    "fsee._planning.simulator._Terms": "cache",
    "fsee._planning.solution.Solution": "fsee:Solution",
    "fsee._planning.solution.solve": "fsee:solve",
    "fsee._tsetlin.bits.BitLayout": "tsetlin.Bits",
}
"""Maps class paths in release 1.0.0's pickles to a current `module:name` or format-1 record."""


def built(tree: Any, version: int) -> Any:
    """`tree`, with each record of that format version upgraded and made into today's object."""
    for old in range(version, VERSION):
        tree = replaced(tree, UPGRADES[old])
    return replaced(tree, put_together)


def pickled_attributes(obj: Any, state: Fields) -> Fields:
    """Converts `state`, the attributes of `obj` in an old pickle, to those its class has now."""
    bases: Fields = {c.__name__: c for c in type(obj).__mro__ if c.__module__.startswith("fsee.")}
    if "BinObservation" in bases and "_convert" in state:  # an old cloudpickle; rebuild it
        bases["BinObservation"].__init__(obj, state["env"], state["_bins"], state["_given"])
        return {}
    if "FactoredMDP" in bases and "_dynamics" in state:
        tables = "_dynamics", "_rewards", "_termination"
        state["_rules"] = [built(state.pop(name), 1) for name in tables]
    if "FactoredEnv" in bases:
        state |= {
            key: np.asarray(state[key], np.uint16) for key in state.keys() & {"_start", "_state"}
        }
    if "MarkovBoundarySelector" in bases and "_selection" in state:
        state["_fitted"] = state.pop("_selection")
    if "TsetlinClassifier" in bases and "_scores" in state:
        parts = "model", "schema", "layout", "tallies", "reading"
        learned = {"classes": state["classes_"], "shares": state.pop("_scores")}
        fields = {part: state.pop(f"_{part}") for part in parts}
        state["_fitted"] = Record("tsetlin.Fitted", fields | learned)
    return {name: built(old, 1) if isinstance(old, Record) else old for name, old in state.items()}


def _from_1(name: str, old: Fields) -> Any:
    """Upgrades a format-1 record, a copy of a C++ struct. Drops cached plans and warm starts."""
    match name, old:
        case _, {"progress": findings}:  # an agent
            fresh = {"findings": findings or {}, "checkpoint": {}}
            return Record(name, _without(old, "progress") | fresh)
        case "agent.AutoProgress", _:
            focus = old["focus"]
            return {**_without(focus, "seeking"), "searched_at": old["searched_at"]}
        case "agent.RMaxProgress", _:
            return {"refusal": old["refusal"]}
        case (("agent.AutoPlan" | "network.Focus" | "network.Significance"), _):
            return old
        case (("agent.RMaxPlan" | "cache"), _):
            return None
        case "network.Parent", {"test": test}:
            return _link(old["feature"], "conditional", test)
        case "boundary.Member", {"role": role}:
            test = "conditional" if role == "direct" else role
            return _link(old["feature"], test, old, old["given"], old["probability"], old["child"])
        case "network.Conditional", _:
            untabled = _tested_by("in_context", old["untabled"])
            return Record("Conditional", {"groups": old["groups"], "untabled": untabled})
        case "network.RewardSum", _:
            parents = _tested_by("sum_of_terms", old["parents"])
            return Record("RewardSum", old | {"parents": parents})
        case "network.Network", {"termination": termination, "dynamics": dynamics}:
            reward = old["reward_sum" if old["reward_is_sum"] else "reward_table"]
            fields = {"reward": reward, "termination": termination, "dynamics": dynamics}
            return Record("Network", fields)
        case "log.Policy", {"plan": plan}:
            values = {"q": plan["q"], "unknown_value": plan["unknown_value"]}
            return Record("Policy", _without(old, "plan") | values)
        case "SelectedState", _:
            return Record(name, _without(old, "found") | {"network": old["found"]})
        case "boundary.Selection", _:
            fields = _without(old, "members") | {"links": old["members"], "scale": "classes"}
            fields |= dict.fromkeys(("effects", "leaks", "subjects", "pooled"), ())
            return Record("Boundary", fields | {"near_copies": {}, "groups": 0, "held_out": None})
        case "Evidence", _:
            return Record(name, old | dict.fromkeys(("test", "effect", "loss", "steadiness")))
        case "tsetlin.Machine", _:
            return _without(old, "bits", "classes", "judges") | {"cs_ia": old["judges"]}
        case "tsetlin.Fitted", _:
            return Record("TsetlinModel", _without(old, "model") | old["model"])
        case "mdp.Factor", _:
            return old["scope"], old["table"], old["actions"]
        case "table.Schema", _:
            return Record("Schema", old | {"layout": None})
        case "space.Schema", _:
            features = zip(old["names"], old["starts"], old["arities"], strict=True)
            columns = tuple(_space_column(*feature) for feature in features)
            return Record("Schema", {"columns": columns, "named": True, "layout": old["layout"]})
        case "space.Block", _:
            return Record("Part", _without(old, "first"))
        case "space.Group", {"keys": keys, "parts": parts}:
            return parts if keys is None else dict(zip(keys, parts, strict=True))
        case "space.Actions", _:
            return Record("Actions", _without(old, "n"))
    return Record(_RENAMED_IN_2.get(name, name), old)


def _from_2(name: str, old: Fields) -> Record:
    """Upgrades format 2, which lacks a log's real values and episodes, and policy evaluations."""
    if name == "EncodedLog":
        unknown = {"following": np.empty(0, np.int64), "reals": None, "propensities": np.empty(0)}
        return Record(name, old | unknown | {"action_names": (), "truncates": False})
    if name == "SelectedState":
        unjudged = {"verdict": "unclear", "gain": None, "logged_return": None, "reasons": ()}
        judgement = Record("Judgement", unjudged | {"rules": (), "reads_step": False})
        parts = Record("Schema", {"columns": (), "named": True, "layout": None})
        graph = built(old["network"], 3).graph()  # format 2 stored the model, not only its graph
        return Record(name, old | {"action_parts": parts, "judgement": judgement, "network": graph})
    return Record(name, old)


def _from_3(name: str, old: Fields) -> Record:
    """Upgrades format 3, whose Tsetlin models had no calibration and only one pruning mode."""
    if name == "TsetlinSettings":
        return Record(name, old | {"prune": old["prune"] and "sampled"})
    if name == "TsetlinModel":
        machine, zeros = ("automata", "cs_ia", "weights", "epochs"), np.zeros(old["classes"].shape)
        votes = {"votes": tuple(old[part] for part in machine), "held_out": None, "emphasis": None}
        given = old["settings"]  # a Record, or already an object if a subclass was pickled
        threshold = given.fields["threshold"] if isinstance(given, Record) else given.threshold
        scale = {"base": zeros, "unit": 2 / threshold, "rates": zeros}
        return Record(name, _without(old, *machine) | votes | scale)
    return Record(name, old)


def _from_5(name: str, old: Fields) -> Record:
    """Upgrades format 5, which has no action masks."""
    if name == "AutoFSEE":
        masks = np.empty((0, 0), np.uint8), np.empty(0, np.int32)
        old["findings"] |= {"masks": masks, "mask_parents": []}
    return Record(name, old)


def _from_6(name: str, old: Fields) -> Record:
    """Upgrades format 6: adds a logging-policy model, and drops the unevaluated `plain_policy`."""
    if name == "EncodedLog":
        unknown = {"rows": 0, "places": np.empty(0, np.int64), "times": np.empty(0)}
        flags = {"undivided": False, "merged_actions": False}
        reals = old["reals"] or _reals_from_bins(old)  # logs from before format 3 lack reals
        return Record(name, old | {"origins": Record("Origins", unknown | flags), "reals": reals})
    if name == "Boundary" and old["scale"] == "classes" and _is_binned(old["target"]):
        return Record(name, old | {"scale": "values"})  # mislabelled in empty or format-1 fits
    if name == "Policy":
        staged = {"horizon": 0, "unknown_values": [old["unknown_value"]]}
        return Record(name, _without(old, "unknown_value") | staged)
    if name == "Judgement":
        return Record(name, old | {"best_constant": None})
    if name == "SelectedState":
        logger = _logger_that_tried_all(len(old["actions"]))
        return Record(name, _without(old, "plain_policy") | {"logger": logger})
    return Record(name, old)


def _from_7(name: str, old: Fields) -> Record:
    """Upgrades format 7, whose AutoFSEE had no learned feature coding and no tables for reals."""
    if name == "Conditional":
        return Record(name, old | {"terms": []})
    if name == "AutoFSEE":
        arities = [len(column.fields["values"]) for column in old["observations"].fields["columns"]]
        coding: Any = [([*map(float, range(n or 1))], 0 in arities, [], [], 0) for n in arities]
        old["findings"] |= {"coding": coding, "forgotten": 0, "earlier": np.empty(0, np.uint16)}
        old["findings"] |= {"dead_ends": ([], 0.0, 0.0), "episode": (), "pending": ([], False)}
        if 0 in arities:  # with a real feature (arity 0), reset the model to an action-only reward
            reward = Record("RewardSum", {"terms": [[len(arities)]], "parents": [], "exact": False})
            ending = Record("Conditional", {"groups": [], "untabled": [], "terms": []})
            network = Record("Network", {"reward": reward, "termination": ending, "dynamics": {}})
            old["findings"] |= {"network": network, "features": [], "mask_parents": []}
            old["checkpoint"] = {}
    return Record(name, old)


def _from_8(name: str, old: Fields) -> Record:
    """Upgrades format 8, which knew of no related rows but given groups, and of no intervals.
    It also tallied the disputes of meteorologists that had been dropped."""
    if name == "Meteorologists":
        live = old["live"].astype(np.int64)[: len(old["live"]) if old["disputes"].size else 0]
        rows = (later * (later - 1) // 2 + live[:place] for place, later in enumerate(live))
        pairs = np.concatenate([live[:0], *rows])
        tallies = {key: old[key][pairs] for key in ("error_gaps", "disputes")}
        return Record(name, old | tallies | {"forecasts": np.empty(0)})
    if name == "Boundary":
        names = [column.fields["name"] for column in old["schema"].fields["columns"]]
        relation = None
        if old["groups"]:
            relation = f"Groups: the tests count {old['groups']:,} groups, not the rows in them."
        elif suspects := " or ".join(names[index] for index in old["subjects"]):
            relation = f"Subjects may repeat, as told by {suspects}. Fit again to allow for that."
        silent = tuple(sorted({index for each in old["interactions"] for index in each}))
        added = {"relation": relation, "silent": silent, "fillers": (), "codes": ()}
        return Record(name, old | added | {"subjects": ()})
    if name == "TsetlinModel":
        unknown = dict.fromkeys(("relation", "refit", "target", "bit_shares"))
        return Record(name, old | unknown | {"lines": [], "loss": "squared"})
    if name in ("Rule", "Decision"):
        return Record(name, old | {"tests" if name == "Rule" else "lines": ()})
    if name == "FuzzyModel":
        return Record(name, old | {"relation": None, "target": None})
    if name == "RuleScore":
        return Record(name, old | {"margin": None})
    return Record(name, old)


def _is_binned(column: Record) -> bool:
    return bool(column.fields["edges"]) and not column.fields["values"]


def _reals_from_bins(log: Fields) -> Record | None:
    """Approximates a log's real values by bin midpoints, nudged off whole numbers so as not to be
    read as categories. If `log["raw"]`, the states were never binned, and give exact values."""
    sides: Fields = {"now": {}, "then": {}}
    for index, column in enumerate(log["schema"].fields["columns"]):
        if _is_binned(column):
            edges = column.fields["edges"]
            width = (edges[-1] - edges[0]) / max(len(edges) - 1, 1) or 1
            bounds = np.array([edges[0] - width, *edges, edges[-1] + width, np.nan], np.float64)
            by_code = np.nextafter(bounds[:-1] / 2 + bounds[1:] / 2, np.inf)
            for side, table in (("now", log["states"]), ("then", log["next_states"])):
                sides[side][index] = table[:, index] if log["raw"] else by_code[table[:, index]]
    rows = np.arange(len(log["actions"]), dtype=np.int64)
    return Record("RealValues", sides | {"rows": rows, "next_rows": rows}) if sides["now"] else None


def _logger_that_tried_all(actions: int) -> Record:
    nothing = Record("Linear", {"products": [], "weights": np.empty(0)})
    constant = Record("Linear", {"products": [[]], "weights": np.ones(1)})
    features: Fields = {"splines": {}, "forecasts": [], "chances": []}
    no_amounts: Fields = {name: [] for name in ("values", "atoms", "spread", "edges", "means")}
    leaf = {"input": 0, "labels": False, "values": [], "first_child": 0}
    return Record(
        "Logger",
        {
            "actions": actions,
            "features": Record("FeatureMap", features | {"rule": nothing, "features": constant}),
            "weights": np.zeros(actions),
            "amounts": Record("Amounts", no_amounts),
            "nodes": [Record("Branch", leaf)],
            "shares": np.ones(actions + 1),
            "ranges": [],
            "fences": [],
        },
    )


UPGRADES: dict[int, Callable[[str, Fields], Any]] = {
    1: _from_1,
    2: _from_2,
    3: _from_3,
    4: Record,  # version 5 only added records
    5: _from_5,
    6: _from_6,
    7: _from_7,
    8: _from_8,
}
"""For each format version, the upgrade to the next. Nested records are upgraded first."""


def _without(fields: Fields, *names: str) -> Fields:
    return {name: value for name, value in fields.items() if name not in names}


def _link(
    feature: int, test: str, result: Fields, given: Any = (), chance: Any = 1.0, child: Any = None
) -> Record:
    fields = {"feature": feature, "test": test, "given": given, "probability": chance}
    strength = {"statistic": result["statistic"], "log_p": result["log_p"]}
    return Record("Link", fields | strength | {"child": child})


def _tested_by(test: str, links: list[Record]) -> list[Record]:
    return [Record("Link", link.fields | {"test": test}) for link in links]


def _space_column(name: str, start: int, arity: int) -> Record:
    fields = {"name": name, "kind": "category", "content": "number", "edges": ()}
    flags = dict.fromkeys(("has_missing", "has_other", "constant", "identifier"), False)
    return Record("Column", fields | flags | {"values": range(start, start + arity)})
