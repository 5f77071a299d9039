"""From a user's table to its `Selection`."""

from dataclasses import dataclass
from typing import Any

from fsee import _core
from fsee._boundary.selection import Selection
from fsee._boundary.watching import watched
from fsee._data.codes import table_of
from fsee._data.sources import open_table
from fsee._data.table import TableSchema, encode_target


@dataclass(frozen=True)
class Search:
    """Checked settings. A `max_order` of 0 leaves the order to the work budget."""

    method: str
    alpha: float
    max_order: int
    time_budget: float | None
    bins: int
    threads: int
    seed: int
    verbose: bool

    def run(self, X: Any, y: Any) -> Selection:
        with watched(self.time_budget, self.threads, self.verbose) as watch:
            source = open_table(X)
            target = encode_target(y, source.rows, self.bins)
            schema = TableSchema.fit(source, self.bins)
            codes = schema.encode(source)
            candidates = [
                index
                for index, column in enumerate(schema.columns)
                if not (column.constant or column.identifier or target.column.constant)
            ]
            found = _core.find_boundary(
                table_of(codes[target.present] if target.dropped else codes),
                target.codes,
                target.column.arity,
                candidates,
                self.method,
                self.alpha,
                self.max_order,
                self.threads,
                self.seed,
                watch,
            )
        return Selection.of(found, schema, target, found.limit, found.out_of_time)
