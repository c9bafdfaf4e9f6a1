"""`who` and `whos`."""

from collections.abc import Sequence
from math import prod
from typing import Any

lazy import numpy as np

from pyoctave.runtime.arguments import parse_string_args
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import get_class_name, get_shape
from pyoctave.values.errors import format_dimensions, make_unsupported_error
from pyoctave.values.predicates import is_complex
from pyoctave.values.types import (
    Array,
    BuiltinResult,
    Cell,
    Range,
    Struct,
    Value,
    make_object_array,
    make_struct_value,
)
from pyoctave_stdlib.language.variables import filter_names
lazy from pyoctave.runtime.interpreter import Interpreter
lazy from pyoctave.runtime.workspace import Workspace

_SCREEN_WIDTH = 80
_KEYS = ("name", "size", "bytes", "class", "global", "sparse", "complex", "nesting", "persistent")


def format_columns(names: Sequence[str]) -> str:
    """Return `names` in columns that fit the screen width, in column-major order."""
    width = max(map(len, names)) + 2
    rows = -(-len(names) // max(_SCREEN_WIDTH // width, 1))
    lines = ("".join(name.ljust(width) for name in names[row::rows]) for row in range(rows))
    return "".join(line.rstrip() + "\n" for line in lines)


def _select_variables(
    args: Sequence[Value], function_name: str, workspace: Workspace
) -> tuple[str, dict[str, Value]]:
    """Return the heading of the list, and the variables in it."""
    words = parse_string_args(args, function_name)
    if "-file" in words:
        raise make_unsupported_error(f"{function_name} -file")
    if words[:1] == ["global"]:
        heading, words = "Global variables:", words[1:]
        values: dict[str, Value | None] = {
            name: shared.value for name, shared in sorted(workspace.interp.globals.items())
        }
    else:
        heading = "Variables visible from the current scope:"
        values = {name: workspace.get(name) for name in workspace.get_names()}
    patterns = [word for word in words if word != "-regexp"]
    names = filter_names(values, patterns, "-regexp" in words) if patterns else values
    return heading, {name: value for name in names if (value := values[name]) is not None}


@builtin
def who(*args: Value, interp: Interpreter, nout: int) -> Cell | None:
    """who, who pattern ..., who global, who -regexp pattern, names = who (...)

    List the names of the variables, or of those that fit patterns with `*` and `?`.

    Example: x = 1; who
    """
    with interp.open_workspace() as workspace:
        heading, values = _select_variables(args, "who", workspace)
    if nout:
        return Cell.column(list(values))
    if values:
        interp.stdout.write(f"{heading}\n\n{format_columns(list(values))}\n")
    return None


def _describe_variable(
    interp: Interpreter, name: str, value: Value, workspace: Workspace
) -> dict[str, Any]:
    function, is_global = workspace.function, workspace.is_global(name)
    nesting: dict[str, Value] = {
        "function": function.name if function else "top scope",
        "level": 1.0,
    }
    attributes = (
        name,
        Array(np.array([get_shape(value)], float)),
        24.0 if type(value) is Range else interp.call("sizeof", value),
        get_class_name(value),
        is_global,
        False,
        is_complex(value),
        Struct(nesting),
        function is not None and name in function.persistent and not is_global,
    )
    return dict(zip(_KEYS, attributes))


def _format_table(rows: list[dict[str, Any]], params: Sequence[str]) -> str:
    shapes = [[int(size) for size in row["size"].data.flat] for row in rows]
    name_width = max(6, *(len(row["name"]) for row in rows))
    before = max(6, *(len(str(shape[0])) for shape in shapes))
    after = max(15, *(len(format_dimensions(shape[1:])) + 1 for shape in shapes))

    def line(marks: str, name: str, size: tuple[str, str], size_in_bytes: str, kind: str) -> str:
        dims = f"{size[0]:>{before}}{size[1]:<{after}}"
        return f"  {marks:<6} {name:<{name_width}} {dims}  {size_in_bytes:>12}  {kind}\n"

    text = line("Attr", "Name", ("S", "ize"), "Bytes", "Class")
    text += line("====", "====", ("=", "==="), "=====", "===== ")
    for row, shape in zip(rows, shapes):
        flags = {"c": row["complex"], " ": False, "f": row["name"] in params}
        flags |= {"g": row["global"], "p": row["persistent"]}
        marks = "".join(letter if is_set else " " for letter, is_set in flags.items())
        size = str(shape[0]), "x" + format_dimensions(shape[1:])
        text += line(marks, row["name"], size, f"{row['bytes']:.0f}", row["class"])
    totals = {"element": sum(map(prod, shapes)), "byte": int(sum(row["bytes"] for row in rows))}
    counted = [f"{count} {unit}{'' if count == 1 else 's'}" for unit, count in totals.items()]
    return f"{text}\nTotal is {counted[0]} using {counted[1]}\n\n"


@builtin
def whos(*args: Value, interp: Interpreter, nout: int) -> BuiltinResult:
    """whos, whos pattern ..., whos global, facts = whos (...)

    List variables as `who` does, each with its size, its bytes and its class.

    Example: x = eye (3); whos x
    """
    with interp.open_workspace() as workspace:
        heading, values = _select_variables(args, "whos", workspace)
        rows = [
            _describe_variable(interp, name, value, workspace) for name, value in values.items()
        ]
        params = workspace.function.definition.params if workspace.function else []
    if nout:
        return make_struct_value(make_object_array(map(Struct, rows), (-1, 1)), _KEYS)
    if rows:
        scope = f"variables in scope: {rows[0]['nesting'].fields['function']}"
        interp.stdout.write(f"{heading}\n\n{scope}\n\n{_format_table(rows, params)}")
    return None
