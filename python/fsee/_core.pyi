"""
fsee's compiled core. It is private: use the fsee package.
"""

from __future__ import annotations

import collections.abc
import typing

import numpy
import numpy.typing

__all__: list[str] = [
    "MAX_ARITY",
    "MAX_FEATURES",
    "MAX_ORDER",
    "MAX_ROWS",
    "ActionGroup",
    "Boundary",
    "Conditional",
    "Controller",
    "Coverage",
    "Finding",
    "Focus",
    "Forecast",
    "ForecastSettings",
    "Log",
    "Machine",
    "Member",
    "Meteorologists",
    "Method",
    "Model",
    "Network",
    "OverBudgetError",
    "Parent",
    "ParentSet",
    "Plan",
    "RMaxSettings",
    "Refutation",
    "RewardSum",
    "Role",
    "Samples",
    "Significance",
    "Solution",
    "Stance",
    "SupersetSettings",
    "Table",
    "Target",
    "Watch",
    "contingency",
    "count_matches",
    "evaluate_clauses",
    "find_boundary",
    "narrowed",
    "plan_optimistically",
    "predict_steps",
    "rank",
    "refocus",
    "screen",
    "search_log",
    "simd_level",
    "simd_levels",
    "solve",
    "superset_test",
    "sweep",
    "use_simd_level",
]

class OverBudgetError(MemoryError):
    pass

