"""The options that several commands share."""

import ast
import functools
import inspect
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

from fsee._read.files import ReadOptions


def column(text: str) -> Any:
    return typer.Option(metavar="COL", help=text)


def pairs(flag: str, text: str, metavar: str = "KEY=VALUE") -> Any:
    return typer.Option(flag, metavar=metavar, help=text)


def count(text: str, least: int = 1, **limits: Any) -> Any:
    return typer.Option(min=least, help=text, **limits)


def path(text: str, metavar: str = "FILE", **limits: Any) -> Any:
    return typer.Option(metavar=metavar, help=text, **limits)


Repeated = list[str] | None
File = Annotated[Path, typer.Argument(help="A table: CSV, Parquet, Excel and others.")]
Target = Annotated[str, column("The column to explain.")]
Group = Annotated[str | None, column("The subject, if rows can share one.  [default: found]")]
Time = Annotated[str | None, column("The rows' order in time.  [default: found]")]
Weight = Annotated[str | None, column("Each row's weight, or how many rows it stands for.")]
Independent = Annotated[
    bool, typer.Option("--independent", help="Do not search for rows that are related.")
]
Bins = Annotated[int, typer.Option(min=2, max=1024, help="Bins for each real-valued column.")]
Jobs = Annotated[int, typer.Option(help="Threads to use; -1 for one a core.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Seed = Annotated[int, typer.Option(min=0, help="The source of all randomness.")]
MaxOrder = Annotated[int | None, count("The most columns in one interaction.")]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler to send the jobs to.")
]
Cache = Annotated[
    Path | None,
    path("A folder that keeps finished jobs, to skip next time.", "DIRECTORY", file_okay=False),
]
Report = Annotated[Path | None, typer.Option(metavar="FILE.html", help="Write a page with plots.")]


def _option(kind: Any, metavar: str, text: str, **limits: Any) -> Any:
    return Annotated[kind | None, typer.Option(metavar=metavar, help=text, **limits)]


_CHOOSING = {
    "categorical": _option(list[str], "COL", "Read a column as categories. Repeatable."),
    "ignore": _option(list[str], "COL", "Leave a column out. Repeatable."),
}
_READING = {
    "separator": _option(str, "CHAR", "A character, or comma, semicolon, tab, pipe or space."),
    "decimal": _option(str, "CHAR", "The decimal mark: . or ,"),
    "skip": _option(int, "N", "The number of lines above the header.", min=0),
    "skip_footer": _option(int, "N", "The number of lines below the last row.", min=0),
    "encoding": _option(str, "NAME", "The text's encoding.  [default: utf-8]"),
    "missing": _option(list[str], "TEXT", "A mark of no value, in place of NA, ?... Repeatable."),
    "date_format": _option(str, "FORMAT", "How dates are written, such as %d/%m/%Y."),
    "no_header": Annotated[
        bool | None, typer.Option("--no-header", help="Name the columns `column 1` and so on.")
    ],
    "sheet": _option(str, "NAME", "A workbook's sheet, by name or by number from 1."),
}


def _taking(kinds: dict[str, Any], command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options `kinds` to a command, which gets them as `reading`, a `ReadOptions`."""

    @functools.wraps(command)
    def with_options(**arguments: Any) -> None:
        given = {name: value for name in kinds if (value := arguments.pop(name)) is not None}
        given |= {name: tuple(value) for name, value in given.items() if isinstance(value, list)}
        command(**arguments, reading=ReadOptions(**given))

    parameters = [p for p in inspect.signature(command).parameters.values() if p.name != "reading"]
    parameters += [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
        for name, kind in kinds.items()
    ]
    vars(with_options)["__signature__"] = inspect.Signature(parameters)
    with_options.__annotations__ = {p.name: p.annotation for p in parameters}
    return with_options


reads_a_file = functools.partial(_taking, _READING)
chooses_columns = functools.partial(_taking, _CHOOSING | _READING)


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
