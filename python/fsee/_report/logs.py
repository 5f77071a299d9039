"""The account of a log: its state, its policy and the verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fsee import _core
from fsee._encode.column import Column
from fsee._logs.encoded import NEXT_UNKNOWN, EncodedLog
from fsee._logs.inputs import Inputs
from fsee._logs.planning import Plan
from fsee._logs.policy import Policy, choose, inputs_of
from fsee._logs.search import Finding
from fsee._phrases import counted, listed
from fsee._report import log_tables
from fsee._report.evidence import Evidence, Explanation
from fsee._report.graph import NamedGraph
from fsee._report.labels import lookalike_warnings
from fsee._report.policy_rules import policy_rules
from fsee._report.verdict import Judgement, judge

_DESCRIBED_STEPS = 4000
_OFTEN = 0.2
_MAX_LISTED = 12
_ECHO = "it only echoes the state: its own forecast from the kept features does as well"
_STEP = Column("steps so far", "ordered", "number")


def named_graph(inputs: Inputs, graph: _core.Graph) -> NamedGraph:
    if not inputs.are_valid(graph.dynamics):
        raise ValueError("The network is for other features.")
    lagged = {number: inputs.name(number) for number in graph.dynamics if inputs.lag(number)}
    return replace(NamedGraph.of(inputs.features.names, graph), lagged=lagged)


@dataclass(frozen=True)
class Account:
    data: EncodedLog
    inputs: Inputs
    found: Finding
    plan: Plan
    discount: float
    max_lag: int

    @cached_property
    def judgement(self) -> Judgement:
        rule_parents = list(map(self.inputs.name, self.found.rule_parents))
        sample, given = self.plan.seen.trajectories, bool(len(self.data.propensities))
        return self._described(judge(self.plan.verdict, sample, rule_parents, given))

    def explanation(self) -> Explanation:
        data, graph = self.data, named_graph(self.inputs, self.found.graph)
        notes = [*self.judgement.lines, *self._notes()]
        action = Column("action", "category", "text", tuple(map(str, data.action_labels)))
        warnings = [*data.warnings, *lookalike_warnings([action, *data.schema.columns])]
        warnings += self._warnings()
        if (tables := self.found.tables) and isinstance(policy := self.plan.policy, Policy):
            notes.append(log_tables.reward_note(data, tables.network))
            warnings += log_tables.unmodelled(graph, tables.network)
            warnings += log_tables.thin(data, graph.selected, policy)
        reasons = dict.fromkeys(self.inputs.present(self.found.echoes), _ECHO)
        reasons |= {f: "it is constant" for f, c in enumerate(data.schema.columns) if c.constant}
        dropped = {f: Evidence(graph.names[f], False, reason) for f, reason in reasons.items()}
        return graph.explain(dropped, notes=notes, warnings=warnings)

    def _described(self, judgement: Judgement) -> Judgement:
        """On steps whose lags have all happened, since a rule for the others would tell little."""
        inputs, policy, sample = self.inputs, self.plan.policy, self.plan.seen.trajectories
        read, times = inputs_of(policy, self.found.structure.state), sample.time[: sample.steps]
        steps = np.flatnonzero(times >= min(inputs.deepest(read), times.max()))
        steps = np.random.default_rng(0).permutation(steps)[:_DESCRIBED_STEPS]
        values = {number: self.plan.seen.read(number).values[steps] for number in read}
        chosen = choose(policy, inputs, values, times[steps])
        columns = {replace(inputs.column(n), name=inputs.name(n)): values[n] for n in read}
        by_step = 0.0
        if isinstance(policy, _core.FittedPolicy) and policy.horizon > 1:
            columns[_STEP] = times[steps].astype(np.float64)
            by_step = float(np.mean(chosen != policy.act(values, 0 * times[steps])))
        rules = policy_rules(columns, chosen, self.data.action_labels)
        return replace(judgement, rules=rules, reads_step=by_step > _OFTEN)

    def _notes(self) -> Iterator[str]:
        data, policy, sample = self.data, self.plan.policy, self.plan.seen.trajectories
        text = f"Searched {len(data.rows):,} steps with {len(data.action_labels):,} actions"
        text += f", in {counted(sample.logged_episodes, 'episode')}." if sample.ordered else "."
        if cut := np.count_nonzero(data.endings[data.rows] == NEXT_UNKNOWN):
            text += f" The next state is unknown for {cut:,}, which still count for the reward."
        yield text
        used = {"find the state": len(data.rows) if self.found.tables else self.found.sampled_steps}
        used["judge the policy" if self.found.tables else "fit and judge the policy"] = sample.steps
        if some := [f"{steps:,} to {job}" for job, steps in used.items() if steps < len(data.rows)]:
            yield f"Of those steps, a random sample was used: {' and '.join(some)}."
        if not self.found.structure.state:
            yield (
                "No feature was seen to matter. Features that matter only together are sought up "
                "to a work budget, or up to max_order (--max-order); set that higher to go further."
            )
        if isinstance(data.action_labels[0], str):  # a stray spelling is an action of its own
            yield f"The actions are {listed(data.action_labels, _MAX_LISTED, repr)}."
        aim = f"with a discount of {self.discount:g}"
        if isinstance(policy, Policy):
            sampled = "by sampling, since the joint states are too many to solve"
            yield f"The policy is planned {'exactly' if policy.planner.exact else sampled}, {aim}."
            return
        aim = f"for episodes of {counted(policy.horizon, 'step')}" if policy.horizon else aim
        yield f"The policy is planned by fitted Q iteration, {aim}."
        if also := sorted(set(policy.inputs) - set(self.found.structure.state)):
            yield f"It also reads {self._listed(also)}, as the logging policy did."

    def _warnings(self) -> Iterator[str]:
        found, sample = self.found, self.plan.seen.trajectories
        if identifiers := [f for f, c in enumerate(self.data.schema.columns) if c.identifier]:
            yield f"Nearly every row has its own value of {self._listed(identifiers)}."
        if late := [n for n in found.whole.state if self.inputs.lag(n) > self.max_lag]:
            lag = self.inputs.deepest(late)
            yield (
                f"Earlier steps tell what the state does not: {self._listed(late)}. An effect may "
                "be delayed, or may change in the course of an episode, and the policy cannot see "
                f"it. Give max_lag={lag} (--max-lag {lag})."
            )
        elif found.tables and (late := [n for n in found.whole.state if self.inputs.lag(n)]):
            yield f"The state may lack {self._listed(late)}, whose effect no sum of terms fits."
        if self.max_lag and not sample.ordered:
            yield "max_lag has no effect, since the rows are not in the order of their episodes."
        if self.plan.rule_is_fixed and found.rule_parents:
            yield (
                f"The state is unreliable: the action is all but fixed by "
                f"{self._listed(found.rule_parents)}, so their effects cannot be told from its own."
            )
        binned = [
            n for n in self.inputs.present(found.structure.state) if self.inputs.column(n).binned
        ]
        if len(self.data.propensities) and self.plan.verdict.doubt == "unsupported":
            yield "Check that each propensity is the chance of the very action that was taken."
        elif binned and self.plan.verdict.doubt in ("unfit", "unsupported"):
            yield (
                f"If the numbers in {self._listed(binned)} are labels, such as a state's number, "
                "name the column in `categorical` (--categorical)."
            )

    def _listed(self, numbers: Sequence[int]) -> str:
        return listed(numbers, _MAX_LISTED, self.inputs.name)