class Table:
    def __init__(
        self, arities: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex]
    ) -> None: ...
    def append(self, rows: numpy.typing.NDArray[numpy.uint16]) -> None: ...
    def reserve(self, rows: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    @property
    def arities(self) -> list[int]: ...
    @property
    def rows(self) -> int: ...

class Significance:
    def __init__(
        self,
        statistic: typing.SupportsFloat | typing.SupportsIndex,
        expected: typing.SupportsFloat | typing.SupportsIndex,
        log_p: typing.SupportsFloat | typing.SupportsIndex,
    ) -> None: ...
    @property
    def expected(self) -> float: ...
    @property
    def log_p(self) -> float: ...
    @property
    def statistic(self) -> float: ...

class Finding:
    @property
    def features(self) -> list[int]: ...
    @property
    def test(self) -> Significance: ...

class Parent:
    def __init__(
        self, feature: typing.SupportsInt | typing.SupportsIndex, test: Significance
    ) -> None: ...
    @property
    def feature(self) -> int: ...
    @property
    def test(self) -> Significance: ...

class SupersetSettings:
    def __init__(
        self,
        alpha: typing.SupportsFloat | typing.SupportsIndex,
        literal_rows: typing.SupportsInt | typing.SupportsIndex,
        epsilon: typing.SupportsFloat | typing.SupportsIndex,
        threads: typing.SupportsInt | typing.SupportsIndex,
    ) -> None: ...

class Meteorologists:
    def __init__(
        self,
        arities: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        outcomes: typing.SupportsInt | typing.SupportsIndex,
        k: typing.SupportsInt | typing.SupportsIndex,
        m: typing.SupportsInt | typing.SupportsIndex,
        epsilon: typing.SupportsFloat | typing.SupportsIndex,
        memory_budget: typing.SupportsFloat | typing.SupportsIndex,
    ) -> None: ...
    def candidates(self) -> list[list[int]]: ...
    def predict(
        self, state: numpy.typing.NDArray[numpy.uint16]
    ) -> numpy.typing.NDArray[numpy.float64] | None: ...
    def restore(
        self,
        counts: numpy.typing.NDArray[numpy.uint32],
        sums: numpy.typing.NDArray[numpy.float64],
        live: numpy.typing.NDArray[numpy.int32],
        error_gaps: numpy.typing.NDArray[numpy.float32],
        disputes: numpy.typing.NDArray[numpy.uint32],
    ) -> None: ...
    def state(
        self,
    ) -> tuple[
        numpy.typing.NDArray[numpy.uint32],
        numpy.typing.NDArray[numpy.float64],
        numpy.typing.NDArray[numpy.int32],
        numpy.typing.NDArray[numpy.float32],
        numpy.typing.NDArray[numpy.uint32],
    ]: ...
    def update(
        self,
        state: numpy.typing.NDArray[numpy.uint16],
        outcome: typing.SupportsInt | typing.SupportsIndex,
    ) -> None: ...

class Model:
    def __init__(
        self,
        arities: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        actions: typing.SupportsInt | typing.SupportsIndex,
    ) -> None: ...
    def add_reward(
        self,
        actions: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        scope: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        table: numpy.typing.NDArray[numpy.float64],
    ) -> None: ...
    def ancestors(self) -> list[int]: ...
    def set_dynamics(
        self,
        feature: typing.SupportsInt | typing.SupportsIndex,
        actions: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        scope: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        table: numpy.typing.NDArray[numpy.float64],
    ) -> None: ...
    def set_termination(
        self,
        actions: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        scope: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        table: numpy.typing.NDArray[numpy.float64],
    ) -> None: ...

class Solution:
    @property
    def features(self) -> list[int]: ...
    @property
    def gain(self) -> float: ...
    @property
    def iterations(self) -> int: ...
    @property
    def policy(self) -> numpy.typing.NDArray[numpy.uint16]: ...
    @property
    def q(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def values(self) -> numpy.typing.NDArray[numpy.float64]: ...

class Log:
    def __init__(
        self,
        arities: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        actions: typing.SupportsInt | typing.SupportsIndex,
    ) -> None: ...
    def append(
        self,
        states: numpy.typing.NDArray[numpy.uint16],
        actions: numpy.typing.NDArray[numpy.uint16],
        rewards: numpy.typing.NDArray[numpy.float64],
        next_states: numpy.typing.NDArray[numpy.uint16],
        terminated: numpy.typing.NDArray[numpy.uint16],
    ) -> None: ...
    def append_step(
        self,
        state: numpy.typing.NDArray[numpy.uint16],
        action: typing.SupportsInt | typing.SupportsIndex,
        rewards: collections.abc.Sequence[typing.SupportsFloat | typing.SupportsIndex],
        next_state: numpy.typing.NDArray[numpy.uint16],
        terminated: typing.SupportsInt | typing.SupportsIndex,
    ) -> None: ...
    def arrays(
        self,
    ) -> tuple[
        numpy.typing.NDArray[numpy.uint16],
        numpy.typing.NDArray[numpy.uint16],
        numpy.typing.NDArray[numpy.float64],
        numpy.typing.NDArray[numpy.uint16],
        numpy.typing.NDArray[numpy.uint16],
    ]: ...
    def reserve(self, steps: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    @property
    def reward_factors(self) -> int: ...
    @property
    def steps(self) -> int: ...

class Target:
    @property
    def action(self) -> int: ...
    @property
    def features(self) -> list[int]: ...
    @property
    def number(self) -> int: ...
    @property
    def values(self) -> list[int]: ...

class Coverage:
    def __init__(
        self,
        log: Log,
        features: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        size: typing.SupportsInt | typing.SupportsIndex,
        m: typing.SupportsInt | typing.SupportsIndex,
        memory_budget: typing.SupportsFloat | typing.SupportsIndex,
    ) -> None: ...
    def catch_up(self) -> bool: ...
    def first_open(self) -> Target | None: ...
    def give_up(self, target: Target) -> None: ...
    def shrink_to(
        self, features: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex]
    ) -> None: ...

class ForecastSettings:
    def __init__(
        self,
        m: typing.SupportsInt | typing.SupportsIndex,
        epsilon: typing.SupportsFloat | typing.SupportsIndex,
        reward_scale: typing.SupportsFloat | typing.SupportsIndex,
        memory_budget: typing.SupportsFloat | typing.SupportsIndex,
    ) -> None: ...

class Refutation:
    @property
    def action(self) -> int: ...
    @property
    def parents(self) -> list[int]: ...
    @property
    def superset(self) -> Finding: ...

class Forecast:
    @typing.overload
    def __init__(
        self, log: Log, k: typing.SupportsInt | typing.SupportsIndex, settings: ForecastSettings
    ) -> None: ...
    @typing.overload
    def __init__(
        self,
        log: Log,
        parents: collections.abc.Sequence[
            collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex]
        ],
        settings: ForecastSettings,
    ) -> None: ...
    def catch_up(self) -> bool: ...
    def learnable(
        self,
        output: typing.SupportsInt | typing.SupportsIndex,
        features: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
    ) -> bool: ...
    def parents(
        self,
        output: typing.SupportsInt | typing.SupportsIndex,
        features: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        alpha: typing.SupportsFloat | typing.SupportsIndex,
    ) -> list[Parent]: ...
    def refutation(
        self, output: typing.SupportsInt | typing.SupportsIndex
    ) -> Refutation | None: ...
    def superset_test(
        self,
        features: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        settings: SupersetSettings,
    ) -> None: ...

class RMaxSettings:
    def __init__(
        self,
        r_max: typing.SupportsFloat | typing.SupportsIndex,
        unknown_reward: typing.SupportsFloat | typing.SupportsIndex,
        discount: typing.SupportsFloat | typing.SupportsIndex,
        trust_refuted: bool,
        guess: bool,
        memory_budget: typing.SupportsFloat | typing.SupportsIndex,
    ) -> None: ...

class ActionGroup:
    def __init__(
        self,
        actions: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        parents: collections.abc.Sequence[Parent],
    ) -> None: ...
    @property
    def actions(self) -> list[int]: ...
    @property
    def parents(self) -> list[Parent]: ...

class Conditional:
    def __init__(
        self,
        groups: collections.abc.Sequence[ActionGroup],
        columns: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        explained: typing.SupportsFloat | typing.SupportsIndex,
        order: typing.SupportsInt | typing.SupportsIndex,
        too_large: bool,
        steps: typing.SupportsInt | typing.SupportsIndex,
        untabled: collections.abc.Sequence[Parent],
    ) -> None: ...
    @property
    def columns(self) -> list[int]: ...
    @property
    def explained(self) -> float: ...
    @property
    def groups(self) -> list[ActionGroup]: ...
    @property
    def order(self) -> int: ...
    @property
    def steps(self) -> int: ...
    @property
    def too_large(self) -> bool: ...
    @property
    def untabled(self) -> list[Parent]: ...

class RewardSum:
    def __init__(
        self,
        terms: collections.abc.Sequence[
            collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex]
        ],
        parents: collections.abc.Sequence[Parent],
        exact: bool,
    ) -> None: ...
    @property
    def exact(self) -> bool: ...
    @property
    def parents(self) -> list[Parent]: ...
    @property
    def terms(self) -> list[list[int]]: ...

