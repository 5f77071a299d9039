"""The report on a log: how it was read, its selected state features, and a policy's verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from fsee import _core
from fsee._encode.column import Column
from fsee._logs.encoded import NEXT_UNKNOWN
from fsee._logs.inputs import Inputs
from fsee._logs.planning import Findings, Trial
from fsee._phrases import counted, listed
from fsee._report import log_tables
from fsee._report.evidence import Evidence, Explanation
from fsee._report.graph import NamedGraph
from fsee._report.labels import lookalike_warnings
from fsee._report.policy_rules import amount_text
from fsee._report.verdict import Judgement, judge

_MAX_LISTED = 12
_NOTABLE_NOVELTY = 0.02
_ECHO = "it only echoes the state: its own forecast from the kept features does as well"
_CAUSED = "it differs by action under the propensities, so it was taken to follow the action"


def named_graph(inputs: Inputs, graph: _core.Graph) -> NamedGraph:
    if not inputs.are_valid(graph.dynamics):
        raise ValueError("The network is for other features.")
    derived = {number: inputs.name(number) for number in graph.dynamics if inputs.lag(number)}
    return replace(NamedGraph.of(inputs.features.names, graph), derived=derived)


@dataclass(frozen=True)
class LogAccount:
    known: Findings
    trial: Trial

    def judgement(self, *, planned: bool, follows_logger: bool = False) -> Judgement:
        """The verdict on the policy. `planned` is true if fsee planned it, false if a user did."""
        log = self.known.log
        read = list(map(log.inputs.name, self.known.logger.logger.parents))
        return judge(self.trial, log.data, read, planned, follows_logger)

    def explanation(
        self, judgement: Judgement, notes: Sequence[str], warnings: Sequence[str]
    ) -> Explanation:
        """Each feature's evidence, with notes on the log and the given `notes` and `warnings`."""
        log, found = self.known.log, self.known.found
        data, graph = log.data, named_graph(log.inputs, found.graph)
        notes = [*judgement.lines, *self._notes(), *notes]
        action = Column("action", "category", "text", tuple(map(str, data.action_labels)))
        alike = lookalike_warnings([action, *data.schema.columns])
        warnings = [*data.warnings, *alike, *self._warnings(), *warnings]
        if found.tables:
            notes.append(log_tables.reward_note(data, found.tables.network))
            warnings += log_tables.unmodelled(graph, found.tables.network)
        reasons = dict.fromkeys(log.inputs.present(found.echoes), _ECHO)
        reasons |= {f: "it is constant" for f, c in enumerate(data.schema.columns) if c.constant}
        reasons |= dict.fromkeys(log.caused, _CAUSED)
        dropped = {f: Evidence(graph.names[f], False, reason) for f, reason in reasons.items()}
        return graph.explain(dropped, notes=notes, warnings=warnings)

    def listed(self, numbers: Sequence[int]) -> str:
        return listed(numbers, _MAX_LISTED, self.known.log.inputs.name)

    def _notes(self) -> Iterator[str]:
        log, found, sample = self.known.log, self.known.found, self.trial.seen.trajectories
        data, labels = log.data, log.data.action_labels
        actions = (
            f"amounts from {amount_text(labels[0])} to {amount_text(labels[-1])}"
            if log.has_amounts
            else counted(len(labels), "action")
        )
        text = f"Searched {len(data.rows):,} steps with {actions}"
        text += f", in {counted(sample.logged_episodes, 'episode')}." if sample.ordered else "."
        if sample.horizon != 1 and (cut := np.sum(data.endings[data.rows] == NEXT_UNKNOWN)):
            text += f" The next state is unknown for {cut:,}, which still count for the reward."
        yield text
        if log.has_subjects:
            yield "Nothing carries over from a row to the next, so each was read as an episode."
        if self.known.lasting and not self.known.lasting.cause.sways_dynamics:
            yield (
                "Something outside the log sways both the actions and the rewards of whole "
                "episodes, so actions are compared within each episode."
            )
        if log.labelled:
            yield (
                f"Read the numbers in {self.listed(log.labelled)} as labels, since each leads to "
                "results of its own, which its neighbours do not foretell."
            )
        used = {"find the state": len(data.rows) if found.tables else self.known.searched_steps}
        used["judge the policy"] = sample.steps
        if some := [f"{steps:,} to {job}" for job, steps in used.items() if steps < len(data.rows)]:
            yield f"Of those steps, a random sample was used: {' and '.join(some)}."
        if not found.structure.state:
            yield (
                "No feature was seen to matter. Features that matter only together are sought up "
                "to a work budget, or up to max_order (--max-order); set that higher to go further."
            )
        if isinstance(labels[0], str):  # listed so that a user can spot a misspelt action
            yield f"The actions are {listed(labels, _MAX_LISTED, repr)}."

    def _warnings(self) -> Iterator[str]:
        log, found, max_lag = self.known.log, self.known.found, self.known.search.max_lag
        inputs, doubt = log.inputs, self.trial.verdict.doubt
        if identifiers := [f for f, c in enumerate(log.data.schema.columns) if c.identifier]:
            yield f"Nearly every row has its own value of {self.listed(identifiers)}."
        lacking = [n for n in found.whole.state if inputs.lag(n) and n not in found.structure.state]
        if max_lag is not None and (late := [n for n in lacking if inputs.lag(n) > max_lag]):
            yield (
                f"Earlier steps tell what the state does not: {self.listed(late)}. An effect may "
                "be delayed, or may change in the course of an episode, and the policy cannot see "
                f"it. Give max_lag={inputs.deepest(late)} (--max-lag), or leave it out."
            )
        elif found.tables and lacking and not self.trial.drift.in_rewards:
            yield f"The state may lack {self.listed(lacking)}, whose effect no sum of terms fits."
        if max_lag and not self.trial.seen.trajectories.ordered:
            yield "max_lag has no effect, since the rows are not in the order of their episodes."
        if (novel := self.trial.verdict.novel_share) >= _NOTABLE_NOVELTY:
            yield (
                f"{novel:.0%} of the episodes meet a label that no other does, so about as many "
                "new ones will meet one that the log lacks. There the policy can only guess, and "
                "may get stuck for longer than the interval allows for. Log more episodes."
            )
        if doubt == "fixed_rule" and (read := self.known.logger.logger.parents):
            yield (
                f"The state is unreliable: the action is all but fixed by {self.listed(read)}, so "
                "their effects cannot be told from its own."
            )
