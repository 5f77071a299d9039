"""Pins the names that the manual documents. After adding one, run this file to rewrite the list."""

import ast
import dataclasses
import inspect
import re
from pathlib import Path
from typing import get_args, get_type_hints

import gymnasium
import pytest
import typer

import fsee
from fsee._cli import app

PINNED = Path(__file__).with_name("public_api.txt")
ROOT = Path(__file__).parents[1]
MODULES = (fsee, fsee.agents, fsee.envs)
PROTOCOLS = {"__call__", "__contains__", "__getitem__", "__iter__", "__len__"}


def documented_names():
    """Each word and flag that the manual sets as code."""
    pages = (page.read_text("utf-8") for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")])
    code = " ".join(span for text in pages for span in re.findall(r"(?s)```.*?```|`[^`]+`", text))
    return {*re.findall(r"\w+", code), *re.findall(r"[\w-]+", code), *PROTOCOLS}


DOCUMENTED = documented_names()


def signature(function):
    parameters = inspect.signature(function).parameters.values()
    bare = [each.replace(annotation=each.empty) for each in parameters if each.name != "self"]
    return str(inspect.Signature(bare))


def declared_in(cls):
    """The names in the class's source. At run time, scikit-learn plants more, by its version."""
    definition = ast.parse(inspect.getsource(cls)).body[0]
    for node in definition.body:
        if isinstance(node, ast.FunctionDef):
            yield node.name
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            yield ast.unparse(node.target if isinstance(node, ast.AnnAssign) else node.targets[0])
    for node in ast.walk(definition):
        match node:
            case ast.Attribute(value=ast.Name(id="self"), ctx=ast.Store()):
                yield node.attr


def members_of(cls):
    """The documented members, except Gymnasium's interface and scikit-learn's stored settings."""
    ours = [base for base in cls.__mro__ if base.__module__.startswith("fsee.")]
    members = {member for base in ours for member in declared_in(base)} & DOCUMENTED
    if issubclass(cls, gymnasium.Env):
        members -= {"action_space", "observation", "observation_space", "reset", "step"}
    if hasattr(cls, "get_params"):
        members -= set(inspect.signature(cls).parameters)
    for member in sorted(members):
        if member in PROTOCOLS or not member.startswith("_"):
            value = getattr(cls, member, None)
            is_method = inspect.isfunction(value) or inspect.ismethod(value)
            yield member + (signature(value) if is_method else "")


def describe_members(name, cls):
    inherited = []
    if fsee.agents.Agent in cls.__mro__[1:]:
        inherited = list(members_of(fsee.agents.Agent))
        yield f"{name} is an Agent"
    yield from (f"{name}.{member}" for member in members_of(cls) if member not in inherited)


def unnamed_results():
    X, y = [[0], [1]] * 20, [0, 1] * 20
    model = fsee.TsetlinClassifier(random_state=0).fit(X, y)
    decision = model.explain_prediction([1])
    return decision, model.rules_[0], fsee.superset_test(X, y, 1), fsee.sweep(X, y, 1)


def describe_module(module):
    for short in sorted(module.__all__):
        name, value = f"{module.__name__}.{short}", getattr(module, short)
        if module is not fsee and short in fsee.__all__ and getattr(fsee, short) is value:
            yield f"{name} is fsee.{short}"
            continue
        # The dataclasses that are not estimators are results, which only fsee constructs.
        is_result = dataclasses.is_dataclass(value) and not hasattr(value, "get_params")
        is_for_calling = callable(value) and not is_result
        yield name + (signature(value) if is_for_calling else "")
        if inspect.isclass(value):
            yield from describe_members(name, value)


def describe_environments():
    for name, spec in sorted(gymnasium.registry.items()):
        if spec.namespace == "fsee":
            cls = gymnasium.envs.registration.load_env_creator(spec.entry_point)
            yield name + signature(cls)
            yield from describe_members(name, cls)


def describe_command(name, command):
    for each in command.params:
        spelling = "/".join(each.opts + each.secondary_opts)
        if each.param_type_name == "argument":
            spelling = spelling.upper()
        if each.param_type_name == "argument" or each.opts[0] in DOCUMENTED:
            yield f"fsee {name} {spelling}" + ("" if each.required else f" = {each.default}")


def surface():
    for module in MODULES:
        yield from describe_module(module)
    for cls in map(type, unnamed_results()):
        yield from describe_members(cls.__name__, cls)
    yield from describe_environments()
    commands = typer.main.get_command(app).commands
    for name, command in sorted(commands.items()):
        yield from describe_command(name, command)
    experiments = get_args(get_type_hints(commands["reproduce"].callback)["name"])
    yield from (f"fsee reproduce {name}" for name in sorted(experiments) if name in DOCUMENTED)
    (agent,) = (each for each in commands["run"].params if each.opts == ["--agent"])
    agents = re.match(r"One of (.*?)\.", agent.help)[1].split(", ")
    yield from (f"fsee run --agent {name}" for name in sorted(agents) if name in DOCUMENTED)


def test_the_public_surface_is_the_pinned_one():
    assert list(surface()) == PINNED.read_text().splitlines()


def test_the_manual_names_every_pinned_parameter():
    assert set(re.findall(r"(?:\(|, )(\w+)(?=[=,)])", PINNED.read_text())) - DOCUMENTED == set()


@pytest.mark.parametrize("module", MODULES, ids=lambda module: module.__name__)
def test_nothing_else_looks_public(module):
    assert {name for name in dir(module) if not name.startswith("_")} == set(module.__all__)
    files = {path.stem for path in Path(module.__file__).parent.iterdir() if path.stem != "py"}
    assert {name for name in files if not name.startswith(("_", "."))} <= set(module.__all__)


if __name__ == "__main__":
    PINNED.write_text("".join(f"{line}\n" for line in surface()))
