"""What a search for a Markov boundary found. Features are column indices."""

from dataclasses import dataclass
from typing import Literal, Self, cast

from fsee import _core
from fsee._data.column import Column
from fsee._data.table import EncodedTarget, TableSchema

Role = Literal["direct", "neighbour", "spouse", "in_context"]
Limit = Literal["exact", "columns", "rows", "max_order", "time", "work", "clauses"]


@dataclass(frozen=True)
class Member:
    """A kept feature. cpp/fsee/boundary/boundary.hpp defines the roles."""

    feature: int
    role: Role
    given: tuple[int, ...]
    statistic: float
    log_p: float
    probability: float
    child: int | None

    @classmethod
    def of(cls, found: _core.Link) -> Self:
        return cls(
            found.feature,
            cast(Role, found.test.replace("conditional", "direct")),
            tuple(found.given),
            found.statistic,
            found.log_p,
            found.probability,
            found.child,
        )


@dataclass(frozen=True)
class Selection:
    schema: TableSchema
    target: Column
    rows: int
    dropped_rows: int
    members: tuple[Member, ...]
    interactions: tuple[tuple[int, ...], ...]
    substitutes: dict[int, tuple[int, ...]]
    """Later columns that only relabel an earlier one, kept or not."""
    target_copies: tuple[int, ...]
    order: int
    """No further set of up to this many columns adds anything."""
    limit: Limit
    """What ended the search there."""
    used_clauses: bool = False
    out_of_time: bool = False

    def __post_init__(self) -> None:
        groups = [self.features, self.target_copies, self.substitutes, *self.substitutes.values()]
        groups += [*self.interactions, *((*m.given, m.child or 0) for m in self.members)]
        if not all(0 <= index < len(self.schema.columns) for group in groups for index in group):
            raise ValueError("The selection does not fit its columns.")

    @property
    def features(self) -> list[int]:
        return [member.feature for member in self.members]

    @classmethod
    def of(
        cls,
        found: _core.Boundary,
        schema: TableSchema,
        target: EncodedTarget,
        limit: Limit,
        out_of_time: bool,
    ) -> Self:
        return cls(
            schema,
            target.column,
            len(target.codes),
            target.dropped,
            tuple(map(Member.of, found.links)),
            tuple(dict.fromkeys(map(tuple, found.interactions))),
            {first: tuple(later) for first, later in found.substitutes.items()},
            tuple(found.outcome_copies),
            found.order,
            limit,
            found.used_clauses,
            out_of_time,
        )
