"""What all commands share: options, output, and the handling of bad input."""

import ast
import json
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Annotated, Any

import typer

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Seed = Annotated[int, typer.Option(min=0, help="The source of all randomness.")]


def emit(as_json: bool, result: Mapping[str, Any], lines: Iterable[str]) -> None:
    """Prints `result` for a program, or `lines` for a person."""
    print(json.dumps(result) if as_json else "\n".join(map(_printable, lines)))


@contextmanager
def bad_input_exits() -> Iterator[None]:
    """Turns the errors that bad input raises into one line and exit status 2."""
    try:
        yield
    except (typer.TyperException, ValueError, TypeError, OSError, MemoryError) as error:
        message = error.format_message() if isinstance(error, typer.TyperException) else str(error)
        print(f"Error: {_printable(' '.join(message.split()))}", file=sys.stderr)
        sys.exit(2)


def parse_settings(option: str, pairs: Iterable[str] | None) -> dict[str, Any]:
    """Reads KEY=VALUE pairs. A value is a Python literal, true, false or none, or else text."""
    settings = {}
    for pair in pairs or ():
        key, equals, text = pair.partition("=")
        if not key or not equals:
            raise ValueError(f"{option} takes KEY=VALUE, not {pair!r}.")
        is_keyword = text.lower() in ("true", "false", "none")
        try:
            settings[key] = ast.literal_eval(text.capitalize() if is_keyword else text)
        except (ValueError, SyntaxError):
            settings[key] = text
    return settings


def _printable(line: str) -> str:
    """Escapes control characters, so that a name cannot drive the terminal."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in line)
