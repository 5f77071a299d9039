"""`fsee run`: learn online."""

import inspect
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from fsee._cli.shared import Json, Report, Seed, emit, parse_settings

# Each name's class in fsee.agents, and the settings that the name implies.
_AGENTS: dict[str, tuple[str, dict[str, Any]]] = {
    "auto": ("AutoFSEE", {}),
    "fsee": ("FSEE", {"exploration": "passive", "m": 30}),
    "fsee-directed": ("FSEE", {"exploration": "directed"}),
    "met-rmax": ("MetRMax", {}),
    "lse-rmax": ("LSERMax", {}),
    "flat-rmax": ("FlatRMax", {}),
    "q-learning": ("QLearning", {}),
    "random": ("RandomAgent", {}),
}


def run(
    env: Annotated[str, typer.Argument(help="A Gymnasium id, or module:factory.")],
    agent: Annotated[
        str | None,
        typer.Option(metavar="NAME", help=f"One of {', '.join(_AGENTS)}.  [default: auto]"),
    ] = None,
    steps: Annotated[int, typer.Option(min=1, help="How many steps to take.")] = 10_000,
    distractors: Annotated[int, typer.Option(min=0, help="Irrelevant features to add.")] = 0,
    seed: Seed = 0,
    agent_settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="An agent setting.")
    ] = None,
    env_settings: Annotated[
        list[str] | None,
        typer.Option("--env-set", metavar="KEY=VALUE", help="An environment setting."),
    ] = None,
    factored_rewards: Annotated[
        bool, typer.Option("--factored-rewards", help="Show the agent each reward factor.")
    ] = False,
    bins: Annotated[int, typer.Option(min=2, help="Bins for each real-valued feature.")] = 8,
    edges: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=A,B,...", help="The cut points of a real-valued feature."),
    ] = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the agent at the end, or on Ctrl-C.")
    ] = None,
    resume: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Go on with a saved agent.")
    ] = None,
    report: Report = None,
    as_json: Json = False,
) -> None:
    """Learn online, and explain which features matter."""
    import numpy as np

    from fsee import _io
    from fsee._cli.environments import open_env
    from fsee._io.atomic import require_writable
    from fsee._report.text import describe
    from fsee._train import train
    from fsee.envs import AddDistractors

    agent_seed, env_seed = np.random.SeedSequence(seed).generate_state(2).tolist()
    if resume and (agent or agent_settings):
        raise ValueError("A resumed agent keeps its kind and settings; drop --agent and --set.")
    if save:
        require_writable(save)
    agent = agent or "auto"
    make_agent, settings = _look_up(agent, parse_settings("--set", agent_settings))
    made_with, cuts = parse_settings("--env-set", env_settings), parse_settings("--edges", edges)
    with open_env(env, made_with, bins, cuts) as task:
        world = AddDistractors(task, distractors, seed) if distractors else task
        if resume:
            learner = _resumed(resume, world)
            agent = _name_of(learner)
            env_seed += learner._log.steps  # or it would meet the same luck again
        else:
            learner = make_agent(
                world.observation_space, world.action_space, **{"seed": agent_seed} | settings
            )
        try:
            history = train(
                learner, world, steps, env_seed, factored_rewards=factored_rewards, verbose=True
            )
        except KeyboardInterrupt:
            if save:
                _io.save(learner, save)
                print(f"Stopped at step {learner._log.steps:,} and saved.", file=sys.stderr)
            raise typer.Exit(130) from None
        if save:
            _io.save(learner, save)

    explanation, returns = learner.explain(), history.episode_returns
    result = {
        "env": env,
        "agent": agent,
        "steps": steps,
        "total_reward": history.total_reward,
        "episodes": len(returns),
        "selected_features": list(learner.selected_features),
        **asdict(explanation),
    }
    if planner := getattr(learner, "planner", None):
        result["planner"] = planner
    late = history.rewards[steps * 4 // 5 :].mean()
    lines = [
        f"{agent} on {env}, {steps:,} steps"
        + (", on the sampling planner" if planner == "sampling" else ""),
        f"Total reward {history.total_reward:,.6g}; {late:.4g} a step in the last fifth",
    ]
    if len(returns):
        late = returns[len(returns) * 4 // 5 :].mean()
        lines.append(f"Episodes {len(returns):,}; mean return {late:.4g} in the last fifth")
    emit(as_json, result, [*lines, "", *describe(explanation)])
    if report:
        from fsee._cli.pages import run_page

        run_page(report, lines[0], learner, history)


def _look_up(name: str, settings: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    from fsee import agents

    if name not in _AGENTS:
        raise ValueError(f"There is no agent {name!r}; choose from {', '.join(_AGENTS)}.")
    class_name, implied = _AGENTS[name]
    kind = getattr(agents, class_name)
    known = list(inspect.signature(kind).parameters)[2:]  # those after the two spaces
    for key in settings:
        if key not in known:
            raise ValueError(f"Agent {name} has no setting {key!r}; it has {', '.join(known)}.")
    return kind, implied | settings


def _resumed(path: Path, world: Any) -> Any:
    from fsee import agents, load
    from fsee._data.spaces import ActionSchema, SpaceSchema

    learner = load(path)
    if not isinstance(learner, agents.Agent):
        raise ValueError(f"{str(path)!r} holds a {type(learner).__name__}, not an agent.")
    spaces = SpaceSchema.of(world.observation_space), ActionSchema.of(world.action_space)
    if (learner._observations, learner._actions) != spaces:
        raise ValueError(
            f"The agent in {str(path)!r} learned on other features or actions; give the same "
            "environment, --env-set, --distractors, --bins and --edges."
        )
    return learner


def _name_of(learner: Any) -> str:
    kind, settings = type(learner).__name__, learner._settings()
    for name, (class_name, implied) in _AGENTS.items():
        if class_name == kind and implied.items() <= settings.items():
            return name
    return kind
