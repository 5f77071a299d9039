"""
fsee's compiled core. It is private: use the fsee package.
"""

from __future__ import annotations

import collections.abc
import typing

import numpy
import numpy.typing

__all__: list[str] = [
    "ACTION_LAGS",
    "CHECKPOINT_VERSION",
    "LOSS_A_NAT",
    "MAX_ARITY",
    "MAX_FEATURES",
    "MAX_GRID_ACTIONS",
    "MAX_LINE_BYTES",
    "MAX_ORDER",
    "MAX_ROWS",
    "MOST_HELD_OUT_ROWS",
    "MOST_INDICATORS",
    "MOST_REPLAYED",
    "ActionGroup",
    "AgentLog",
    "Amounts",
    "AutoFsee",
    "BoundaryProblem",
    "Branch",
    "ColumnKind",
    "Conditional",
    "ConstantAction",
    "Coverage",
    "Drift",
    "Examples",
    "ExplorationTarget",
    "FactoredMdp",
    "FeatureMap",
    "Fence",
    "FittedPolicy",
    "FoundState",
    "FuzzyClauses",
    "FuzzyMachine",
    "FuzzySettings",
    "Graph",
    "Imbalance",
    "Kinship",
    "LastingCause",
    "Leaf",
    "Linear",
    "Link",
    "Log",
    "LogPolicy",
    "Logger",
    "LoggerFit",
    "Machine",
    "Masks",
    "MdpRules",
    "Menu",
    "Meteorologists",
    "Network",
    "NullModel",
    "Observations",
    "Observed",
    "OffPolicyEvaluation",
    "OverBudgetError",
    "Planes",
    "PolicySketch",
    "PropensityParents",
    "QTable",
    "RMaxLearner",
    "Refutation",
    "Relation",
    "RewardSum",
    "RuleParents",
    "Samples",
    "Scorecard",
    "Situation",
    "Solution",
    "Sorting",
    "Spline",
    "Split",
    "Splitter",
    "Structure",
    "Study",
    "SupersetSettings",
    "Table",
    "Target",
    "TermSearch",
    "TextColumns",
    "Trajectories",
    "Validation",
    "Verdict",
    "Watch",
    "WeightedClauses",
    "action_sways_next",
    "any_predicts",
    "are_cells",
    "bin_codes",
    "bin_each",
    "bits_to_read",
    "calibration_folds",
    "choose_bits",
    "column_of",
    "contingency",
    "cuts_end_task",
    "default_settings",
    "evaluate_clauses",
    "features_after_the_action",
    "find_lasting_cause",
    "find_relation",
    "first_copies",
    "fits_clearly_better",
    "genotype_counts",
    "genotype_table",
    "imbalance_of",
    "interaction_clauses",
    "least_log_p",
    "levels_of",
    "likely_leaks",
    "link_rows",
    "log_chi_squared_tail",
    "narrowed",
    "numbering_of_action",
    "numbering_of_feature",
    "parents_of_propensities",
    "pick_rules",
    "plans_exactly",
    "quantile_cuts",
    "rank",
    "refit",
    "refuting_lags",
    "remove_episode_effects",
    "score_on",
    "screen",
    "search_log",
    "significant_bits",
    "simd_level",
    "simd_levels",
    "simplest_good_enough",
    "solve",
    "summarise",
    "superset_test",
    "sweep_tasks",
    "sweep_work",
    "tail_fences",
    "target_copies",
    "trending_features",
    "use_simd_level",
    "validate",
    "value_sets",
    "with_priors",
    "worth_its_lines",
    "worth_refitting",
]

class OverBudgetError(MemoryError):
    pass

class Splitter:
    def __init__(
        self,
        text: numpy.typing.NDArray[numpy.uint8],
        separator: str,
        lines: typing.SupportsInt | typing.SupportsIndex,
    ) -> None: ...
    def next(self) -> bool: ...
    @property
    def cells(self) -> list[str]: ...
    @property
    def lines(self) -> int: ...
    @property
    def lines_above(self) -> int: ...
    @property
    def position(self) -> int: ...

