"""The policy on a log's state, and the core's verdict on it."""

from dataclasses import dataclass

from fsee import _core
from fsee._encode.steps import Steps
from fsee._logs.encoded import EncodedLog
from fsee._logs.inputs import Inputs
from fsee._logs.policy import Policy
from fsee._logs.search import Finding

_FEWEST_STEPS, _MOST_STEPS = 20_000, 150_000
_MOST_CELLS = 60_000_000
"""Of steps by actions, and of steps by the length of an episode. Each takes about 4 bytes."""
_MOST_ROLLED_OUT = 8_000
"""The steps on which a policy is judged if it samples at each one."""


@dataclass(frozen=True)
class Plan:
    policy: Policy | _core.FittedPolicy
    plain_policy: _core.FittedPolicy | None
    """On the state's present features alone, if the policy also reads others."""
    verdict: _core.Verdict
    rule_is_fixed: bool
    seen: _core.Observations
    """The steps that it was judged on."""


def plan(
    data: EncodedLog, inputs: Inputs, found: Finding, discount: float, seed: int, threads: int
) -> Plan:
    actions, state = len(data.action_labels), found.structure.state
    steps = min(max(_MOST_CELLS // max(actions, found.longest_episode), _FEWEST_STEPS), _MOST_STEPS)

    def study(most_steps: int) -> tuple[_core.Study, _core.Observations]:
        read = [*state, *found.whole.state, *found.rule_parents]
        seen = inputs.observe(data, read, most_steps, seed)
        return _core.Study(seen, found.whole, found.rule_parents, discount, threads), seen

    if tables := found.tables:
        arities = [data.schema.arities[feature] for feature in state]
        log = Steps(*tables.narrow_log.arrays())
        policy = Policy(log, tables.narrow, arities, actions, discount, seed)
        judge, seen = study(steps if policy.planner.exact else _MOST_ROLLED_OUT)
        verdict = judge.judge(tables.narrow_log, tables.narrow, seed)
        return Plan(policy, None, verdict, judge.rule_is_fixed, seen)

    judge, seen = study(steps)
    # Without what the logging policy read, its choices would pass for effects of the actions.
    also = set(inputs.present(found.rule_parents)) - set(state)
    fitted, verdict = judge.plan_and_judge(found.structure, sorted({*state, *also}))
    present = inputs.present(state)
    plain = judge.plan(_core.Structure(present), present) if also else None
    return Plan(fitted, plain, verdict, judge.rule_is_fixed, seen)
