"""`fsee run`: trains an agent online in a Gymnasium environment."""

import inspect
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

from fsee import _saved, agents
from fsee._cli.checkpoints import Checkpoints
from fsee._cli.environments import faults_keep_tracebacks, open_env
from fsee._cli.options import Json, Repeated, Report, Seed, count, pairs, parse_settings, path
from fsee._cli.output import finish, require_outputs
from fsee._encode.actions import Actions
from fsee._report.commands import run_document
from fsee._report.returns import Evaluation
from fsee._settings import between
from fsee._train import History
from fsee._train.loops import EPISODES, play, take_steps, time_limit
from fsee.envs import AddDistractors
from fsee.envs._features import features_of

# For each value of --agent: the agent's class, and the settings that the value implies.
_AGENTS: dict[str, tuple[type[agents.Agent], dict[str, Any]]] = {
    "auto": (agents.AutoFSEE, {}),
    "fsee": (agents.FSEE, {"exploration": "passive", "m": 30}),
    "fsee-directed": (agents.FSEE, {"exploration": "directed"}),
    "met-rmax": (agents.MetRMax, {}),
    "lse-rmax": (agents.LSERMax, {}),
    "flat-rmax": (agents.FlatRMax, {}),
    "q-learning": (agents.QLearning, {}),
    "random": (agents.RandomAgent, {}),
}
_AGENT = f"One of {', '.join(_AGENTS)}.  [default: auto]"
_DEFAULT_BINS = 8
_BINS = f"Bins for each real value.  [default: none for auto, else {_DEFAULT_BINS}]"
_ENDLESS_STEPS = 1000  # cuts off endless evaluation episodes; scaled to the run's length
_CHECKPOINT_SECONDS = 60
_CHECKPOINT = f"The time between saves during the run.  [default: {_CHECKPOINT_SECONDS}]"


def run(
    env: Annotated[str, typer.Argument(help="A Gymnasium id, or module:factory.")],
    agent: Annotated[str | None, typer.Option(metavar="NAME", help=_AGENT)] = None,
    steps: Annotated[int, count("How many steps to take.")] = 10_000,
    distractors: Annotated[int, count("Irrelevant features to add.", least=0)] = 0,
    seed: Seed = 0,
    agent_settings: Annotated[Repeated, pairs("--set", "An agent setting.")] = None,
    env_settings: Annotated[Repeated, pairs("--env-set", "An environment setting.")] = None,
    factored_rewards: Annotated[
        bool, typer.Option("--factored-rewards", help="Show the agent each reward factor.")
    ] = False,
    bins: Annotated[int | None, count(_BINS, least=2)] = None,
    edges: Annotated[Repeated, pairs("--edges", "A feature's cut points.", "NAME=A,B,...")] = None,
    save: Annotated[Path | None, path("Save the agent, however the run ends.")] = None,
    checkpoint: Annotated[float | None, typer.Option(metavar="SECONDS", help=_CHECKPOINT)] = None,
    resume: Annotated[Path | None, path("Go on with a saved agent.")] = None,
    report: Report = None,
    as_json: Json = False,
) -> None:
    """Learn online, and explain which features matter."""
    agent_seed, env_seed = np.random.SeedSequence(seed).generate_state(2).tolist()
    if resume and (agent or agent_settings):
        raise ValueError("A resumed agent keeps its kind and settings; drop --agent and --set.")
    if checkpoint is not None and not save:
        raise ValueError("--checkpoint needs --save, which names the file.")
    seconds = between("--checkpoint", _CHECKPOINT_SECONDS if checkpoint is None else checkpoint, 0)
    require_outputs({"--report": report}, resume)  # --save alone may replace the resumed agent
    require_outputs({"--save": save, "--report": report})
    agent = agent or "auto"
    make_agent, settings = _look_up(agent, parse_settings("--set", agent_settings))
    made_with = parse_settings("--env-set", env_settings)
    cuts = parse_settings("--edges", edges)
    saved = _saved_agent(resume) if resume else None

    stays_real = bins is None and (len(saved._observations.reals) > 0 if saved else agent == "auto")

    with (
        faults_keep_tracebacks(env),
        open_env(env, made_with, bins or _DEFAULT_BINS, cuts, stays_real) as task,
    ):
        world = AddDistractors(task, distractors, seed) if distractors else task
        if resume:
            _require_same_spaces(resume, saved, world)
            learner: Any = saved
            agent = _name_of(learner)
            env_seed += learner._steps_taken  # so that earlier random draws are not replayed
        else:
            learner = make_agent(
                world.observation_space, world.action_space, **{"seed": agent_seed} | settings
            )
        learn = partial(take_steps, learner, world, steps, env_seed, factored_rewards, True)
        if save:
            with (checkpoints := Checkpoints(learner, save, seconds)).running():
                history = learn(checkpoints.after_step)
            failure = checkpoints.failure
        else:
            history, failure = learn(), None
        explanation = learner.explain()
        evaluation = _evaluated(learner, world, history, env_seed + 1)

    result = {
        "env": env,
        "agent": agent,
        "steps": steps,
        "total_reward": history.total_reward,
        "episodes": len(history.episode_returns),
        "evaluation": evaluation.summary,
        "selected_features": list(learner.selected_features),
        **asdict(explanation),
    }
    if planner := getattr(learner, "planner", None):
        result["planner"] = planner
    title = f"{agent} on {env}"
    document = run_document(title, planner, learner._graph, explanation, history, evaluation)
    finish(as_json, result, document, report, failed=failure)


def _evaluated(learner: Any, world: Any, history: History, seed: int) -> Evaluation:
    """Evaluates the greedy policy, for up to half as many steps as training (2+ episodes)."""
    steps, cap = len(history.rewards), time_limit(world)
    if not cap or cap > steps:
        longest = int(np.diff(history.episode_ends, prepend=0).max(initial=1))
        cap = max(longest, min(_ENDLESS_STEPS, steps // 10))
    episodes = min(EPISODES, max(2, steps // 2 // cap))
    played, cut = play(learner, world, episodes, seed, cap, verbose=True)
    return Evaluation(played.episode_returns, cut, cap)


def _look_up(name: str, settings: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    if name not in _AGENTS:
        raise ValueError(f"There is no agent {name!r}; choose from {', '.join(_AGENTS)}.")
    kind, implied = _AGENTS[name]
    known = list(inspect.signature(kind).parameters)[2:]  # skips observation_space and action_space
    for key in settings:
        if key not in known:
            raise ValueError(f"Agent {name} has no setting {key!r}; it has {', '.join(known)}.")
    return kind, implied | settings


def _saved_agent(file: Path) -> agents.Agent:
    learner = _saved.load(file)
    if not isinstance(learner, agents.Agent):
        raise ValueError(f"{str(file)!r} holds a {type(learner).__name__}, not an agent.")
    return learner


def _require_same_spaces(file: Path, learner: Any, world: Any) -> None:
    features = features_of(world)
    actions = Actions.of(world.action_space, any_size=True, on_reals=len(features.reals) > 0)
    if (learner._observations, learner._actions) != (features, actions):
        raise ValueError(
            f"The agent in {str(file)!r} learned on other features or actions; give the same "
            "environment, --env-set, --distractors, --bins and --edges."
        )


def _name_of(learner: Any) -> str:
    for name, (kind, implied) in _AGENTS.items():
        if kind is type(learner) and implied.items() <= learner._settings().items():
            return name
    return type(learner).__name__