class ColumnKind:
    """
    Members:

      SKIPPED

      NUMBERS

      TEXT
    """

    NUMBERS: typing.ClassVar[ColumnKind]
    SKIPPED: typing.ClassVar[ColumnKind]
    TEXT: typing.ClassVar[ColumnKind]
    __members__: typing.ClassVar[dict[str, ColumnKind]]
    @typing.overload
    def __eq__(self, other: ColumnKind) -> bool: ...
    @typing.overload
    def __eq__(self, other: typing.Any) -> bool: ...
    def __getstate__(self) -> int: ...
    def __hash__(self) -> int: ...
    def __index__(self) -> int: ...
    def __init__(self, value: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    def __int__(self) -> int: ...
    @typing.overload
    def __ne__(self, other: ColumnKind) -> bool: ...
    @typing.overload
    def __ne__(self, other: typing.Any) -> bool: ...
    def __repr__(self) -> str: ...
    def __setstate__(self, state: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    def __str__(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def value(self) -> int: ...

class TextColumns:
    def __init__(
        self,
        text: numpy.typing.NDArray[numpy.uint8],
        separator: str,
        header: collections.abc.Sequence[str],
        decimal: str,
        missing: collections.abc.Sequence[str],
        lines_above: typing.SupportsInt | typing.SupportsIndex,
        kinds: collections.abc.Sequence[ColumnKind],
        rows: typing.SupportsInt | typing.SupportsIndex,
    ) -> None: ...
    def not_numbers(self) -> list[int]: ...
    def read(self, bytes: typing.SupportsInt | typing.SupportsIndex) -> int: ...
    def take_numbers(
        self, index: typing.SupportsInt | typing.SupportsIndex
    ) -> tuple[numpy.ndarray, bool]: ...
    def take_texts(
        self, index: typing.SupportsInt | typing.SupportsIndex
    ) -> tuple[list[str], numpy.ndarray]: ...
    @property
    def rows(self) -> int: ...

class Table:
    def __init__(
        self, arities: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex]
    ) -> None: ...
    def append(self, rows: numpy.typing.NDArray[numpy.uint16]) -> None: ...
    def keep_levels(
        self,
        feature: typing.SupportsInt | typing.SupportsIndex,
        levels: collections.abc.Sequence[typing.SupportsFloat | typing.SupportsIndex],
    ) -> None: ...
    def keep_values(
        self,
        feature: typing.SupportsInt | typing.SupportsIndex,
        values: numpy.typing.NDArray[numpy.float64],
    ) -> None: ...
    def reserve(self, rows: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    def values(
        self, feature: typing.SupportsInt | typing.SupportsIndex
    ) -> numpy.typing.NDArray[numpy.float64] | None: ...
    @property
    def arities(self) -> list[int]: ...
    @property
    def rows(self) -> int: ...

class Masks:
    def arrays(
        self,
    ) -> tuple[numpy.typing.NDArray[numpy.uint8], numpy.typing.NDArray[numpy.int32]]: ...
    def restore(
        self, patterns: numpy.typing.NDArray[numpy.uint8], places: numpy.typing.NDArray[numpy.int32]
    ) -> None: ...
    def set(
        self,
        step: typing.SupportsInt | typing.SupportsIndex,
        mask: numpy.typing.NDArray[numpy.uint8],
    ) -> None: ...

class Log:
    @staticmethod
    def with_parts(
        arities: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        parts: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
    ) -> Log: ...
    def __init__(
        self,
        arities: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        actions: typing.SupportsInt | typing.SupportsIndex,
    ) -> None: ...
    def append(
        self,
        states: typing.Annotated[numpy.typing.ArrayLike, numpy.uint16],
        actions: numpy.typing.NDArray[numpy.uint16],
        rewards: numpy.typing.NDArray[numpy.float64],
        next_states: typing.Annotated[numpy.typing.ArrayLike, numpy.uint16],
        terminated: numpy.typing.NDArray[numpy.uint16],
    ) -> None: ...
    def append_step(
        self,
        state: typing.Annotated[numpy.typing.ArrayLike, numpy.uint16],
        action: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        rewards: collections.abc.Sequence[typing.SupportsFloat | typing.SupportsIndex],
        next_state: typing.Annotated[numpy.typing.ArrayLike, numpy.uint16],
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
    def has_parts(self) -> bool: ...
    @property
    def masks(self) -> Masks: ...
    @property
    def reward_factors(self) -> int: ...
    @property
    def steps(self) -> int: ...

class Trajectories:
    def __init__(
        self,
        following: numpy.typing.NDArray[numpy.int64],
        actions: numpy.typing.NDArray[numpy.uint16],
        endings: numpy.typing.NDArray[numpy.uint16],
        rewards: numpy.typing.NDArray[numpy.float64],
        propensities: numpy.typing.NDArray[numpy.float64],
        choices: typing.SupportsInt | typing.SupportsIndex,
        places: numpy.typing.NDArray[numpy.int64],
        times: numpy.typing.NDArray[numpy.float64],
        most_steps: typing.SupportsInt | typing.SupportsIndex,
        seed: typing.SupportsInt | typing.SupportsIndex,
    ) -> None: ...
    @property
    def dated(self) -> bool: ...
    @property
    def early_cuts(self) -> numpy.typing.NDArray[numpy.int64]: ...
    @property
    def episodes(self) -> int: ...
    @property
    def horizon(self) -> int: ...
    @property
    def last_pays_apart(self) -> bool: ...
    @property
    def logged_episodes(self) -> int: ...
    @property
    def logged_return(self) -> float: ...
    @property
    def longest(self) -> int: ...
    @property
    def ordered(self) -> bool: ...
    @property
    def piece(self) -> int: ...
    @property
    def source(self) -> numpy.typing.NDArray[numpy.int64]: ...
    @property
    def steps(self) -> int: ...
    @property
    def time(self) -> numpy.typing.NDArray[numpy.uint32]: ...

class Observed:
    def __init__(self, values: numpy.typing.NDArray[numpy.float64], labels: bool) -> None: ...
    @property
    def values(self) -> numpy.typing.NDArray[numpy.float64]: ...

class Observations:
    def __init__(
        self,
        trajectories: Trajectories,
        features: typing.SupportsInt | typing.SupportsIndex,
        action_parts: collections.abc.Sequence[Observed],
    ) -> None: ...
    def add(self, feature: typing.SupportsInt | typing.SupportsIndex, column: Observed) -> None: ...
    def read(self, input: typing.SupportsInt | typing.SupportsIndex) -> Observed: ...
    @property
    def action_parts(self) -> list[Observed]: ...
    @property
    def trajectories(self) -> Trajectories: ...

class Link:
    def __init__(
        self,
        feature: typing.SupportsInt | typing.SupportsIndex,
        test: str,
        statistic: typing.SupportsFloat | typing.SupportsIndex,
        log_p: typing.SupportsFloat | typing.SupportsIndex,
        given: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex] = [],
        probability: typing.SupportsFloat | typing.SupportsIndex = 1.0,
        child: typing.SupportsInt | typing.SupportsIndex | None = None,
    ) -> None: ...
    @property
    def child(self) -> int | None: ...
    @property
    def feature(self) -> int: ...
    @property
    def features(self) -> list[int]: ...
    @property
    def given(self) -> list[int]: ...
    @property
    def log_p(self) -> float: ...
    @property
    def probability(self) -> float: ...
    @property
    def statistic(self) -> float: ...
    @property
    def test(self) -> str: ...

class Watch:
    def __init__(self, seconds: typing.SupportsFloat | typing.SupportsIndex | None) -> None: ...
    def stop(self) -> None: ...
    @property
    def order(self) -> int: ...
    @property
    def share_done(self) -> float: ...
    @property
    def stopped(self) -> bool: ...
    @property
    def work(self) -> float: ...

class Planes:
    def __init__(
        self,
        table: Table,
        features: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        threads: typing.SupportsInt | typing.SupportsIndex,
    ) -> None: ...

class FactoredMdp:
    def step(
        self,
        state: numpy.typing.NDArray[numpy.uint16],
        action: typing.SupportsInt | typing.SupportsIndex,
        draws: numpy.typing.NDArray[numpy.float64],
    ) -> tuple[numpy.typing.NDArray[numpy.uint16], numpy.typing.NDArray[numpy.float64], float]: ...
    @property
    def ends(self) -> bool: ...

class MdpRules:
    def __init__(
        self,
        arities: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        actions: typing.SupportsInt | typing.SupportsIndex,
        dynamics: list[list[tuple[list[int], numpy.typing.NDArray[numpy.float64], list[int]]]] = [],
        rewards: list[tuple[list[int], numpy.typing.NDArray[numpy.float64], list[int]]] = [],
        termination: list[tuple[list[int], numpy.typing.NDArray[numpy.float64], list[int]]] = [],
    ) -> None: ...
    def add_reward(
        self, rule: tuple[list[int], numpy.typing.NDArray[numpy.float64], list[int]]
    ) -> None: ...
    def first_missing(self) -> tuple[int, int] | None: ...
    def model(self) -> FactoredMdp: ...
    def set_dynamics(
        self,
        feature: typing.SupportsInt | typing.SupportsIndex,
        rule: tuple[list[int], numpy.typing.NDArray[numpy.float64], list[int]],
    ) -> None: ...
    def set_termination(
        self, rule: tuple[list[int], numpy.typing.NDArray[numpy.float64], list[int]]
    ) -> None: ...
    def tables(
        self,
    ) -> tuple[
        list[list[tuple[list[int], numpy.typing.NDArray[numpy.float64], list[int]]]],
        list[tuple[list[int], numpy.typing.NDArray[numpy.float64], list[int]]],
        list[tuple[list[int], numpy.typing.NDArray[numpy.float64], list[int]]],
    ]: ...

class Graph:
    @typing.overload
    def __init__(
        self, features: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex]
    ) -> None: ...
    @typing.overload
    def __init__(
        self,
        reward: collections.abc.Sequence[Link],
        termination: collections.abc.Sequence[Link],
        dynamics: collections.abc.Mapping[
            typing.SupportsInt | typing.SupportsIndex, collections.abc.Sequence[Link]
        ],
    ) -> None: ...
    @property
    def dynamics(self) -> dict[int, list[Link]]: ...
    @property
    def masks(self) -> list[Link]: ...
    @property
    def reward(self) -> list[Link]: ...
    @property
    def termination(self) -> list[Link]: ...

class ActionGroup:
    def __init__(
        self,
        actions: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        parents: collections.abc.Sequence[Link],
    ) -> None: ...
    @property
    def actions(self) -> list[int]: ...
    @property
    def parents(self) -> list[Link]: ...

class Conditional:
    def __init__(
        self,
        groups: collections.abc.Sequence[ActionGroup],
        untabled: collections.abc.Sequence[Link],
        terms: collections.abc.Sequence[
            collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex]
        ],
    ) -> None: ...
    @property
    def explained(self) -> float: ...
    @property
    def groups(self) -> list[ActionGroup]: ...
    @property
    def order(self) -> int: ...
    @property
    def terms(self) -> list[list[int]]: ...
    @property
    def too_large(self) -> bool: ...
    @property
    def untabled(self) -> list[Link]: ...

class RewardSum:
    def __init__(
        self,
        terms: collections.abc.Sequence[
            collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex]
        ],
        parents: collections.abc.Sequence[Link],
        exact: bool,
    ) -> None: ...
    @property
    def exact(self) -> bool: ...
    @property
    def parents(self) -> list[Link]: ...
    @property
    def terms(self) -> list[list[int]]: ...

class Network:
    @typing.overload
    def __init__(self) -> None: ...
    @typing.overload
    def __init__(
        self,
        reward: RewardSum,
        termination: Conditional,
        dynamics: collections.abc.Mapping[typing.SupportsInt | typing.SupportsIndex, Conditional],
    ) -> None: ...
    @typing.overload
    def __init__(
        self,
        reward: Conditional,
        termination: Conditional,
        dynamics: collections.abc.Mapping[typing.SupportsInt | typing.SupportsIndex, Conditional],
    ) -> None: ...
    def graph(
        self, also: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex] = []
    ) -> Graph: ...
    def reward_parents(self) -> list[Link]: ...
    def scratch(self) -> typing.Any: ...
    @property
    def dynamics(self) -> dict[int, Conditional]: ...
    @property
    def reward(self) -> RewardSum | Conditional: ...
    @property
    def termination(self) -> Conditional: ...

