"""A `Boundary` in plain words."""

from collections.abc import Sequence

from fsee import _core
from fsee._encode.column import Column
from fsee._phrases import listed, sets_of
from fsee._read.cells import label
from fsee._report.evidence import Evidence, Explanation
from fsee._report.labels import lookalike_warnings
from fsee._tables.boundary import Boundary

_MAX_LISTED = 5


def explain(boundary: Boundary) -> Explanation:
    return Explanation(_evidence(boundary), _notes(boundary), warnings_about(boundary))


def warnings_about(boundary: Boundary) -> tuple[str, ...]:
    columns, found = boundary.schema.columns, []
    if dropped := boundary.dropped_rows:
        found.append(
            f"Dropped {dropped:,} of {dropped + boundary.rows:,} rows that have no target."
        )
    if (target := boundary.target).constant:
        found.append(
            f"The target {target.name!r} has only one class, so no column can tell anything of it."
        )
    if target.identifier:
        found.append(f"The target {target.name!r} looks like an identifier.")
    kept = set(boundary.features)
    copies = boundary.target_copies
    for verdict, indices in (
        ("Left out as constant", [i for i, column in enumerate(columns) if column.constant]),
        ("Left out as ID-like", [i for i, column in enumerate(columns) if column.identifier]),
        ("Left out for copying the target", [i for i in copies if i not in kept]),
        ("Kept, but perhaps a leak, since it copies the target", [i for i in copies if i in kept]),
    ):
        if indices:
            found.append(f"{verdict}: {_listed(boundary, indices)}.")
    return (*found, *lookalike_warnings([target, *columns]))


def _evidence(boundary: Boundary) -> tuple[Evidence, ...]:
    columns = boundary.schema.columns
    links = {link.feature: link for link in boundary.links}
    reasons = dict.fromkeys(boundary.target_copies, "is a copy of the target")
    for first, later in boundary.substitutes.items():
        relation = "is a substitute for" if first in links else "repeats the dropped column"
        reasons |= dict.fromkeys(later, f"{relation} {columns[first].name}")
    usual = "was not found to add to the kept columns" if links else "shows no link to the target"

    def verdict(index: int, column: Column) -> Evidence:
        if link := links.get(index):
            reason = _why_kept(boundary, link)
            return Evidence(column.name, True, reason, link.statistic, link.log_p)
        if column.constant or column.identifier:
            reason = "is constant" if column.constant else "looks like an identifier"
            return Evidence(column.name, False, reason)
        return Evidence(column.name, False, reasons.get(index, usual))

    return tuple(verdict(index, column) for index, column in enumerate(columns))


def _why_kept(boundary: Boundary, link: _core.Link) -> str:
    target, given = boundary.target.name, _listed(boundary, link.given)
    if link.feature in boundary.target_copies:
        return "is a copy of the target, and nothing else matters"
    for together in boundary.interactions:
        if link.feature in together:
            partners = [feature for feature in together if feature != link.feature]
            return f"predicts {target} together with {_listed(boundary, partners)}"
    if link.test in ("neighbour", "spouse"):
        tie = f"is directly linked to {target}"
        if link.child is not None:
            tie = f"acts with {target} on {boundary.schema.columns[link.child].name}"
        return f"{tie} in {link.probability:.0%} of the networks that fit"
    if link.test == "in_context":
        context = f" where a rule on {given} holds" if given else ""
        return f"predicts {target} on held-out rows{context}"
    return f"adds to what {given} can tell of {target}" if given else f"predicts {target}"


def _notes(boundary: Boundary) -> tuple[str, ...]:
    columns, kept = boundary.schema.columns, boundary.features
    notes = [
        f"Interaction: {_listed(boundary, together, len(together))} showed only together."
        for together in boundary.interactions
    ]
    notes += [
        f"Substitutes: {_listed(boundary, later)} would do as well as {columns[first].name}."
        for first in kept
        if (later := boundary.substitutes.get(first))
    ]
    notes += [
        f"Bins: {column.name} is cut at "
        f"{', '.join(label(edge, column.content) for edge in column.edges)}."
        for column in (boundary.target, *(columns[index] for index in kept))
        if column.binned
    ]
    if (target := boundary.target).content == "number" and target.kind == "category":
        notes.append(
            f"Classes: nearly all of the {len(target.values):,} values of {target.name} recur "
            "often, so they are read as classes and not binned."
        )
    if boundary.used_clauses and boundary.limit != "clauses":
        notes.append(
            "Clauses: some columns seem to matter only in narrow contexts, so a Tsetlin machine "
            "was consulted too."
        )
    if boundary.out_of_time and boundary.limit != "time":
        notes.append(
            "Time: the time budget ran out, so the search may have been cut short and columns "
            "missed. Raise it to be sure."
        )
    return (*notes, _reach(boundary))


def _reach(boundary: Boundary) -> str:
    if boundary.target.constant:
        return "There was nothing to search for."
    done, beyond = f"All {sets_of(boundary.order)} searched", boundary.order + 1
    if boundary.links:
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
    }[boundary.limit]


def _listed(boundary: Boundary, indices: Sequence[int], most: int = _MAX_LISTED) -> str:
    return listed(indices, most, lambda index: boundary.schema.columns[index].name)
