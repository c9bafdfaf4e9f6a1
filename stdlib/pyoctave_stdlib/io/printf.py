"""Formatted output."""

from collections.abc import Sequence

lazy import numpy as np

from pyoctave.runtime.builtin import builtin, declare, make_usage_error
from pyoctave.values.conversion import count_elements, from_ndarray, get_first_row
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_char
from pyoctave.values.quote_kind import copy_quote_kind
from pyoctave.values.types import CHAR, BuiltinResult, DoubleQuoted, Value
from pyoctave_stdlib.io.file_table import FileTable
from pyoctave_stdlib.io.printf_format import compile_formatter
lazy from pyoctave.runtime.interpreter import Interpreter


def format_values(template: str, args: Sequence[Value], function_name: str) -> str:
    """Return `args` formatted as by `sprintf`. Escapes are expanded unless `template` is double-
    quoted.
    """
    return compile_formatter(template, function_name)(args)


def parse_template_arg(value: Value, function_name: str) -> str:
    """Return the first row of `value`, which must be a char array."""
    if not is_char(value):
        raise OctaveError(f"{function_name}: format TEMPLATE must be a string")
    return get_first_row(value)


@builtin
def sprintf(template: Value, *args: Value, nout: int) -> BuiltinResult:
    """str = sprintf (template, ...)

    The text that `printf` would print, as a string.

    Example: label = sprintf ("r = %.3f", 0.93369)
    """
    if not isinstance(template, str):
        template = parse_template_arg(template, "sprintf")
    text: Value = compile_formatter(template, "sprintf")(args)
    if not text:
        text = copy_quote_kind(template, from_ndarray(np.empty((1, 0), CHAR)))
    elif type(template) is DoubleQuoted:
        text = DoubleQuoted(text)
    return (text, "", count_elements(text)) if nout > 1 else text


@builtin
def printf(template: Value, *args: Value, interp: Interpreter, nout: int) -> float | None:
    """printf (template, ...)

    Print the arguments under the control of a template: %d for whole numbers, %f, %e and %g for
    others, %s for strings and %% for a percent sign, each with an optional width and precision.
    The template is used again and again until every element has been printed.

    Example: printf ("%5d %7.2f\\n", [1, 2; 0.5, 0.25])
    """
    if not isinstance(template, str):
        template = parse_template_arg(template, "printf")
    text = compile_formatter(template, "printf")(args)
    interp.stdout.write(text)
    return float(len(text)) if nout else None


@builtin
def fprintf(first: Value, *args: Value, interp: Interpreter, nout: int) -> float | None:
    """fprintf (fid, template, ...), fprintf (template, ...), bytes = fprintf (...)

    Like `printf`, to the open file FID if one is given.

    Example: fprintf (stdout, "%d squared is %d\\n", 4, 16)
    """
    if type(first) is not float and is_char(first):
        text = compile_formatter(
            first if isinstance(first, str) else get_first_row(first), "fprintf"
        )(args)
        interp.stdout.write(text)
    elif args:
        streams, template = interp.get_state(FileTable), args[0]
        stream = streams.by_id.get(first) or streams.get(first, "fprintf")
        if template is not stream.last_template:
            stream.last_formatter = compile_formatter(
                parse_template_arg(template, "fprintf"), "fprintf"
            )
            stream.last_template = template
        text = stream.last_formatter(args[1:])
        if not stream.write(text, "fprintf"):
            text = ""
    else:
        raise make_usage_error("fprintf")
    return float(len(text)) if nout else None


@builtin
def puts(string: Value, *, interp: Interpreter) -> float:
    """status = puts (string)

    Print a string as it is. The status is 0, or -1 if it could not be printed.

    Example: puts ("no newline is added\\n");
    """
    return fputs(1.0, string, interp=interp)


@builtin
def fputs(fid: Value, string: Value, *, interp: Interpreter) -> float:
    """status = fputs (fid, string)

    Write a string as it is to an open file. The status is 0, or -1 if it could not be written.

    Example: fputs (stdout, "100% plain\\n");
    """
    stream = interp.get_state(FileTable).get(fid, "fputs")
    return 0.0 if is_char(string) and stream.write(get_first_row(string), "fputs") else -1.0


@builtin
def fflush(fid: Value, *, interp: Interpreter) -> float:
    """status = fflush (fid)

    Send what has been written so far on to the file or the screen.

    Example: fflush (stdout);
    """
    stream = interp.get_state(FileTable).get(fid, "fflush")
    if not stream.is_writable:
        stream.error = "fflush: stream not open for writing"
        return -1.0
    stream.flush("fflush")
    return 0.0


def _declare_standard_stream(name: str, fid: float, meaning: str) -> None:
    doc = f"fid = {name}\n\nThe file id of standard {meaning}.\n\nExample: fid = {name}"
    declare(name, lambda: fid, doc)


_declare_standard_stream("stdin", 0.0, "input")
_declare_standard_stream("stdout", 1.0, "output")
_declare_standard_stream("stderr", 2.0, "error")
