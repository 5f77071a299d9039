"""Public wrappers of the C++ kernels, for arrays of integer codes. Features are column indices."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fsee import _core
from fsee._atomic import FilePath
from fsee._encode.codes import Codes, as_codes, checked, require_entries, table_of
from fsee._jobs.sweeps import Sweep, count_subsets
from fsee._saved import saved_as
from fsee._settings import MEMORY_BUDGET, between, one_of, threads, whole

MAX_LISTED = 10**6


@saved_as("SweepResult")
@dataclass(frozen=True, eq=False)
class SweepResult:
    """The top feature subsets, best first, each with its G statistic and calibrated log p-value."""

    subsets: NDArray[np.int64]
    statistics: NDArray[np.float64]
    log_p: NDArray[np.float64]
    n_subsets: int


@saved_as("SupersetResult")
@dataclass(frozen=True)
class SupersetResult:
    """The candidate parent sets that survived, and for each refuted set a superset refuting it."""

    surviving: list[tuple[int, ...]]
    refuted: dict[tuple[int, ...], tuple[int, ...]]


def simd_level() -> str:
    """The instruction set in use: "avx512", "avx2", "neon" or "portable"; see `FSEE_SIMD`."""
    return _core.simd_level()


def contingency(X: ArrayLike, features: Iterable[int]) -> NDArray[np.int64]:
    """The contingency table of the columns `features` of `X`, with one axis for each column."""
    codes = checked("X", X, 2)
    table = table_of(codes[:, _columns("features", features, codes.shape[1])])
    arities = table.arities
    return _core.contingency(table, range(len(arities)), MEMORY_BUDGET).reshape(arities)


def sweep(
    X: ArrayLike,
    y: ArrayLike,
    order: int,
    *,
    top: int = 10,
    given: Iterable[int] = (),
    n_jobs: int | None = 1,
    rank_by: Literal["significance", "statistic"] = "significance",
    shards: int | None = None,
    cluster: str | None = None,
    cache: FilePath | None = None,
) -> SweepResult:
    """Scores the joint value of every subset of `order` features against `y`.

    The statistic is G, summed over the values of the features in `given`, which are left out of
    the subsets. `log_p` is calibrated for sparse tables, and not corrected for the search.

    With `shards`, `cluster` or `cache`, the search is split into jobs (by default 64 or more).
    They go to `n_jobs` local processes or to the Dask scheduler at `cluster`, and the folder
    `cache` keeps each finished one, which a later call then skips.
    """
    codes, outcome = _codes_and_outcome(X, y)
    fixed = _columns("given", given, codes.shape[1])
    free = codes.shape[1] - len(fixed)
    order = whole("order", order, 1, min(free, _core.MAX_ORDER))
    n_subsets = count_subsets(free, order)
    by = one_of("rank_by", rank_by, "significance", "statistic")
    features = sorted(set(range(codes.shape[1])).difference(fixed))
    settings = outcome, fixed, features, order, whole("top", top, 1, MAX_LISTED), by
    if shards is None and cluster is None and cache is None:
        search = Sweep(partial(table_of, codes), *settings, threads=threads(n_jobs))
        screened = search.whole()
    else:
        shards = None if shards is None else whole("shards", shards)
        compact = np.ascontiguousarray(codes, np.min_scalar_type(int(codes.max())))
        search = Sweep(partial(table_of, compact), *settings)
        screened = search.in_shards(shards, n_jobs=n_jobs, cluster=cluster, cache=cache)
    return SweepResult(*search.ranked(screened), n_subsets)


def superset_test(
    X: ArrayLike,
    y: ArrayLike,
    k: int,
    *,
    alpha: float = 0.01,
    n_jobs: int | None = 1,
    m: int | None = None,
    epsilon: float = 0.1,
) -> SupersetResult:
    """Tests every set of `k` features as the parents of `y`, against its supersets of size 2k.

    A set that holds the true parents is refuted with probability at most `alpha`. With `m`, Guo and
    Brunskill's rule replaces the G test: a superset refutes a set if one of its cells has `m` rows
    and a predicted distribution more than `epsilon` from the set's.
    """
    codes, outcome = _codes_and_outcome(X, y)
    features = codes.shape[1]
    k = whole("k", k, 1, min(features, _core.MAX_ORDER))
    if math.comb(features, k) > MAX_LISTED:
        raise ValueError(
            f"{math.comb(features, k):,} parent sets is past the limit of {MAX_LISTED:,}."
        )
    settings = _core.SupersetSettings(
        between("alpha", alpha, 0, 1),
        0 if m is None else whole("m", m),
        between("epsilon", epsilon, 0, 1),
        threads(n_jobs),
    )
    return SupersetResult(*_core.superset_test(table_of(codes), outcome, k, settings))


def evaluate_clauses(include: ArrayLike, X: ArrayLike) -> NDArray[np.bool_]:
    """Whether each clause holds on each row of the boolean `X`; an empty clause does.

    `include` has a row for each clause, and a column for each feature and then each negation.
    """
    mask, bits = checked("include", include, 2, values=2), checked("X", X, 2, values=2)
    return _core.evaluate_clauses(
        np.ascontiguousarray(mask, np.uint8), np.ascontiguousarray(bits, np.uint8)
    )


@saved_as("Meteorologists")
class Meteorologists:
    """Adaptive k-Meteorologists: learns an outcome that depends on `k` unknown features.

    Each set of `k` features is an expert, which predicts once it has `m` samples of the current
    values. An expert with more squared error than a rival after `m` disagreements is dropped.
    """

    def __init__(
        self, arities: Iterable[int], n_outcomes: int, k: int = 2, m: int = 20, epsilon: float = 0.1
    ) -> None:
        sizes = [whole("an arity", arity, 1, _core.MAX_ARITY) for arity in arities]
        self._settings: dict[str, Any] = {
            "arities": sizes,
            "n_outcomes": whole("n_outcomes", n_outcomes, 1, _core.MAX_ARITY),
            "k": whole("k", k, 0, len(sizes)),
            "m": whole("m", m),
            "epsilon": between("epsilon", epsilon, 0),
        }
        self._learner = _core.Meteorologists(sizes, n_outcomes, k, m, epsilon, MEMORY_BUDGET)

    def update(self, x: ArrayLike, outcome: int) -> None:
        """Learns from one sample."""
        code = checked("outcome", outcome, 0, self._settings["n_outcomes"])
        self._learner.update(as_codes(checked("x", x, 1)), int(code))

    def predict(self, x: ArrayLike) -> NDArray[np.float64] | None:
        """The outcome's distribution if all experts predict and agree within epsilon, else None."""
        midpoint = self._learner.predict(as_codes(checked("x", x, 1)))
        return None if midpoint is None else midpoint / midpoint.sum()

    @property
    def candidates(self) -> list[tuple[int, ...]]:
        """The parent sets whose experts have not been dropped."""
        return [tuple(parents) for parents in self._learner.candidates()]

    def _record(self) -> dict[str, Any]:
        names = "counts", "sums", "live", "error_gaps", "disputes", "forecasts"
        return {"settings": self._settings, **dict(zip(names, self._learner.state(), strict=True))}

    @classmethod
    def _from_record(
        cls,
        settings: dict[str, Any],
        counts: NDArray[np.uint32],
        sums: NDArray[np.float64],
        live: NDArray[np.int32],
        error_gaps: NDArray[np.float32],
        disputes: NDArray[np.uint32],
        forecasts: NDArray[np.float64],
    ) -> Self:
        restored = cls(**settings)
        restored._learner.restore(counts, sums, live, error_gaps, disputes, forecasts)
        return restored


def _columns(name: str, given: Iterable[int], count: int) -> list[int]:
    columns = [whole(f"each of {name}", column, 0, count - 1) for column in given]
    if len(set(columns)) < len(columns):
        raise ValueError(f"{name} names a column twice: {columns}.")
    return columns


def _codes_and_outcome(X: ArrayLike, y: ArrayLike) -> tuple[NDArray[np.integer], Codes]:
    codes, outcome = checked("X", X, 2), checked("y", y, 1)
    if len(codes) != len(outcome):
        raise ValueError(f"X has {len(codes):,} rows, but y has {len(outcome):,}.")
    require_entries(codes)
    return codes, as_codes(outcome)