class Target:
    def __init__(
        self,
        y: numpy.typing.NDArray[numpy.uint16],
        classes: typing.SupportsInt | typing.SupportsIndex,
        values: numpy.typing.NDArray[numpy.float64],
        real: bool,
    ) -> None: ...

class Kinship:
    @property
    def chains(self) -> int: ...
    @property
    def clock(self) -> int: ...
    @property
    def columns(self) -> list[int]: ...
    @property
    def kind(self) -> str: ...

class Relation:
    def __init__(self) -> None: ...
    def taken(
        self,
        origins: typing.Annotated[numpy.typing.ArrayLike, numpy.uint32],
        rows: typing.SupportsInt | typing.SupportsIndex,
    ) -> Relation: ...
    @property
    def blocks(self) -> numpy.typing.NDArray[numpy.uint32]: ...
    @property
    def in_order(self) -> bool: ...
    @property
    def kinships(self) -> list[Kinship]: ...

class Study:
    def __init__(
        self,
        table: Table,
        missing: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        given: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
    ) -> None: ...
    def departures(
        self,
        rows: typing.Annotated[numpy.typing.ArrayLike, numpy.uint32],
        scores: typing.Annotated[numpy.typing.ArrayLike, numpy.float64],
        sets: typing.Annotated[numpy.typing.ArrayLike, numpy.int64],
    ) -> numpy.typing.NDArray[numpy.float64]: ...
    def round_scores(
        self,
        rows: typing.Annotated[numpy.typing.ArrayLike, numpy.uint32],
        scores: typing.Annotated[numpy.typing.ArrayLike, numpy.float64],
    ) -> numpy.typing.NDArray[numpy.uint16]: ...
    def screen(
        self,
        rows: typing.Annotated[numpy.typing.ArrayLike, numpy.uint32],
        scores: typing.Annotated[numpy.typing.ArrayLike, numpy.float64],
        features: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        planes: Planes,
        order: typing.SupportsInt | typing.SupportsIndex,
        top: typing.SupportsInt | typing.SupportsIndex,
        bar: typing.SupportsFloat | typing.SupportsIndex,
        inflation: typing.SupportsFloat | typing.SupportsIndex,
        shard: typing.SupportsInt | typing.SupportsIndex,
        shards: typing.SupportsInt | typing.SupportsIndex,
        threads: typing.SupportsInt | typing.SupportsIndex,
        watch: Watch,
    ) -> numpy.typing.NDArray[numpy.int64]: ...
    def standardise(
        self, snps: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex], thins: bool
    ) -> numpy.typing.NDArray[numpy.float32]: ...

class NullModel:
    def __init__(
        self,
        study: Study,
        target: Target,
        relation: Relation,
        columns: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        others: collections.abc.Sequence[typing.Annotated[numpy.typing.ArrayLike, numpy.float64]],
        bins: typing.SupportsInt | typing.SupportsIndex,
        threads: typing.SupportsInt | typing.SupportsIndex,
    ) -> None: ...
    def bases(
        self, set: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex]
    ) -> list[numpy.typing.NDArray[numpy.float64]]:
        """
        The basis functions of a set's parts, and then those of each of its shapes.
        """
    def basis(self) -> numpy.typing.NDArray[numpy.float64]: ...
    def change(
        self,
        added: collections.abc.Sequence[
            collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex]
        ],
        removed: collections.abc.Sequence[
            collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex]
        ],
    ) -> None: ...
    def correlations(
        self,
        others: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        some: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
    ) -> numpy.typing.NDArray[numpy.float64]: ...
    def effect(
        self, set: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex]
    ) -> tuple[float, float] | None: ...
    def score_tests(
        self, sets: typing.Annotated[numpy.typing.ArrayLike, numpy.int64]
    ) -> numpy.typing.NDArray[numpy.float64]: ...
    def scores(
        self,
    ) -> list[tuple[numpy.typing.NDArray[numpy.uint32], numpy.typing.NDArray[numpy.float64]]]: ...
    def test(
        self,
        set: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        bar: typing.SupportsFloat | typing.SupportsIndex,
    ) -> tuple[float, float, float] | None: ...
    @property
    def unexplained(self) -> float: ...

class BoundaryProblem:
    def __init__(
        self,
        table: Table,
        target: Target,
        relation: Relation,
        watch: Watch,
        candidates: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        method: str,
        alpha: typing.SupportsFloat | typing.SupportsIndex,
        max_order: typing.SupportsInt | typing.SupportsIndex,
        size: typing.SupportsInt | typing.SupportsIndex,
        threads: typing.SupportsInt | typing.SupportsIndex,
        seed: typing.SupportsInt | typing.SupportsIndex,
    ) -> None: ...
    def cross_validate(
        self, scale: str, asked: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex]
    ) -> dict: ...
    def select(
        self, numbers: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex]
    ) -> dict: ...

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
    def values(self) -> numpy.typing.NDArray[numpy.float64]: ...

class QTable:
    def __init__(
        self,
        log: Log,
        learning_rate: typing.SupportsFloat | typing.SupportsIndex,
        discount: typing.SupportsFloat | typing.SupportsIndex,
    ) -> None: ...
    def action_values(self, state: numpy.typing.NDArray[numpy.uint16]) -> list[float]: ...
    def catch_up(self) -> None: ...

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
        forecasts: numpy.typing.NDArray[numpy.float64],
    ) -> None: ...
    def state(
        self,
    ) -> tuple[
        numpy.typing.NDArray[numpy.uint32],
        numpy.typing.NDArray[numpy.float64],
        numpy.typing.NDArray[numpy.int32],
        numpy.typing.NDArray[numpy.float32],
        numpy.typing.NDArray[numpy.uint32],
        numpy.typing.NDArray[numpy.float64],
    ]: ...
    def update(
        self,
        state: numpy.typing.NDArray[numpy.uint16],
        outcome: typing.SupportsInt | typing.SupportsIndex,
    ) -> None: ...

class ExplorationTarget:
    @property
    def action(self) -> int: ...
    @property
    def features(self) -> list[int]: ...
    @property
    def values(self) -> list[int]: ...

class Coverage:
    def __init__(
        self,
        log: Log,
        features: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        size: typing.SupportsInt | typing.SupportsIndex,
        m: typing.SupportsInt | typing.SupportsIndex,
    ) -> None: ...
    def catch_up(self) -> bool: ...
    def first_open(self) -> ExplorationTarget | None: ...
    def give_up(self, target: ExplorationTarget) -> None: ...
    def shrink_to(
        self, features: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex]
    ) -> None: ...

class Refutation:
    @property
    def parents(self) -> list[int]: ...
    @property
    def superset(self) -> Link: ...

