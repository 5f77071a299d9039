"""Pins the public names and signatures. After adding one, run this file to rewrite the list."""

import ast
import dataclasses
import inspect
from pathlib import Path

import gymnasium
import pytest
import typer

import fsee
from fsee._cli import app
from fsee._cli.reproduce import Name
from fsee._cli.run import _AGENTS
from fsee._kernels import SupersetResult, SweepResult
from fsee._report.rules import Decision, Rule

PINNED = Path(__file__).with_name("public_api.txt")
MODULES = (fsee, fsee.agents, fsee.envs)
UNNAMED_RESULTS = (Decision, Rule, SupersetResult, SweepResult)
PROTOCOLS = {"__call__", "__contains__", "__getitem__", "__iter__", "__len__"}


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


def describe_members(name, cls):
    ours = [base for base in cls.__mro__ if base.__module__.startswith("fsee.")]
    for member in sorted({member for base in ours for member in declared_in(base)}):
        if member in PROTOCOLS or not member.startswith("_"):
            value = getattr(cls, member, None)
            is_method = inspect.isfunction(value) or inspect.ismethod(value)
            yield f"{name}.{member}{signature(value) if is_method else ''}"


def describe_module(module):
    for short in sorted(module.__all__):
        name, value = f"{module.__name__}.{short}", getattr(module, short)
        if module is not fsee and short in fsee.__all__ and getattr(fsee, short) is value:
            yield f"{name} is fsee.{short}"
            continue
        # The dataclasses are results, which only fsee constructs.
        is_for_calling = callable(value) and not dataclasses.is_dataclass(value)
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
        yield f"fsee {name} {spelling}" + ("" if each.required else f" = {each.default}")


def surface():
    for module in MODULES:
        yield from describe_module(module)
    for cls in UNNAMED_RESULTS:
        yield from describe_members(cls.__name__, cls)
    yield from describe_environments()
    for name, command in sorted(typer.main.get_command(app).commands.items()):
        yield from describe_command(name, command)
    yield from (f"fsee reproduce {name}" for name in sorted(Name))
    yield from (f"fsee run --agent {name}" for name in sorted(_AGENTS))


def test_the_public_surface_is_the_pinned_one():
    assert list(surface()) == PINNED.read_text().splitlines()


@pytest.mark.parametrize("module", MODULES, ids=lambda module: module.__name__)
def test_nothing_else_looks_public(module):
    assert {name for name in dir(module) if not name.startswith("_")} == set(module.__all__)
    files = {path.stem for path in Path(module.__file__).parent.iterdir() if path.stem != "py"}
    assert {name for name in files if not name.startswith(("_", "."))} <= set(module.__all__)


if __name__ == "__main__":
    PINNED.write_text("".join(f"{line}\n" for line in surface()))
