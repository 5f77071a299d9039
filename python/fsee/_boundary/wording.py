"""A `Selection` in plain words."""

from collections.abc import Sequence

from fsee._boundary.selection import Member, Selection
from fsee._data.cells import label
from fsee._data.column import Column
from fsee._evidence import Evidence, Explanation
from fsee._phrases import listed

_MAX_LISTED = 5


def sets_of(order: int) -> str:
    return {1: "single columns", 2: "pairs", 3: "triples"}.get(order, f"sets of {order}")


def explain(selection: Selection) -> Explanation:
    return Explanation(_evidence(selection), _notes(selection), warnings_about(selection))


def warnings_about(selection: Selection) -> tuple[str, ...]:
    columns, found = selection.schema.columns, []
    if dropped := selection.dropped_rows:
        found.append(
            f"Dropped {dropped:,} of {dropped + selection.rows:,} rows that have no target."
        )
    if (target := selection.target).constant:
        found.append(
            f"The target {target.name!r} has only one class, so no column can tell anything of it."
        )
    if target.identifier:
        found.append(f"The target {target.name!r} looks like an identifier.")
    kept = set(selection.features)
    copies = selection.target_copies
    for verdict, indices in (
        ("Left out as constant", [i for i, column in enumerate(columns) if column.constant]),
        ("Left out as ID-like", [i for i, column in enumerate(columns) if column.identifier]),
        ("Left out for copying the target", [i for i in copies if i not in kept]),
        ("Kept, but perhaps a leak, since it copies the target", [i for i in copies if i in kept]),
    ):
        if indices:
            found.append(f"{verdict}: {_listed(selection, indices)}.")
    return tuple(found)


def _evidence(selection: Selection) -> tuple[Evidence, ...]:
    columns = selection.schema.columns
    members = {member.feature: member for member in selection.members}
    reasons = dict.fromkeys(selection.target_copies, "is a copy of the target")
    for first, later in selection.substitutes.items():
        relation = "is a substitute for" if first in members else "repeats the dropped column"
        reasons |= dict.fromkeys(later, f"{relation} {columns[first].name}")
    usual = "was not found to add to the kept columns" if members else "shows no link to the target"

    def verdict(index: int, column: Column) -> Evidence:
        if member := members.get(index):
            reason = _why_kept(selection, member)
            return Evidence(column.name, True, reason, member.statistic, member.log_p)
        if column.constant or column.identifier:
            reason = "is constant" if column.constant else "looks like an identifier"
            return Evidence(column.name, False, reason)
        return Evidence(column.name, False, reasons.get(index, usual))

    return tuple(verdict(index, column) for index, column in enumerate(columns))


def _why_kept(selection: Selection, member: Member) -> str:
    target, given = selection.target.name, _listed(selection, member.given)
    if member.feature in selection.target_copies:
        return "is a copy of the target, and nothing else matters"
    for together in selection.interactions:
        if member.feature in together:
            partners = [feature for feature in together if feature != member.feature]
            return f"predicts {target} together with {_listed(selection, partners)}"
    if member.role in ("neighbour", "spouse"):
        link = f"is directly linked to {target}"
        if member.child is not None:
            link = f"acts with {target} on {selection.schema.columns[member.child].name}"
        return f"{link} in {member.probability:.0%} of the networks that fit"
    if member.role == "in_context":
        context = f" where a rule on {given} holds" if given else ""
        return f"predicts {target} on held-out rows{context}"
    return f"adds to what {given} can tell of {target}" if given else f"predicts {target}"


def _notes(selection: Selection) -> tuple[str, ...]:
    columns, kept = selection.schema.columns, selection.features
    notes = [
        f"Interaction: {_listed(selection, together, len(together))} showed only together."
        for together in selection.interactions
    ]
    notes += [
        f"Substitutes: {_listed(selection, later)} would do as well as {columns[first].name}."
        for first in kept
        if (later := selection.substitutes.get(first))
    ]
    notes += [
        f"Bins: {column.name} is cut at "
        f"{', '.join(label(edge, column.content) for edge in column.edges)}."
        for column in (selection.target, *(columns[index] for index in kept))
        if column.binned
    ]
    if selection.used_clauses and selection.limit != "clauses":
        notes.append(
            "Clauses: some columns seem to matter only in narrow contexts, so a Tsetlin machine "
            "was consulted too."
        )
    if selection.out_of_time and selection.limit != "time":
        notes.append(
            "Time: the time budget ran out, so the search may have been cut short and columns "
            "missed. Raise it to be sure."
        )
    return (*notes, _reach(selection))


def _reach(selection: Selection) -> str:
    if selection.target.constant:
        return "There was nothing to search for."
    done, beyond = f"All {sets_of(selection.order)} searched", selection.order + 1
    if selection.members:
        done += " for more"
    return {
        "exact": "The kept columns fix the target in every row, so nothing is left to explain.",
        "columns": "Every set of the remaining columns was searched.",
        "rows": f"{done}; too few rows for order {beyond}.",
        "max_order": f"{done}, as max_order asks; raise it to go further.",
        "time": f"{done}; the time budget ran out in order {beyond}. Raise it to go further.",
        "work": f"{done}; order {beyond} is past the work budget. "
        f"To go further, set max_order={beyond} (--max-order {beyond}).",
        "clauses": "Only what the clauses proposed was tested, so no order is ruled out.",
    }[selection.limit]


def _listed(selection: Selection, indices: Sequence[int], most: int = _MAX_LISTED) -> str:
    return listed(indices, most, lambda index: selection.schema.columns[index].name)