class RMaxLearner:
    def __init__(
        self,
        log: Log,
        m: typing.SupportsInt | typing.SupportsIndex,
        epsilon: typing.SupportsFloat | typing.SupportsIndex,
        r_max: typing.SupportsFloat | typing.SupportsIndex,
        discount: typing.SupportsFloat | typing.SupportsIndex,
        alpha: typing.SupportsFloat | typing.SupportsIndex,
    ) -> None: ...
    def action_values(
        self, state: numpy.typing.NDArray[numpy.uint16], explore: bool, trust_refuted: bool
    ) -> list[float]: ...
    def add_dbn(self, k: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    def aim(
        self,
        features: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        target: ExplorationTarget | None,
    ) -> None: ...
    def catch_up(self) -> None: ...
    def checkpoint(
        self,
    ) -> dict[
        str, dict[bool, tuple[list[int], int, list[int], numpy.typing.NDArray[numpy.float64]]]
    ]: ...
    def findings(self) -> dict: ...
    def graph(
        self,
        within: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        also: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
    ) -> Graph: ...
    def partial_plan(self) -> list[int] | None: ...
    def refutation(
        self, feature: typing.SupportsInt | typing.SupportsIndex
    ) -> Refutation | None: ...
    def restore(
        self,
        refusal: str,
        checkpoint: dict[
            str, dict[bool, tuple[list[int], int, list[int], numpy.typing.NDArray[numpy.float64]]]
        ]
        | None,
    ) -> None: ...
    def superset_test(
        self,
        features: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        settings: SupersetSettings,
    ) -> None: ...
    def survivors(
        self,
        features: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        explored: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
    ) -> list[int]: ...
    def use_all_sets(self, k: typing.SupportsInt | typing.SupportsIndex) -> bool: ...
    def use_parents(
        self,
        parents: collections.abc.Sequence[
            collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex]
        ],
    ) -> bool: ...
    def use_shown_parents(self) -> bool: ...
    def worth_exploring(self) -> list[int]: ...
    @property
    def dbns(self) -> int: ...
    @property
    def outputs(self) -> int: ...
    @property
    def refusal(self) -> str: ...

class AgentLog:
    def __init__(
        self,
        features: typing.SupportsInt | typing.SupportsIndex,
        parts: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
    ) -> None: ...
    def append(
        self,
        states: typing.Annotated[numpy.typing.ArrayLike, numpy.float64],
        actions: numpy.typing.NDArray[numpy.uint16],
        rewards: numpy.typing.NDArray[numpy.float64],
        next_states: typing.Annotated[numpy.typing.ArrayLike, numpy.float64],
        terminated: numpy.typing.NDArray[numpy.uint16],
    ) -> None: ...
    def append_step(
        self,
        state: typing.Annotated[numpy.typing.ArrayLike, numpy.float64],
        action: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        rewards: collections.abc.Sequence[typing.SupportsFloat | typing.SupportsIndex],
        next_state: typing.Annotated[numpy.typing.ArrayLike, numpy.float64],
        terminated: typing.SupportsInt | typing.SupportsIndex,
    ) -> None: ...
    def arrays(
        self,
    ) -> tuple[
        numpy.typing.NDArray[numpy.float64],
        numpy.typing.NDArray[numpy.uint16],
        numpy.typing.NDArray[numpy.float64],
        numpy.typing.NDArray[numpy.float64],
        numpy.typing.NDArray[numpy.uint16],
    ]: ...
    def earlier_actions(self) -> numpy.typing.NDArray[numpy.uint16]: ...
    def restore_earlier(self, earlier: numpy.typing.NDArray[numpy.uint16]) -> None: ...
    def set_earlier(
        self,
        step: typing.SupportsInt | typing.SupportsIndex,
        earlier: typing.Annotated[
            collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex], "FixedSize(3)"
        ],
    ) -> None: ...
    @property
    def masks(self) -> Masks: ...
    @property
    def reward_factors(self) -> int: ...
    @property
    def steps(self) -> int: ...

class AutoFsee:
    def __init__(
        self,
        log: AgentLog,
        select: bool,
        discount: typing.SupportsFloat | typing.SupportsIndex,
        seed: typing.SupportsInt | typing.SupportsIndex,
    ) -> None: ...
    def action_values(
        self,
        state: typing.Annotated[numpy.typing.ArrayLike, numpy.float64],
        explore: bool,
        mask: numpy.typing.NDArray[numpy.uint8],
        earlier: typing.Annotated[
            collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex], "FixedSize(3)"
        ],
    ) -> list[float]: ...
    def best_parts(
        self,
        state: typing.Annotated[numpy.typing.ArrayLike, numpy.float64],
        explore: bool,
        mask: numpy.typing.NDArray[numpy.uint8],
    ) -> list[int]: ...
    def catch_up(self) -> bool: ...
    def checkpoint(self) -> dict: ...
    def findings(self) -> dict: ...
    def learn(self) -> bool: ...
    def restore(
        self,
        coding: collections.abc.Sequence[
            tuple[
                collections.abc.Sequence[typing.SupportsFloat | typing.SupportsIndex],
                bool,
                collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
                collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
                typing.SupportsInt | typing.SupportsIndex,
            ]
        ],
        dead_ends: tuple[
            collections.abc.Sequence[
                collections.abc.Sequence[
                    tuple[
                        typing.SupportsInt | typing.SupportsIndex,
                        typing.SupportsFloat | typing.SupportsIndex,
                    ]
                ]
            ],
            typing.SupportsFloat | typing.SupportsIndex,
            typing.SupportsFloat | typing.SupportsIndex,
        ],
        network: Network,
        features: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        searched_at: typing.SupportsInt | typing.SupportsIndex,
        forgotten: typing.SupportsInt | typing.SupportsIndex,
        checkpoint: dict | None,
        mask_parents: collections.abc.Sequence[collections.abc.Sequence[Link]],
    ) -> None: ...
    def search_deeply(self) -> None: ...
    @property
    def binned(self) -> list[int]: ...
    @property
    def dead_ends(self) -> list[int]: ...
    @property
    def derived(self) -> list[tuple[list[int], int]]: ...
    @property
    def features(self) -> list[int]: ...
    @property
    def forgotten(self) -> int: ...
    @property
    def graph(self) -> Graph: ...
    @property
    def planner(self) -> str: ...
    @property
    def searched_at(self) -> int: ...

class Spline:
    def __init__(
        self,
        labels: bool,
        knots: collections.abc.Sequence[typing.SupportsFloat | typing.SupportsIndex],
        fill: typing.SupportsFloat | typing.SupportsIndex,
        lines: typing.SupportsInt | typing.SupportsIndex,
        weights: collections.abc.Sequence[typing.SupportsFloat | typing.SupportsIndex],
    ) -> None: ...
    @property
    def fill(self) -> float: ...
    @property
    def knots(self) -> list[float]: ...
    @property
    def labels(self) -> bool: ...
    @property
    def lines(self) -> int: ...
    @property
    def weights(self) -> list[float]: ...

class Linear:
    def __init__(
        self,
        products: collections.abc.Sequence[
            collections.abc.Sequence[
                tuple[
                    typing.SupportsInt | typing.SupportsIndex,
                    typing.SupportsInt | typing.SupportsIndex,
                ]
            ]
        ],
        weights: numpy.typing.NDArray[numpy.float64],
    ) -> None: ...
    @property
    def products(self) -> list[list[tuple[int, int]]]: ...
    @property
    def weights(self) -> numpy.typing.NDArray[numpy.float64]: ...

class FeatureMap:
    def __init__(
        self,
        splines: collections.abc.Mapping[typing.SupportsInt | typing.SupportsIndex, Spline],
        forecasts: collections.abc.Sequence[Linear],
        rule: Linear,
        chances: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        features: Linear,
    ) -> None: ...
    @property
    def chances(self) -> list[int]: ...
    @property
    def features(self) -> Linear: ...
    @property
    def forecasts(self) -> list[Linear]: ...
    @property
    def rule(self) -> Linear: ...
    @property
    def splines(self) -> dict[int, Spline]: ...

class Menu:
    @property
    def actions(self) -> numpy.typing.NDArray[numpy.uint16]: ...

