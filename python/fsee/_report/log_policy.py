"""The report on a policy planned from a log: its verdict, its rules and how it was planned."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from fsee._encode.column import Column
from fsee._logs.planning import PolicySample
from fsee._logs.policy import Decider, Policy
from fsee._phrases import counted
from fsee._report import log_tables
from fsee._report.evidence import Explanation
from fsee._report.logs import LogAccount
from fsee._report.policy_rules import amount_rules, policy_rules
from fsee._report.verdict import Judgement

_STEP = Column("steps so far", "ordered", "number")


@dataclass(frozen=True)
class PolicyAccount:
    log: LogAccount
    decider: Decider
    discount: float

    def described(self, sample: PolicySample) -> tuple[Judgement, Explanation, list[int]]:
        """Returns the verdict with summary rules, the explanation, and the inputs the rules use."""
        known, policy, read = self.log.known, self.decider.policy, list(sample.values)
        data, inputs, state = known.log.data, known.log.inputs, known.found.structure.state
        columns = {replace(inputs.column(n), name=inputs.name(n)): sample.values[n] for n in read}
        if reads_step := policy is not None and policy.horizon > 1:
            columns[_STEP] = self.log.trial.seen.trajectories.time[sample.steps].astype(np.float64)
        summarised = amount_rules if known.log.has_amounts else policy_rules
        rules, split_on = summarised(columns, sample.chosen, data.action_labels)
        judgement = self.log.judgement(planned=True, follows_logger=policy is None)
        judgement = replace(judgement, rules=rules, reads_step=reads_step)
        thin = log_tables.thin(data, state, policy) if isinstance(policy, Policy) else ()
        explanation = self.log.explanation(judgement, list(self._notes(read)), list(thin))
        return judgement, explanation, [read[place] for place in split_on if place < len(read)]

    def _notes(self, read: list[int]) -> Iterator[str]:
        policy, logger = self.decider
        if policy is None:
            return
        if isinstance(policy, Policy):
            sampled = "by sampling, since the joint states are too many to solve"
            method = "exactly" if policy.planner.exact else sampled
        else:
            method = "by fitted Q iteration"
        horizon = self.log.trial.seen.trajectories.horizon
        if policy.horizon or (horizon and not isinstance(policy, Policy)):
            aim = f"for episodes of {counted(horizon, 'step')}"
        else:
            aim = f"with a discount of {self.discount:g}"
        yield f"The policy is planned {method}, {aim}."
        if logger.inputs:
            yield (
                "It takes only actions that the log tried in like states, which it tells by "
                f"{self.log.listed(logger.inputs)}."
            )
        if also := sorted({*read} - {*self.log.known.found.structure.state, *logger.inputs}):
            yield f"It also reads {self.log.listed(also)}, as the logging policy did."
