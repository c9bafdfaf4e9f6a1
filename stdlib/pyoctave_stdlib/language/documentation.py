"""Finding out where a function comes from and what it does."""

import os
import re
from inspect import cleandoc
from typing import Any

from pyoctave.runtime.arguments import parse_string_args
from pyoctave.runtime.builtin import Builtin, builtin
from pyoctave.runtime.functions import Script, UserFunction
from pyoctave.values.conversion import encode_octave_string
from pyoctave.values.errors import OctaveError
from pyoctave.values.types import BuiltinResult, Cell, FunctionHandle, Value
lazy from pyoctave.runtime.interpreter import Interpreter
lazy from pyoctave.syntax.lexer import extract_definition_text

_COMMENTS = re.compile(r"\s*?^((?:[ \t]*[%#].*\n)+)", re.MULTILINE)
_NOT_HELP = re.compile(r"[%#\s]*(Copyright|Author|SPDX-License)|#!")
_OVERVIEW = """\
help NAME       says what a function does, with an example
lookfor WORD    lists the functions whose summary has that word
who             lists your variables
"""


def _get_help_comment(function: UserFunction | Script) -> str:
    """Return the comment at the start of the file of `function`, or else after its signature."""
    text, starts = function.unit.source.text + "\n", [0]
    if isinstance(function, UserFunction):
        is_first = function.unit.compiled.is_function_file and function.name == function.unit.name
        starts = [0] * is_first + [text.index("\n", function.definition.pos) + 1]
    for start in starts:
        while found := _COMMENTS.match(text, start):
            if not _NOT_HELP.match(found[1]):
                return encode_octave_string(
                    re.sub(r"(?m)^[ \t]*[%#]+(?:[{}][ \t]*\n)?", "", found[1])
                )
            start = found.end()
    return ""


def get_help_text(function: FunctionHandle | None) -> str:
    """Return the docstring of a builtin, the help comment of a user's function, or ""."""
    if isinstance(function, Builtin):
        return encode_octave_string(cleandoc(function.declaration.doc)) + "\n"
    return _get_help_comment(function) if isinstance(function, UserFunction | Script) else ""


def _get_source_file(function: Any) -> str:
    """Return the file of a function that was found on the path."""
    unit = getattr(function, "unit", None)
    is_found = unit and (isinstance(function, Script) or unit.compiled.is_function_file)
    return encode_octave_string(unit.source.file) if unit and is_found else ""


def _describe_fileless(function: Any) -> str:
    return "command-line function" if isinstance(function, UserFunction) else "built-in function"


def _describe_origin(name: str, function: Any) -> str:
    if file := _get_source_file(function):
        kind = "script" if isinstance(function, Script) else "function"
        return f"'{name}' is a {kind} from the file {file}"
    return f"'{name}' is a {_describe_fileless(function)}"


def _require_function(interp: Interpreter, name: str, message: str) -> Any:
    if function := interp.find_function(name.removesuffix(".m")):
        return function
    error = interp.functions.make_undefined_error(name)
    raise error if error.is_interpreter_error else OctaveError(message, note=error.note)


@builtin
def help_(name: Value | None = None, *, interp: Interpreter, nout: int) -> str | None:
    """help name, text = help (name)

    Say what a function does. For one of your own, this is the comment at its start.

    Example: help deal
    """
    text = output = _OVERVIEW
    if name is not None:
        (name,) = parse_string_args([name], "help")
        function = _require_function(interp, name, f"help: '{name}' not found")
        text = get_help_text(function) or f"undocumented function: {name}\n"
        output = f"{_describe_origin(name, function)}\n\n{text}\n"
    if nout:
        return text
    interp.stdout.write(output)
    return None


@builtin
def lookfor(
    first: Value, word: Value | None = None, *, interp: Interpreter, nout: int
) -> BuiltinResult:
    """lookfor word, lookfor -all word, [names, summaries] = lookfor (word)

    List the functions whose name or summary has a word in it, or with -all their whole help.

    Example: lookfor keyword
    """
    *options, word = parse_string_args([first] if word is None else [first, word], "lookfor")
    if options not in ([], ["-all"]):
        raise OctaveError("lookfor: the only option is -all")
    found = {}
    interp.functions.refresh(rescan=True)
    for name in sorted(
        {*interp.functions.builtin_names, *interp.functions.get_user_function_names()}
    ):
        try:
            function = interp.find_function(name)
        except OctaveError:
            continue  # a file that does not parse has no help to search
        text = get_help_text(function)
        paragraph = text.split("\n\n")[isinstance(function, Builtin) and "\n\n" in text]
        summary = " ".join(paragraph.split()).partition(". ")[0]
        if word.lower() in f"{name} {text if options else summary}".lower():
            found[name] = summary
    if nout:
        return Cell.of(found), Cell.of(found.values())
    interp.stdout.write("".join(f"{name:<20} {summary}\n" for name, summary in found.items()))
    return None


@builtin
def which(first: Value, *more: Value, interp: Interpreter, nout: int) -> tuple[str, ...]:
    """which name ..., file = which (name)

    Say whether a name is a variable, a builtin or one of your functions, and from which file.

    Example: which deal
    """
    locations = []
    for name in parse_string_args((first, *more), "which"):
        with interp.open_workspace() as workspace:
            is_variable = workspace.get(name) is not None
        location, line = ("variable", f"'{name}' is a variable\n") if is_variable else ("", "")
        if not is_variable and (function := interp.find_function(name.removesuffix(".m"))):
            line = _describe_origin(name, function) + "\n"
            location = _get_source_file(function) or _describe_fileless(function)
        locations.append(location)
        interp.stdout.write("" if nout else line)
    return tuple(locations) if nout else ()


def _format_definition(interp: Interpreter, name: str, is_quiet: bool) -> str:
    with interp.open_workspace() as workspace:
        value = workspace.get(name)
    if value is not None:
        heading, text = f"{name} is a variable\n", interp.call("disp", value)
    elif os.path.isfile(interp.resolve_path(name)) and not interp.find_function(
        name.removesuffix(".m")
    ):
        heading, text = "", interp.call("fileread", name)
    else:
        function = _require_function(interp, name, f"type: '{name}' undefined")
        if not isinstance(function, UserFunction | Script):
            return f"{name} is a built-in function"
        source = function.unit.source.text
        if (file := _get_source_file(function)) or isinstance(function, Script):
            kind = "script" if isinstance(function, Script) else "function"
            heading, text = (
                f"{name} is the {kind} defined from: {file}\n\n",
                encode_octave_string(source),
            )
        else:
            heading = f"{name} is the command-line function:\n\n"
            text = (
                encode_octave_string(
                    extract_definition_text(function.unit.source, function.definition.pos)
                )
                + "\n\n"
            )
    return text if is_quiet else heading + text


@builtin
def type_(first: Value, *more: Value, interp: Interpreter, nout: int) -> Cell | None:
    """type name ..., type -q name, texts = type (name, ...)

    Show the code of one of your functions or scripts. -q leaves out the heading.

    Example: function y = twice (x), y = 2 * x; end; type twice
    """
    words = parse_string_args((first, *more), "type")
    texts = [_format_definition(interp, name, "-q" in words) for name in words if name != "-q"]
    if nout:
        return Cell.of(texts)
    interp.stdout.write("".join(f"{text}\n" for text in texts))
    return None