class FittedPolicy:
    def __init__(
        self,
        features: FeatureMap,
        actions: typing.SupportsInt | typing.SupportsIndex,
        horizon: typing.SupportsInt | typing.SupportsIndex,
        coefficients: numpy.typing.NDArray[numpy.float64],
        penalties: collections.abc.Sequence[typing.SupportsFloat | typing.SupportsIndex],
        roots: numpy.typing.NDArray[numpy.float64],
    ) -> None: ...
    def act(
        self,
        values: dict[int, numpy.typing.NDArray[numpy.float64]],
        times: numpy.typing.NDArray[numpy.uint32],
        menu: Menu,
    ) -> numpy.typing.NDArray[numpy.uint16]: ...
    @property
    def actions(self) -> int: ...
    @property
    def coefficients(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def features(self) -> FeatureMap: ...
    @property
    def horizon(self) -> int: ...
    @property
    def inputs(self) -> list[int]: ...
    @property
    def penalties(self) -> list[float]: ...
    @property
    def roots(self) -> numpy.typing.NDArray[numpy.float64]: ...

class Split:
    @property
    def above(self) -> float: ...
    @property
    def column(self) -> int: ...
    @property
    def holds(self) -> bool: ...
    @property
    def value(self) -> float: ...

class Leaf:
    @property
    def action(self) -> int: ...
    @property
    def agreeing(self) -> int: ...
    @property
    def rows(self) -> int: ...
    @property
    def splits(self) -> list[Split]: ...

class Branch:
    def __init__(
        self,
        input: typing.SupportsInt | typing.SupportsIndex,
        labels: bool,
        values: collections.abc.Sequence[typing.SupportsFloat | typing.SupportsIndex],
        first_child: typing.SupportsInt | typing.SupportsIndex,
    ) -> None: ...
    @property
    def first_child(self) -> int: ...
    @property
    def input(self) -> int: ...
    @property
    def labels(self) -> bool: ...
    @property
    def values(self) -> list[float]: ...

class Fence:
    def __init__(
        self,
        first: typing.SupportsInt | typing.SupportsIndex,
        last: typing.SupportsInt | typing.SupportsIndex,
        inputs: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        weights: collections.abc.Sequence[typing.SupportsFloat | typing.SupportsIndex],
        fills: collections.abc.Sequence[typing.SupportsFloat | typing.SupportsIndex],
        threshold: typing.SupportsFloat | typing.SupportsIndex,
        lows: collections.abc.Sequence[typing.SupportsFloat | typing.SupportsIndex],
        highs: collections.abc.Sequence[typing.SupportsFloat | typing.SupportsIndex],
        is_clear: bool,
    ) -> None: ...
    @property
    def fills(self) -> list[float]: ...
    @property
    def first(self) -> int: ...
    @property
    def highs(self) -> list[float]: ...
    @property
    def inputs(self) -> list[int]: ...
    @property
    def is_clear(self) -> bool: ...
    @property
    def last(self) -> int: ...
    @property
    def lows(self) -> list[float]: ...
    @property
    def threshold(self) -> float: ...
    @property
    def weights(self) -> list[float]: ...

class Amounts:
    def __init__(
        self,
        values: collections.abc.Sequence[typing.SupportsFloat | typing.SupportsIndex],
        atoms: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        spread: collections.abc.Sequence[typing.SupportsFloat | typing.SupportsIndex],
        edges: collections.abc.Sequence[typing.SupportsFloat | typing.SupportsIndex],
        means: collections.abc.Sequence[typing.SupportsFloat | typing.SupportsIndex],
    ) -> None: ...
    @property
    def atoms(self) -> list[int]: ...
    @property
    def edges(self) -> list[float]: ...
    @property
    def means(self) -> list[float]: ...
    @property
    def spread(self) -> list[float]: ...
    @property
    def values(self) -> list[float]: ...

class Logger:
    def __init__(
        self,
        actions: typing.SupportsInt | typing.SupportsIndex,
        features: FeatureMap,
        weights: numpy.typing.NDArray[numpy.float64],
        amounts: Amounts,
        nodes: collections.abc.Sequence[Branch],
        shares: numpy.typing.NDArray[numpy.float64],
        ranges: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        fences: collections.abc.Sequence[Fence],
    ) -> None: ...
    def guard(self) -> Logger: ...
    def with_fences(self, more: collections.abc.Sequence[Fence]) -> Logger: ...
    @property
    def actions(self) -> int: ...
    @property
    def amounts(self) -> Amounts: ...
    @property
    def choices(self) -> int: ...
    @property
    def features(self) -> FeatureMap: ...
    @property
    def fences(self) -> list[Fence]: ...
    @property
    def inputs(self) -> list[int]: ...
    @property
    def nodes(self) -> list[Branch]: ...
    @property
    def parents(self) -> list[int]: ...
    @property
    def ranges(self) -> list[int]: ...
    @property
    def shares(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def weights(self) -> numpy.typing.NDArray[numpy.float64]: ...

class LoggerFit:
    def __init__(
        self,
        seen: Observations,
        parents: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        candidates: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        fenced: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        of_amounts: bool,
    ) -> None: ...
    @property
    def has_habit(self) -> bool: ...
    @property
    def logger(self) -> Logger: ...

class Situation:
    def __init__(
        self,
        logger: Logger,
        values: dict[int, numpy.typing.NDArray[numpy.float64]],
        points: typing.SupportsInt | typing.SupportsIndex,
    ) -> None: ...
    def imitate(
        self, allowed: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex]
    ) -> numpy.typing.NDArray[numpy.uint16]: ...
    def menu(
        self, allowed: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex]
    ) -> Menu: ...

class Sorting:
    def __init__(self, seen: Observations) -> None: ...
    @property
    def by_action(self) -> bool: ...
    @property
    def by_reward(self) -> bool: ...
    @property
    def clocks(self) -> list[int]: ...
    @property
    def features(self) -> list[int]: ...

class LastingCause:
    @property
    def sways_dynamics(self) -> bool: ...

class Imbalance:
    @property
    def action(self) -> int | None: ...
    @property
    def inverses(self) -> float: ...
    @property
    def steps(self) -> float: ...

class PropensityParents:
    @property
    def determine(self) -> bool: ...
    @property
    def features(self) -> list[int]: ...

class Verdict:
    @property
    def doubt(self) -> str: ...
    @property
    def gain(self) -> float: ...
    @property
    def is_promising(self) -> bool: ...
    @property
    def margin(self) -> float: ...
    @property
    def novel_loss(self) -> float: ...
    @property
    def novel_share(self) -> float: ...
    @property
    def possible(self) -> tuple[float, float]: ...
    @property
    def steps(self) -> int: ...
    @property
    def uncovered(self) -> list[int]: ...
    @property
    def unsupported(self) -> float: ...

class ConstantAction:
    @property
    def action(self) -> int: ...
    @property
    def lead(self) -> float: ...
    @property
    def lead_margin(self) -> float: ...
    @property
    def verdict(self) -> Verdict: ...

class Drift:
    @property
    def in_actions(self) -> bool: ...
    @property
    def in_rewards(self) -> bool: ...

class LogPolicy:
    def __init__(
        self,
        log: Log,
        network: Network,
        discount: typing.SupportsFloat | typing.SupportsIndex,
        seed: typing.SupportsInt | typing.SupportsIndex,
        horizon: typing.SupportsInt | typing.SupportsIndex,
        q: numpy.typing.NDArray[numpy.float64],
        unknown_values: collections.abc.Sequence[typing.SupportsFloat | typing.SupportsIndex],
    ) -> None: ...
    def act(
        self,
        states: numpy.typing.NDArray[numpy.uint16],
        times: numpy.typing.NDArray[numpy.uint32],
        menu: Menu,
    ) -> numpy.typing.NDArray[numpy.uint16]: ...
    def uncertainty(
        self, states: numpy.typing.NDArray[numpy.uint16]
    ) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def exact(self) -> bool: ...
    @property
    def horizon(self) -> int: ...
    @property
    def q(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def unknown_values(self) -> list[float]: ...

class Structure:
    def __init__(
        self, state: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex]
    ) -> None: ...
    @property
    def state(self) -> list[int]: ...

class FoundState:
    @property
    def echoes(self) -> list[int]: ...
    @property
    def graph(self) -> Graph: ...
    @property
    def structure(self) -> Structure: ...

class RuleParents:
    @property
    def all(self) -> list[int]: ...
    @property
    def strong(self) -> list[int]: ...

class TermSearch:
    def __init__(
        self,
        seen: Observations,
        feature_lags: typing.SupportsInt | typing.SupportsIndex,
        action_lags: typing.SupportsInt | typing.SupportsIndex,
        clocks: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        threads: typing.SupportsInt | typing.SupportsIndex,
    ) -> None: ...
    def rule_parents(self, max_lag: typing.SupportsInt | typing.SupportsIndex) -> RuleParents: ...
    def state(
        self,
        max_lag: typing.SupportsInt | typing.SupportsIndex,
        max_order: typing.SupportsInt | typing.SupportsIndex,
    ) -> FoundState: ...

