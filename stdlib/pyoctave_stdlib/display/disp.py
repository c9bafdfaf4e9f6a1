"""Printing values and lists on the terminal."""

lazy import numpy as np

from pyoctave.runtime.arguments import (
    is_given,
    parse_integer_arg,
    parse_string_arg,
    parse_string_list_arg,
)
from pyoctave.runtime.builtin import builtin
from pyoctave.values import display as shown
from pyoctave.values.display_options import DisplayOptions
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_char, is_numeric_or_logical, is_string
from pyoctave.values.quote_kind import copy_quote_kind
from pyoctave.values.types import BuiltinResult, Cell, Value
lazy from pyoctave.runtime.interpreter import Interpreter
lazy from pyoctave_stdlib.io.file_table import FileTable


@builtin
def disp(x: Value, *, interp: Interpreter, nout: int) -> BuiltinResult:
    """disp (x), str = disp (x)

    Print a value without its name. With an output, return the text instead.

    Example: disp ([1, 2; 3, 4])
    """
    text = (
        x + "\n" if isinstance(x, str) else shown.format_value(x, interp.get_state(DisplayOptions))
    )
    if nout:
        return copy_quote_kind(x, text)
    interp.stdout.write(text)
    return None


@builtin
def fdisp(fid: Value, x: Value, *, interp: Interpreter) -> None:
    """fdisp (fid, x)

    Write a value to an open file as `disp` would print it.

    Example: fdisp (stdout, [1, 2; 3, 4])
    """
    stream = interp.get_state(FileTable).get(fid, "fdisp")
    if not stream.write(shown.format_value(x, interp.get_state(DisplayOptions)), "fdisp"):
        raise OctaveError("fdisp: stream FID not open for writing")


def _get_argument_variable(interp: Interpreter) -> str:
    """Return the variable that is the first argument of the running builtin, or ""."""
    texts = interp.get_argument_texts()
    return texts[0] if texts and texts[0].isidentifier() else ""


@builtin
def display(x: Value, name: Value | None = None, *, interp: Interpreter) -> None:
    """display (x)

    Print a value as a statement without a semicolon does. Only a variable gets its name printed.

    Example: total = 12; display (total)
    """
    label = _get_argument_variable(interp) if name is None else parse_string_arg(name, "NAME")
    if label:
        interp.show(label, x)
    else:
        disp(x, interp=interp, nout=0)


@builtin
def celldisp(c: Value, name: Value | None = None, *, interp: Interpreter) -> None:
    """celldisp (c), celldisp (c, name)

    Print each item of a cell array under its own subscript, going into nested cell arrays.

    Example: celldisp ({1, {"two", 3}}, "c")
    """
    if not isinstance(c, Cell):
        raise OctaveError("celldisp: C must be a cell array")
    label = (
        parse_string_arg(name, "celldisp: NAME")
        if is_char(name)
        else _get_argument_variable(interp)
    )
    is_vector = c.data.size == max(c.shape)
    for linear_index, item in enumerate(c.items()):
        subscripts = (
            (linear_index,) if is_vector else np.unravel_index(linear_index, c.shape, order="F")
        )
        item_label = f"{label}{{{','.join(str(index + 1) for index in subscripts)}}}"
        if isinstance(item, Cell):
            celldisp(item, item_label, interp=interp)
        else:
            interp.stdout.write(
                f"{item_label} = \n\n{shown.format_value(item, interp.get_state(DisplayOptions))}\n"
            )


@builtin
def list_in_columns(
    names: Value, width: Value | None = None, prefix: Value = "", *, interp: Interpreter
) -> str:
    """str = list_in_columns (names), list_in_columns (names, width, prefix)

    Lay strings out in columns that fit WIDTH characters, by default those of the terminal.
    Each line starts with PREFIX.

    Example: list_in_columns ({"one", "two", "three", "four"}, 20)
    """
    items = parse_string_list_arg(names, "list_in_columns: ARG")
    line_width = interp.get_state(DisplayOptions).width
    if is_given(width):
        if not is_numeric_or_logical(width):
            raise OctaveError("list_in_columns: WIDTH must be an integer")
        line_width = parse_integer_arg(width, "list_in_columns: WIDTH")
    if not is_string(prefix):
        raise OctaveError("list_in_columns: PREFIX must be a string")
    line_prefix = parse_string_arg(prefix, "list_in_columns: PREFIX")
    if not items:
        return "\n"
    column = max(map(len, items)) + 2
    height = -(-len(items) // max((line_width - len(line_prefix)) // column, 1))
    rows = (items[row::height] for row in range(height))
    return "".join(
        line_prefix + "".join(item.ljust(column) for item in row[:-1]) + row[-1] + "\n"
        for row in rows
    )


def _control_terminal(interp: Interpreter, code: str) -> None:
    is_terminal = getattr(interp.stdout, "isatty", None)
    if is_terminal and is_terminal():
        interp.stdout.write(code)


@builtin
def clc(*_words: Value, interp: Interpreter) -> None:
    """clc

    Clear the terminal. Output that goes to a file or a pipe is left alone.

    Example: clc
    """
    _control_terminal(interp, "\x1b[H\x1b[2J")


@builtin
def home(*, interp: Interpreter) -> None:
    """home

    Clear the terminal and move the cursor to its top left corner.

    Example: home
    """
    clc(interp=interp)


@builtin
def beep(*, interp: Interpreter) -> None:
    """beep

    Ring the terminal's bell.

    Example: beep
    """
    interp.stdout.write("\a")
