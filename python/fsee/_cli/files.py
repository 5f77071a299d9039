"""The options of the commands that read a table."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

File = Annotated[Path, typer.Argument(help="A CSV or TSV file, perhaps gzipped, or Parquet.")]
Target = Annotated[str, typer.Option(metavar="COL", help="The column to explain.")]
Categorical = Annotated[
    list[str] | None, typer.Option(metavar="COL", help="Read a column as categories. Repeatable.")
]
Ignore = Annotated[
    list[str] | None, typer.Option(metavar="COL", help="Leave a column out. Repeatable.")
]
Bins = Annotated[int, typer.Option(min=2, max=1024, help="Bins for each real-valued column.")]
Jobs = Annotated[int, typer.Option(help="Threads to use; -1 for one a core.")]


def _option(kind: Any, metavar: str, text: str, **limits: Any) -> Any:
    return Annotated[kind | None, typer.Option(metavar=metavar, help=text, **limits)]


_READING = {
    "separator": _option(str, "CHAR", "A character, or comma, semicolon, tab, pipe or space."),
    "decimal": _option(str, "CHAR", "The decimal mark: . or ,"),
    "skip": _option(int, "N", "The number of lines above the header.", min=0),
    "skip_footer": _option(int, "N", "The number of lines below the last row.", min=0),
    "encoding": _option(str, "NAME", "The text's encoding.  [default: utf-8]"),
    "missing": _option(list[str], "TEXT", "A mark of no value, in place of NA, ?... Repeatable."),
    "date_format": _option(str, "FORMAT", "How dates are written, such as %d/%m/%Y."),
}


def reads_a_file(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the reading options, which reach it as one `ReadOptions`, `reading`."""

    @functools.wraps(command)
    def with_options(**arguments: Any) -> None:
        from fsee._data.files import ReadOptions

        given = {name: value for name in _READING if (value := arguments.pop(name)) is not None}
        if "missing" in given:
            given["missing"] = tuple(given["missing"])
        command(**arguments, reading=ReadOptions(**given))

    parameters = [p for p in inspect.signature(command).parameters.values() if p.name != "reading"]
    parameters += [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
        for name, kind in _READING.items()
    ]
    vars(with_options)["__signature__"] = inspect.Signature(parameters)
    with_options.__annotations__ = {p.name: p.annotation for p in parameters}
    return with_options


def require_output(path: Path, *inputs: Path) -> None:
    """Refuses, before long work, a path that cannot be written or that would lose an input."""
    from fsee._io.atomic import require_writable

    if path.exists() and any(given.exists() and path.samefile(given) for given in inputs):
        raise ValueError(f"Cannot save to {str(path)!r}: this command reads it.")
    require_writable(path)