class PolicySketch:
    def __init__(
        self,
        seen: Observations,
        candidates: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        actions: numpy.typing.NDArray[numpy.int32],
    ) -> None: ...
    @property
    def inputs(self) -> list[int]: ...

class OffPolicyEvaluation:
    BEYOND: typing.ClassVar[int] = -2
    UNKNOWN: typing.ClassVar[int] = -1
    def __init__(
        self,
        seen: Observations,
        logger: LoggerFit,
        whole: Structure,
        other_inputs: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        sketch: PolicySketch | None,
        clocks: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        lasting: LastingCause | None,
        discount: typing.SupportsFloat | typing.SupportsIndex,
        threads: typing.SupportsInt | typing.SupportsIndex,
    ) -> None: ...
    def best_constant(self, policy: Verdict) -> ConstantAction | None: ...
    def judge(
        self, seen: Observations, actions: numpy.typing.NDArray[numpy.int32], sketch: PolicySketch
    ) -> Verdict: ...
    def plan_fitted(
        self,
        structure: Structure,
        inputs: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        remembers: bool,
        tails: collections.abc.Sequence[Fence],
    ) -> tuple[FittedPolicy, Verdict]: ...
    def plan_on_tables(
        self,
        log: Log,
        network: Network,
        remembers: bool,
        tails: collections.abc.Sequence[Fence],
        seed: typing.SupportsInt | typing.SupportsIndex,
    ) -> tuple[LogPolicy, Verdict]: ...
    @property
    def drift(self) -> Drift: ...

class Samples:
    @typing.overload
    def __init__(self, bits: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    @typing.overload
    def __init__(self, rows: numpy.typing.NDArray[numpy.uint8]) -> None: ...
    @typing.overload
    def __init__(
        self,
        codes: numpy.typing.NDArray[numpy.uint8],
        columns: numpy.typing.NDArray[numpy.int32],
        lows: numpy.typing.NDArray[numpy.uint16],
        highs: numpy.typing.NDArray[numpy.uint16],
        threads: typing.SupportsInt | typing.SupportsIndex,
    ) -> None: ...
    @typing.overload
    def __init__(
        self,
        codes: numpy.typing.NDArray[numpy.uint8],
        columns: numpy.typing.NDArray[numpy.int32],
        lows: numpy.typing.NDArray[numpy.uint16],
        highs: numpy.typing.NDArray[numpy.uint16],
        threads: typing.SupportsInt | typing.SupportsIndex,
    ) -> None: ...
    @typing.overload
    def __init__(
        self,
        codes: numpy.typing.NDArray[numpy.uint16],
        columns: numpy.typing.NDArray[numpy.int32],
        lows: numpy.typing.NDArray[numpy.uint16],
        highs: numpy.typing.NDArray[numpy.uint16],
        threads: typing.SupportsInt | typing.SupportsIndex,
    ) -> None: ...
    @typing.overload
    def __init__(
        self,
        codes: numpy.typing.NDArray[numpy.uint16],
        columns: numpy.typing.NDArray[numpy.int32],
        lows: numpy.typing.NDArray[numpy.uint16],
        highs: numpy.typing.NDArray[numpy.uint16],
        threads: typing.SupportsInt | typing.SupportsIndex,
    ) -> None: ...
    def append(self, rows: numpy.typing.NDArray[numpy.uint8]) -> None: ...
    def shares(self) -> numpy.typing.NDArray[numpy.float64]: ...
    def take(self, rows: numpy.typing.NDArray[numpy.uint32]) -> Samples: ...

class WeightedClauses:
    @typing.overload
    def __init__(self) -> None: ...
    @typing.overload
    def __init__(
        self,
        literals: numpy.typing.NDArray[numpy.uint32],
        ends: numpy.typing.NDArray[numpy.uint32],
        classes: numpy.typing.NDArray[numpy.uint16],
        weights: numpy.typing.NDArray[numpy.int32],
    ) -> None: ...
    def __len__(self) -> int: ...
    def class_sums(
        self,
        samples: Samples,
        classes: typing.SupportsInt | typing.SupportsIndex,
        threads: typing.SupportsInt | typing.SupportsIndex,
    ) -> numpy.typing.NDArray[numpy.int64]: ...
    def features(
        self, bits: typing.SupportsInt | typing.SupportsIndex
    ) -> numpy.typing.NDArray[numpy.bool]: ...
    def holds(self, samples: Samples) -> numpy.typing.NDArray[numpy.bool]: ...
    def require(
        self,
        bits: typing.SupportsInt | typing.SupportsIndex,
        classes: typing.SupportsInt | typing.SupportsIndex,
    ) -> None: ...
    def rules(
        self,
        columns: numpy.typing.NDArray[numpy.int32],
        lows: numpy.typing.NDArray[numpy.uint16],
        highs: numpy.typing.NDArray[numpy.uint16],
        codes: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        wanted: numpy.typing.NDArray[numpy.bool],
    ) -> list[tuple[int, int, int, list[tuple[int, list[tuple[int, int]]]]]]: ...
    def shares(
        self,
        samples: Samples,
        y: numpy.typing.NDArray[numpy.uint16],
        classes: typing.SupportsInt | typing.SupportsIndex,
    ) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def classes(self) -> numpy.typing.NDArray[numpy.uint16]: ...
    @property
    def ends(self) -> numpy.typing.NDArray[numpy.uint32]: ...
    @property
    def literals(self) -> numpy.typing.NDArray[numpy.uint32]: ...
    @property
    def weights(self) -> numpy.typing.NDArray[numpy.int32]: ...

class Machine:
    def __init__(
        self,
        bits: typing.SupportsInt | typing.SupportsIndex,
        classes: typing.SupportsInt | typing.SupportsIndex,
        seed: typing.SupportsInt | typing.SupportsIndex,
        memory_budget: typing.SupportsFloat | typing.SupportsIndex,
        n_clauses: typing.SupportsInt | typing.SupportsIndex,
        threshold: typing.SupportsInt | typing.SupportsIndex,
        specificity: typing.SupportsFloat | typing.SupportsIndex,
        max_literals: typing.SupportsInt | typing.SupportsIndex | None,
        prune: bool,
        prune_margin: typing.SupportsFloat | typing.SupportsIndex,
        prune_states: typing.SupportsInt | typing.SupportsIndex,
        sampled: bool,
    ) -> None: ...
    def biases(self) -> numpy.typing.NDArray[numpy.float64]: ...
    def clauses(self) -> WeightedClauses: ...
    def restore(
        self,
        automata: numpy.typing.NDArray[numpy.uint8],
        cs_ia: numpy.typing.NDArray[numpy.uint16],
        weights: numpy.typing.NDArray[numpy.int32],
        epochs: typing.SupportsInt | typing.SupportsIndex,
    ) -> None: ...
    def start_from(self, seeds: WeightedClauses) -> None: ...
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
        weights: numpy.typing.NDArray[numpy.float64] | None = None,
        averages: bool = False,
    ) -> None: ...

class Examples:
    def __init__(
        self,
        y: numpy.typing.NDArray[numpy.uint16],
        classes: typing.SupportsInt | typing.SupportsIndex,
        values: numpy.typing.NDArray[numpy.float64],
        weights: numpy.typing.NDArray[numpy.float64],
        blocks: numpy.typing.NDArray[numpy.uint32],
        power: typing.SupportsFloat | typing.SupportsIndex = 0,
    ) -> None: ...

class Validation:
    @property
    def accuracy(self) -> float: ...
    @property
    def baseline_accuracy(self) -> float: ...
    @property
    def baseline_loss(self) -> float: ...
    @property
    def baseline_squared_error(self) -> float: ...
    @property
    def beats_baseline(self) -> bool: ...
    @property
    def bins(self) -> list[tuple[float, float, float]]: ...
    @property
    def calibration(self) -> tuple[float, numpy.typing.NDArray[numpy.float64]]: ...
    @property
    def loss(self) -> float: ...
    @property
    def score(self) -> float: ...
    @property
    def squared_error(self) -> float: ...

