"""What all commands share: options, output, and the handling of bad input."""

import ast
import json
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from fsee._io.atomic import require_writable
from fsee._report.text import printable


def _checked_report(path: Path | None) -> Path | None:
    """Runs before the command. The suffix keeps a slip from replacing a table or a model."""
    if path is not None:
        if path.suffix.lower() not in (".html", ".htm"):
            raise ValueError(f"--report must end in .html, unlike {str(path)!r}.")
        require_writable(path)
    return path


Report = Annotated[
    Path | None,
    typer.Option(metavar="FILE.html", callback=_checked_report, help="Write a page with plots."),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Seed = Annotated[int, typer.Option(min=0, help="The source of all randomness.")]


def emit(as_json: bool, result: Mapping[str, Any], lines: Iterable[str]) -> None:
    """Prints `result` for a program, or `lines` for a person."""
    print(json.dumps(result) if as_json else "\n".join(map(printable, lines)))


@contextmanager
def bad_input_exits() -> Iterator[None]:
    """Turns the errors that bad input raises into one line and exit status 2."""
    try:
        yield
    except (typer.TyperException, ValueError, TypeError, OSError, MemoryError) as error:
        message = error.format_message() if isinstance(error, typer.TyperException) else str(error)
        print(f"Error: {printable(' '.join(message.split()))}", file=sys.stderr)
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