class Network:
    @typing.overload
    def __init__(self) -> None: ...
    @typing.overload
    def __init__(
        self,
        reward_sum: RewardSum,
        reward_table: Conditional,
        reward_is_sum: bool,
        termination: Conditional,
        dynamics: collections.abc.Mapping[typing.SupportsInt | typing.SupportsIndex, Conditional],
    ) -> None: ...
    def reward_parents(self) -> list[Parent]: ...
    @property
    def dynamics(self) -> dict[int, Conditional]: ...
    @property
    def reward_is_sum(self) -> bool: ...
    @property
    def reward_sum(self) -> RewardSum: ...
    @property
    def reward_table(self) -> Conditional: ...
    @property
    def termination(self) -> Conditional: ...

class Focus:
    def __init__(
        self,
        network: Network,
        features: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        seeking: bool,
    ) -> None: ...
    @property
    def features(self) -> list[int]: ...
    @property
    def network(self) -> Network: ...
    @property
    def seeking(self) -> bool: ...

class Stance:
    """
    Members:

      OPTIMISTIC

      NEUTRAL

      CAUTIOUS
    """

    CAUTIOUS: typing.ClassVar[Stance]
    NEUTRAL: typing.ClassVar[Stance]
    OPTIMISTIC: typing.ClassVar[Stance]
    __members__: typing.ClassVar[dict[str, Stance]]
    @typing.overload
    def __eq__(self, other: Stance) -> bool: ...
    @typing.overload
    def __eq__(self, other: typing.Any) -> bool: ...
    def __getstate__(self) -> int: ...
    def __hash__(self) -> int: ...
    def __index__(self) -> int: ...
    def __init__(self, value: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    def __int__(self) -> int: ...
    @typing.overload
    def __ne__(self, other: Stance) -> bool: ...
    @typing.overload
    def __ne__(self, other: typing.Any) -> bool: ...
    def __repr__(self) -> str: ...
    def __setstate__(self, state: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    def __str__(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def value(self) -> int: ...

class Plan:
    @typing.overload
    def __init__(self) -> None: ...
    @typing.overload
    def __init__(
        self,
        values: collections.abc.Sequence[typing.SupportsFloat | typing.SupportsIndex],
        plain_values: collections.abc.Sequence[typing.SupportsFloat | typing.SupportsIndex],
        q: collections.abc.Sequence[typing.SupportsFloat | typing.SupportsIndex],
        unknown_value: typing.SupportsFloat | typing.SupportsIndex,
    ) -> None: ...
    @property
    def plain_values(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def q(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def unknown_value(self) -> float: ...
    @property
    def values(self) -> numpy.typing.NDArray[numpy.float64]: ...

class Controller:
    def __init__(
        self,
        log: Log,
        network: Network,
        features: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        steps: typing.SupportsInt | typing.SupportsIndex,
        cover: bool,
        discount: typing.SupportsFloat | typing.SupportsIndex,
    ) -> None: ...
    def action_values(
        self,
        state: numpy.typing.NDArray[numpy.uint16],
        stance: Stance,
        plan: Plan,
        seed: typing.SupportsInt | typing.SupportsIndex,
    ) -> list[float]: ...
    def catch_up(self) -> bool: ...
    def doubts(self, state: numpy.typing.NDArray[numpy.uint16], stance: Stance) -> list[float]: ...
    def plan(
        self, stance: Stance, before: Plan, iterations: typing.SupportsInt | typing.SupportsIndex
    ) -> Plan: ...
    @property
    def exact(self) -> bool: ...
    @property
    def operations(self) -> float: ...

class Watch:
    def __init__(self) -> None: ...
    def stop(self) -> None: ...
    @property
    def order(self) -> int: ...
    @property
    def share_done(self) -> float: ...
    @property
    def stopped(self) -> bool: ...
    @property
    def work(self) -> float: ...

class Method:
    """
    Members:

      AUTO

      SWEEP

      TSETLIN
    """

    AUTO: typing.ClassVar[Method]
    SWEEP: typing.ClassVar[Method]
    TSETLIN: typing.ClassVar[Method]
    __members__: typing.ClassVar[dict[str, Method]]
    @typing.overload
    def __eq__(self, other: Method) -> bool: ...
    @typing.overload
    def __eq__(self, other: typing.Any) -> bool: ...
    def __getstate__(self) -> int: ...
    def __hash__(self) -> int: ...
    def __index__(self) -> int: ...
    def __init__(self, value: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    def __int__(self) -> int: ...
    @typing.overload
    def __ne__(self, other: Method) -> bool: ...
    @typing.overload
    def __ne__(self, other: typing.Any) -> bool: ...
    def __repr__(self) -> str: ...
    def __setstate__(self, state: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    def __str__(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def value(self) -> int: ...

class Role:
    """
    Members:

      DIRECT

      NEIGHBOUR

      SPOUSE

      IN_CONTEXT
    """

    DIRECT: typing.ClassVar[Role]
    IN_CONTEXT: typing.ClassVar[Role]
    NEIGHBOUR: typing.ClassVar[Role]
    SPOUSE: typing.ClassVar[Role]
    __members__: typing.ClassVar[dict[str, Role]]
    @typing.overload
    def __eq__(self, other: Role) -> bool: ...
    @typing.overload
    def __eq__(self, other: typing.Any) -> bool: ...
    def __getstate__(self) -> int: ...
    def __hash__(self) -> int: ...
    def __index__(self) -> int: ...
    def __init__(self, value: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    def __int__(self) -> int: ...
    @typing.overload
    def __ne__(self, other: Role) -> bool: ...
    @typing.overload
    def __ne__(self, other: typing.Any) -> bool: ...
    def __repr__(self) -> str: ...
    def __setstate__(self, state: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    def __str__(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def value(self) -> int: ...

class Member:
    @property
    def child(self) -> int: ...
    @property
    def feature(self) -> int: ...
    @property
    def given(self) -> list[int]: ...
    @property
    def probability(self) -> float: ...
    @property
    def role(self) -> Role: ...
    @property
    def test(self) -> Significance: ...

class ParentSet:
    @property
    def exact(self) -> bool: ...
    @property
    def interactions(self) -> list[list[int]]: ...
    @property
    def order(self) -> int: ...
    @property
    def short_of_rows(self) -> bool: ...

class Boundary:
    @property
    def members(self) -> list[Member]: ...
    @property
    def outcome_copies(self) -> list[int]: ...
    @property
    def search(self) -> ParentSet: ...
    @property
    def substitutes(self) -> dict[int, list[int]]: ...
    @property
    def used_clauses(self) -> bool: ...

class Samples:
    def __init__(self, bits: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    def append(self, rows: numpy.typing.NDArray[numpy.uint8]) -> None: ...

class Machine:
    def __init__(
        self,
        bits: typing.SupportsInt | typing.SupportsIndex,
        classes: typing.SupportsInt | typing.SupportsIndex,
        clauses: typing.SupportsInt | typing.SupportsIndex,
        threshold: typing.SupportsInt | typing.SupportsIndex,
        specificity: typing.SupportsFloat | typing.SupportsIndex,
        max_literals: typing.SupportsInt | typing.SupportsIndex,
        prune_margin: typing.SupportsFloat | typing.SupportsIndex,
        prune_states: typing.SupportsInt | typing.SupportsIndex,
        seed: typing.SupportsInt | typing.SupportsIndex,
        memory_budget: typing.SupportsFloat | typing.SupportsIndex,
    ) -> None: ...
    def class_sums(
        self, samples: Samples, threads: typing.SupportsInt | typing.SupportsIndex
    ) -> numpy.typing.NDArray[numpy.int64]: ...
    def clauses(
        self,
    ) -> tuple[
        numpy.typing.NDArray[numpy.uint32],
        numpy.typing.NDArray[numpy.uint32],
        numpy.typing.NDArray[numpy.uint16],
        numpy.typing.NDArray[numpy.int32],
    ]: ...
    def restore(
        self,
        automata: numpy.typing.NDArray[numpy.uint8],
        judges: numpy.typing.NDArray[numpy.uint16],
        weights: numpy.typing.NDArray[numpy.int32],
        epochs: typing.SupportsInt | typing.SupportsIndex,
    ) -> None: ...
    def state(
        self,
    ) -> tuple[
        numpy.typing.NDArray[numpy.uint8],
        numpy.typing.NDArray[numpy.uint16],
        numpy.typing.NDArray[numpy.int32],
        int,
    ]: ...
    def train_epoch(
        self,
        samples: Samples,
        y: numpy.typing.NDArray[numpy.uint16],
        threads: typing.SupportsInt | typing.SupportsIndex,
    ) -> None: ...

def contingency(
    table: Table,
    features: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
    memory_budget: typing.SupportsFloat | typing.SupportsIndex,
) -> numpy.typing.NDArray[numpy.int64]: ...
def count_matches(
    literals: numpy.typing.NDArray[numpy.uint32],
    ends: numpy.typing.NDArray[numpy.uint32],
    samples: Samples,
    y: numpy.typing.NDArray[numpy.uint16],
    classes: typing.SupportsInt | typing.SupportsIndex,
) -> numpy.typing.NDArray[numpy.int64]: ...
def evaluate_clauses(
    include: numpy.typing.NDArray[numpy.uint8], bits: numpy.typing.NDArray[numpy.uint8]
) -> numpy.typing.NDArray[numpy.bool]: ...
def find_boundary(
    table: Table,
    y: numpy.typing.NDArray[numpy.uint16],
    classes: typing.SupportsInt | typing.SupportsIndex,
    candidates: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
    method: Method,
    alpha: typing.SupportsFloat | typing.SupportsIndex,
    max_order: typing.SupportsInt | typing.SupportsIndex,
    threads: typing.SupportsInt | typing.SupportsIndex,
    seed: typing.SupportsInt | typing.SupportsIndex,
    watch: Watch,
) -> Boundary: ...
def narrowed(log: Log, network: Network) -> tuple[Log, Network]: ...
def plan_optimistically(
    forecasts: collections.abc.Sequence[Forecast],
    features: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
    target: Target | None,
    settings: RMaxSettings,
    warm: numpy.typing.NDArray[numpy.float64],
) -> Solution: ...
def predict_steps(
    log: Log,
    network: Network,
    states: numpy.typing.NDArray[numpy.uint16],
    actions: numpy.typing.NDArray[numpy.uint16],
) -> numpy.ndarray: ...
def rank(
    table: Table,
    y: numpy.typing.NDArray[numpy.uint16],
    given: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
    screened: collections.abc.Sequence[
        collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex]
    ],
    top: typing.SupportsInt | typing.SupportsIndex,
    by_statistic: bool,
) -> list[Finding]: ...
def refocus(
    log: Log, network: Network, work: typing.SupportsFloat | typing.SupportsIndex, select: bool
) -> Focus: ...
def screen(
    table: Table,
    y: numpy.typing.NDArray[numpy.uint16],
    given: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
    order: typing.SupportsInt | typing.SupportsIndex,
    top: typing.SupportsInt | typing.SupportsIndex,
    by_statistic: bool,
    shard: typing.SupportsInt | typing.SupportsIndex,
    shards: typing.SupportsInt | typing.SupportsIndex,
) -> list[list[int]]: ...
def search_log(
    log: Log,
    network: Network,
    work: typing.SupportsFloat | typing.SupportsIndex,
    seed: typing.SupportsInt | typing.SupportsIndex,
    threads: typing.SupportsInt | typing.SupportsIndex,
) -> Network: ...
def simd_level() -> str: ...
def simd_levels() -> list[str]: ...
def solve(
    model: Model,
    discount: typing.SupportsFloat | typing.SupportsIndex,
    horizon: typing.SupportsInt | typing.SupportsIndex,
    tolerance: typing.SupportsFloat | typing.SupportsIndex,
    memory_budget: typing.SupportsFloat | typing.SupportsIndex,
) -> Solution: ...
def superset_test(
    table: Table,
    y: numpy.typing.NDArray[numpy.uint16],
    k: typing.SupportsInt | typing.SupportsIndex,
    settings: SupersetSettings,
) -> list[Finding | None]: ...
def sweep(
    table: Table,
    y: numpy.typing.NDArray[numpy.uint16],
    given: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
    order: typing.SupportsInt | typing.SupportsIndex,
    top: typing.SupportsInt | typing.SupportsIndex,
    by_statistic: bool,
    threads: typing.SupportsInt | typing.SupportsIndex,
) -> list[Finding]: ...
def use_simd_level(name: str) -> None: ...

MAX_ARITY: int = 65535
MAX_FEATURES: int = 1000000
MAX_ORDER: int = 16
MAX_ROWS: int = 100000000