class Scorecard:
    def __init__(
        self,
        rules: WeightedClauses,
        base: numpy.typing.NDArray[numpy.float64],
        unit: typing.SupportsFloat | typing.SupportsIndex,
    ) -> None: ...
    def calibrated(
        self,
        slope: typing.SupportsFloat | typing.SupportsIndex,
        shifts: numpy.typing.NDArray[numpy.float64],
    ) -> Scorecard: ...
    def in_readable_units(
        self, error: typing.SupportsFloat | typing.SupportsIndex, is_log: bool
    ) -> Scorecard: ...
    @property
    def base(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def lines(self) -> list[tuple[int, int, float, float, float, float]]: ...
    @property
    def rules(self) -> WeightedClauses: ...
    @property
    def unit(self) -> float: ...

class FuzzyClauses:
    def __init__(
        self,
        tolerance: typing.SupportsInt | typing.SupportsIndex,
        base: numpy.typing.NDArray[numpy.uint8],
        changes: numpy.typing.NDArray[numpy.uint8],
        weights: numpy.typing.NDArray[numpy.int16],
    ) -> None: ...
    def class_sums(
        self, samples: Samples, threads: typing.SupportsInt | typing.SupportsIndex
    ) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def base(self) -> numpy.typing.NDArray[numpy.uint8]: ...
    @property
    def bits(self) -> int: ...
    @property
    def changes(self) -> numpy.typing.NDArray[numpy.uint8]: ...
    @property
    def classes(self) -> int: ...
    @property
    def tolerance(self) -> int: ...
    @property
    def weights(self) -> numpy.typing.NDArray[numpy.int16]: ...

class FuzzySettings:
    def __init__(
        self,
        bits: typing.SupportsInt | typing.SupportsIndex,
        clauses: typing.SupportsInt | typing.SupportsIndex,
    ) -> None: ...
    @property
    def threshold(self) -> int: ...

class FuzzyMachine:
    def __init__(
        self,
        bits: typing.SupportsInt | typing.SupportsIndex,
        classes: typing.SupportsInt | typing.SupportsIndex,
        settings: FuzzySettings,
        seed: typing.SupportsInt | typing.SupportsIndex,
        memory_budget: typing.SupportsFloat | typing.SupportsIndex,
    ) -> None: ...
    def clauses(self) -> FuzzyClauses: ...
    def train_epoch(self, samples: Samples, examples: Examples) -> None: ...

def action_sways_next(
    seen: Observations,
    features: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
    sorted: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
    clocks: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
    threads: typing.SupportsInt | typing.SupportsIndex,
) -> bool: ...
def any_predicts(
    table: Table,
    target: Target,
    features: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
) -> bool: ...
def are_cells(
    table: Table,
    target: Target,
    features: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
    counts: typing.Annotated[numpy.typing.ArrayLike, numpy.float64],
) -> bool: ...
@typing.overload
def bin_codes(
    values: numpy.typing.NDArray[numpy.float64],
    edges: numpy.typing.NDArray[numpy.float64],
    right: bool,
) -> numpy.typing.NDArray[numpy.uint16]: ...
@typing.overload
def bin_codes(
    values: numpy.typing.NDArray[numpy.int64], edges: numpy.typing.NDArray[numpy.int64], right: bool
) -> numpy.typing.NDArray[numpy.uint16]: ...
@typing.overload
def bin_codes(
    values: numpy.typing.NDArray[numpy.uint64],
    edges: numpy.typing.NDArray[numpy.uint64],
    right: bool,
) -> numpy.typing.NDArray[numpy.uint16]: ...
def bin_each(
    values: numpy.typing.NDArray[numpy.float64],
    edges: numpy.typing.NDArray[numpy.float64],
    ends: numpy.typing.NDArray[numpy.int64],
    right: bool,
) -> numpy.typing.NDArray[numpy.uint16]: ...
def bits_to_read(
    samples: Samples,
    examples: Examples,
    seeds: WeightedClauses,
    seed: typing.SupportsInt | typing.SupportsIndex,
) -> list[int]: ...
def calibration_folds(
    examples: Examples, seed: typing.SupportsInt | typing.SupportsIndex, in_order: bool
) -> tuple[list[numpy.typing.NDArray[numpy.uint32]], bool]: ...
@typing.overload
def choose_bits(
    columns: collections.abc.Sequence[
        tuple[
            typing.SupportsInt | typing.SupportsIndex,
            typing.SupportsInt | typing.SupportsIndex,
            bool,
            bool,
            bool,
        ]
    ],
    codes: numpy.typing.NDArray[numpy.uint8],
    examples: Examples | None,
    seed: typing.SupportsInt | typing.SupportsIndex,
) -> tuple[
    numpy.typing.NDArray[numpy.int32],
    numpy.typing.NDArray[numpy.uint16],
    numpy.typing.NDArray[numpy.uint16],
]: ...
@typing.overload
def choose_bits(
    columns: collections.abc.Sequence[
        tuple[
            typing.SupportsInt | typing.SupportsIndex,
            typing.SupportsInt | typing.SupportsIndex,
            bool,
            bool,
            bool,
        ]
    ],
    codes: numpy.typing.NDArray[numpy.uint16],
    examples: Examples | None,
    seed: typing.SupportsInt | typing.SupportsIndex,
) -> tuple[
    numpy.typing.NDArray[numpy.int32],
    numpy.typing.NDArray[numpy.uint16],
    numpy.typing.NDArray[numpy.uint16],
]: ...
def column_of(
    table: Table, feature: typing.SupportsInt | typing.SupportsIndex
) -> numpy.typing.NDArray[numpy.uint16]: ...
def contingency(
    table: Table,
    features: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
    memory_budget: typing.SupportsFloat | typing.SupportsIndex,
) -> numpy.typing.NDArray[numpy.int64]: ...
def cuts_end_task(
    seen: Observations, threads: typing.SupportsInt | typing.SupportsIndex
) -> bool: ...
def default_settings(
    rows: typing.SupportsInt | typing.SupportsIndex,
    bits: typing.SupportsInt | typing.SupportsIndex,
    classes: typing.SupportsInt | typing.SupportsIndex,
    seeded: bool,
    clauses: typing.SupportsInt | typing.SupportsIndex | None,
    epochs: typing.SupportsInt | typing.SupportsIndex | None,
    prune_margin: typing.SupportsFloat | typing.SupportsIndex | None,
) -> dict: ...
def evaluate_clauses(
    include: numpy.typing.NDArray[numpy.uint8], bits: numpy.typing.NDArray[numpy.uint8]
) -> numpy.typing.NDArray[numpy.bool]: ...
def features_after_the_action(seen: Observations) -> list[int]: ...
def find_lasting_cause(
    seen: Observations,
    state: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
    read: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
    clocks: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
) -> LastingCause | None: ...
def find_relation(
    table: Table,
    target: Target,
    features: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
    groups: typing.Annotated[numpy.typing.ArrayLike, numpy.uint32],
    times: typing.Annotated[numpy.typing.ArrayLike, numpy.float64],
    clocks: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
    searches: bool,
) -> tuple[Relation, list[int]]: ...
def first_copies(
    table: Table,
    target: Target,
    features: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
) -> numpy.typing.NDArray[numpy.uint32]: ...
def fits_clearly_better(rival: Validation, usual: Validation) -> bool: ...
def genotype_counts(
    bytes: typing.Annotated[numpy.typing.ArrayLike, numpy.uint8],
    people: typing.SupportsInt | typing.SupportsIndex,
    kept: typing.Annotated[numpy.typing.ArrayLike, numpy.uint32],
) -> numpy.typing.NDArray[numpy.uint32]: ...
def genotype_table(
    bytes: numpy.typing.NDArray[numpy.uint8],
    people: typing.SupportsInt | typing.SupportsIndex,
    kept: numpy.typing.NDArray[numpy.uint32],
    threads: typing.SupportsInt | typing.SupportsIndex,
) -> Table: ...
def imbalance_of(steps: Trajectories) -> Imbalance | None: ...
def interaction_clauses(
    samples: Samples,
    columns: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
    examples: Examples,
    seed: typing.SupportsInt | typing.SupportsIndex,
    threads: typing.SupportsInt | typing.SupportsIndex,
) -> WeightedClauses: ...
def least_log_p(table: Table, y: numpy.typing.NDArray[numpy.uint16]) -> float: ...
def levels_of(
    values: numpy.typing.NDArray[numpy.float64], bins: typing.SupportsInt | typing.SupportsIndex
) -> tuple[numpy.typing.NDArray[numpy.uint16], int]: ...
def likely_leaks(
    table: Table,
    target: Target,
    features: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
) -> list[int]: ...
def link_rows(
    episodes: numpy.typing.NDArray[numpy.int64],
    times: numpy.typing.NDArray[numpy.int64],
    acted: numpy.typing.NDArray[numpy.bool],
    terminated: numpy.typing.NDArray[numpy.bool],
    truncated: numpy.typing.NDArray[numpy.bool],
    rewards: numpy.typing.NDArray[numpy.float64],
    autoreset: bool | None,
) -> tuple[
    numpy.typing.NDArray[numpy.int64],
    numpy.typing.NDArray[numpy.int64],
    numpy.typing.NDArray[numpy.uint16],
    bool,
]: ...
def log_chi_squared_tail(
    statistic: typing.SupportsFloat | typing.SupportsIndex,
    freedom: typing.SupportsFloat | typing.SupportsIndex,
) -> float: ...
def narrowed(
    log: Log,
    network: Network,
    cuts: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
) -> tuple[Log, Network]: ...
def numbering_of_action(seen: Observations) -> str: ...
def numbering_of_feature(
    seen: Observations, feature: typing.SupportsInt | typing.SupportsIndex
) -> str: ...
def parents_of_propensities(
    seen: Observations, threads: typing.SupportsInt | typing.SupportsIndex
) -> PropensityParents: ...
def pick_rules(
    samples: Samples,
    examples: Examples,
    sources: collections.abc.Sequence[WeightedClauses],
    columns: collections.abc.Sequence[
        tuple[
            typing.SupportsInt | typing.SupportsIndex,
            typing.Annotated[numpy.typing.ArrayLike, numpy.float64],
            collections.abc.Sequence[typing.SupportsFloat | typing.SupportsIndex],
        ]
    ],
    sizes: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
    is_short: bool,
    spreads: bool,
    seed: typing.SupportsInt | typing.SupportsIndex,
) -> list[Scorecard]: ...
def plans_exactly(log: Log, network: Network) -> bool: ...
def quantile_cuts(
    counts: numpy.typing.NDArray[numpy.int64], bins: typing.SupportsInt | typing.SupportsIndex
) -> list[tuple[int, int]]: ...
def rank(
    table: Table,
    y: numpy.typing.NDArray[numpy.uint16],
    given: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
    screened: typing.Annotated[numpy.typing.ArrayLike, numpy.int64],
    top: typing.SupportsInt | typing.SupportsIndex,
    by: str,
) -> tuple[
    numpy.typing.NDArray[numpy.int64],
    numpy.typing.NDArray[numpy.float64],
    numpy.typing.NDArray[numpy.float64],
]: ...
def refit(
    votes: WeightedClauses,
    samples: Samples,
    y: numpy.typing.NDArray[numpy.uint16],
    classes: typing.SupportsInt | typing.SupportsIndex,
    weights: numpy.typing.NDArray[numpy.float64],
    seed: typing.SupportsInt | typing.SupportsIndex,
) -> Scorecard | None: ...
def refuting_lags(
    log: Log,
    network: Network,
    seen: Observations,
    feature_lags: typing.SupportsInt | typing.SupportsIndex,
    action_lags: typing.SupportsInt | typing.SupportsIndex,
    threads: typing.SupportsInt | typing.SupportsIndex,
) -> list[int]: ...
def remove_episode_effects(
    seen: Observations, inputs: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex]
) -> None: ...
def score_on(
    found: Validation, scores: numpy.typing.NDArray[numpy.float64], examples: Examples
) -> float: ...
def screen(
    table: Table,
    y: numpy.typing.NDArray[numpy.uint16],
    given: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
    features: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
    planes: Planes,
    order: typing.SupportsInt | typing.SupportsIndex,
    top: typing.SupportsInt | typing.SupportsIndex,
    by: str,
    shard: typing.SupportsInt | typing.SupportsIndex,
    shards: typing.SupportsInt | typing.SupportsIndex,
    threads: typing.SupportsInt | typing.SupportsIndex,
    watch: Watch,
) -> numpy.typing.NDArray[numpy.int64]: ...
def search_log(
    log: Log,
    work: typing.SupportsFloat | typing.SupportsIndex,
    max_order: typing.SupportsInt | typing.SupportsIndex,
    seed: typing.SupportsInt | typing.SupportsIndex,
    threads: typing.SupportsInt | typing.SupportsIndex,
) -> Network: ...
def significant_bits(
    samples: Samples,
    examples: Examples,
    seeds: WeightedClauses,
    seed: typing.SupportsInt | typing.SupportsIndex,
) -> list[int]: ...
def simd_level() -> str: ...
def simd_levels() -> list[str]: ...
def simplest_good_enough(models: collections.abc.Sequence[Validation]) -> int | None: ...
def solve(
    model: FactoredMdp,
    discount: typing.SupportsFloat | typing.SupportsIndex,
    horizon: typing.SupportsInt | typing.SupportsIndex,
    tolerance: typing.SupportsFloat | typing.SupportsIndex,
    memory_budget: typing.SupportsFloat | typing.SupportsIndex,
) -> Solution: ...
def summarise(
    columns: collections.abc.Sequence[Observed],
    actions: numpy.typing.NDArray[numpy.uint16],
    most_leaves: typing.SupportsInt | typing.SupportsIndex,
) -> list[Leaf]: ...
def superset_test(
    table: Table,
    y: numpy.typing.NDArray[numpy.uint16],
    k: typing.SupportsInt | typing.SupportsIndex,
    settings: SupersetSettings,
) -> tuple[list, dict]: ...
def sweep_tasks(
    table: Table,
    features: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
    order: typing.SupportsInt | typing.SupportsIndex,
) -> int: ...
def sweep_work(
    table: Table,
    y: numpy.typing.NDArray[numpy.uint16],
    given: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
    features: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
    order: typing.SupportsInt | typing.SupportsIndex,
) -> float: ...
def tail_fences(
    seen: Observations,
    inputs: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
    share: typing.SupportsFloat | typing.SupportsIndex,
    has_habit: bool,
) -> list[Fence]: ...
def target_copies(
    table: Table,
    target: Target,
    features: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
) -> list[int]: ...
def trending_features(
    seen: Observations,
    state: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
    parents: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
) -> list[int]: ...
def use_simd_level(name: str) -> None: ...
def validate(scores: numpy.typing.NDArray[numpy.float64], examples: Examples) -> Validation: ...
@typing.overload
def value_sets(bytes: numpy.typing.NDArray[numpy.uint8]) -> list[int]: ...
@typing.overload
def value_sets(bytes: numpy.typing.NDArray[numpy.uint8]) -> list[int]: ...
def with_priors(
    plain: Validation,
    scores: numpy.typing.NDArray[numpy.float64],
    examples: Examples,
    priors: numpy.typing.NDArray[numpy.float64],
) -> Validation: ...
def worth_its_lines(lines: Validation, steps: Validation) -> bool: ...
def worth_refitting(own: Validation, refitted: Validation) -> bool: ...

ACTION_LAGS: int = 3
CHECKPOINT_VERSION: int = 3
LOSS_A_NAT: float = 1073741824.0
MAX_ARITY: int = 65535
MAX_FEATURES: int = 1000000
MAX_GRID_ACTIONS: int = 64
MAX_LINE_BYTES: int = 67108864
MAX_ORDER: int = 16
MAX_ROWS: int = 100000000
MOST_HELD_OUT_ROWS: int = 50000
MOST_INDICATORS: int = 128
MOST_REPLAYED: int = 8
