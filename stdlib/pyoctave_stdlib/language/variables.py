"""Asking about variables and names, and clearing them."""

import os
from collections.abc import Callable, Iterable, Sequence
lazy import re
lazy from fnmatch import translate

from pyoctave.runtime.arguments import parse_string_arg, parse_string_args
from pyoctave.runtime.builtin import builtin, make_usage_error
from pyoctave.values.conversion import count_elements, encode_octave_string, to_octave_string
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_string
from pyoctave.values.types import BuiltinResult, Cell, Value
from pyoctave_stdlib.strings.identifiers import is_name
lazy from pyoctave.runtime.classes import find_builtin_class
lazy from pyoctave.runtime.interpreter import Interpreter
lazy from pyoctave.runtime.undefined_names import is_file_in_octave
lazy from pyoctave.runtime.workspace import Workspace
lazy from pyoctave.syntax.tokens import RESERVED

_CLEAR_OPTIONS = ("all", "classes", "exclusive", "functions", "global", "regexp", "variables")


@builtin
def isvarname(name: Value) -> bool:
    """tf = isvarname (name)

    Whether a string could be the name of a variable.

    Example: isvarname ("2nd")
    """
    return is_string(name) and is_name(to_octave_string(name))


@builtin
def iskeyword(name: Value | None = None) -> BuiltinResult:
    """tf = iskeyword (name), words = iskeyword ()

    Whether a name is a reserved word, or the list of them.

    Example: iskeyword ("end")
    """
    if name is None:
        return Cell.of(sorted(RESERVED), (-1, 1))
    return parse_string_arg(name, "iskeyword: NAME") in RESERVED


@builtin
def namelengthmax() -> float:
    """n = namelengthmax ()

    The longest name that MATLAB accepts too. Longer ones work here.

    Example: namelengthmax ()
    """
    return 63.0


def _get_file_exist_code(interp: Interpreter, name: str, includes_files: bool) -> float:
    paths = [interp.resolve_path(name)]
    paths += [
        interp.resolve_path(os.path.join(encode_octave_string(f), name))
        for f in interp.functions.path
    ]
    if includes_files and any(os.path.isfile(path + ".m") for path in paths):
        return 2.0
    if os.path.isdir(paths[0]):
        return 7.0
    return 2.0 if includes_files and any(map(os.path.exists, paths)) else 0.0


@builtin
def exist(name: Value, kind: Value = "any", *, interp: Interpreter) -> float:
    """code = exist (name), exist (name, kind)

    What a name is: 1 a variable, 2 a file, 5 a builtin, 7 a directory, 103 a function defined in a
    script, 0 nothing. `kind` limits the search to "var", "file", "dir" or "builtin".

    Example: x = 1; exist ("x", "var")
    """
    name = parse_string_arg(name, "exist: NAME") if count_elements(name) else ""
    kind = parse_string_arg(kind, "exist: TYPE") if count_elements(kind) else "any"
    if kind not in ("any", "var", "builtin", "dir", "file", "class"):
        raise OctaveError(f'exist: unrecognized type argument "{kind}"')
    if kind in ("any", "var"):
        with interp.open_workspace() as workspace:
            if workspace.get(name) is not None:
                return 1.0
    if not name or kind in ("var", "class"):
        return 8.0 if kind == "class" and find_builtin_class(interp, name) else 0.0
    if kind == "any" and name in interp.functions.defined:
        return 103.0
    if kind != "builtin" and (code := _get_file_exist_code(interp, name, kind != "dir")):
        return code
    if kind == "dir" or not interp.functions.is_visible(name.removesuffix(".m")):
        return 0.0

    if is_file_in_octave(name.removesuffix(".m")):
        return 0.0 if kind == "builtin" else 2.0
    return 0.0 if kind == "file" or name.endswith(".m") else 5.0


@builtin
def isglobal(name: Value, *, interp: Interpreter) -> bool:
    """tf = isglobal (name)

    Whether the variable of this name is declared `global` here.

    Example: global g; isglobal ("g")
    """
    with interp.open_workspace() as workspace:
        return workspace.is_global(parse_string_arg(name, "isglobal: NAME"))


@builtin
def ans(*, interp: Interpreter) -> None:
    """ans

    The last result that was not assigned to a variable.

    Example: 3 + 4; ans * 2
    """
    raise interp.functions.make_undefined_error("ans", interp.get_frame())


def filter_names(
    names: Iterable[str], patterns: Sequence[str], as_regexp: bool = False
) -> list[str]:
    """Return the `names` that match any of `patterns`: wildcards, or regular expressions."""
    if not as_regexp and all(map(str.isidentifier, patterns)):
        return [name for name in names if name in patterns]

    try:
        tests: list[Callable[[str], object]] = [
            re.compile(pattern).search if as_regexp else re.compile(translate(pattern)).match
            for pattern in patterns
        ]
    except re.error as error:
        raise OctaveError(f"invalid regular expression: {error}") from None
    return [name for name in names if any(test(name) for test in tests)]


def _clear_global(interp: Interpreter, workspace: Workspace, name: str) -> None:
    if workspace.is_global(name):
        workspace.clear(name)
    interp.globals[name].value = None


def _parse_clear_options(words: list[str], workspace: Workspace) -> set[str]:
    """Remove and return the leading options. `all` is one unless it is a variable's name."""
    options = set()
    spellings = {"-x": "exclusive"} | {f"-{name}": name for name in _CLEAR_OPTIONS}
    spellings |= {f"-{name[0]}": name for name in _CLEAR_OPTIONS if name != "exclusive"}
    while words and words[0] in spellings:
        options.add(spellings[words.pop(0)])
    is_bare = words[:1] in (["all"], ["classes"], ["functions"], ["global"], ["variables"])
    if is_bare and not options and workspace.get(words[0]) is None:
        options.add(words.pop(0))
    if len(options - {"exclusive", "regexp"}) > 1:
        raise make_usage_error("clear")
    return options


@builtin
def clear(*args: Value, interp: Interpreter) -> None:
    """clear, clear name ..., clear all, clear option pattern ...

    Remove variables: all of them, or those that fit patterns with `*` and `?`. The options are
    -all, -global, -functions, -variables, -regexp and -exclusive (keep what fits).

    Example: x = 1; clear x
    """
    patterns = parse_string_args(args, "clear")
    with interp.open_workspace() as workspace:
        options = _parse_clear_options(patterns, workspace)
        clears_all = bool(options & {"all", "classes"})

        def select_names(names: Iterable[str]) -> list[str]:
            names = list(names)
            if clears_all or not patterns:
                return names
            matching_names = filter_names(names, patterns, "regexp" in options)
            return (
                sorted({*names} - {*matching_names}) if "exclusive" in options else matching_names
            )

        if clears_all or "global" in options:
            for name in select_names(interp.globals):
                _clear_global(interp, workspace, name)
        variables = [] if options & {"global", "functions"} else select_names(workspace.get_names())
        for name in variables:
            workspace.clear(name)
        if clears_all or "functions" in options or (patterns and not options):
            interp.functions.clear_functions(
                {*select_names(interp.functions.get_loaded_function_names())} - {*variables}
            )


@builtin
def clearvars(*args: Value, interp: Interpreter) -> None:
    """clearvars, clearvars pattern ..., clearvars pattern ... -except pattern ...

    Remove variables, apart from those after -except. Patterns after -regexp are regular
    expressions, and -global removes global variables for everyone.

    Example: a = 1; b = 2; clearvars -except b
    """
    words = parse_string_args(args, "clearvars")
    is_global = words[:1] == ["-global"]
    words = words[is_global:]
    if "-global" in words:
        raise OctaveError("clearvars: '-global' must be the first option when present")
    if words.count("-except") > 1:
        raise OctaveError("clearvars: '-except' may only be specified once")
    split = words.index("-except") if "-except" in words else len(words)

    def matching_names(names: list[str], patterns: list[str]) -> set[str]:
        start = patterns.index("-regexp") if "-regexp" in patterns else len(patterns)
        return {
            *filter_names(names, patterns[:start]),
            *filter_names(names, patterns[start + 1 :], True),
        }

    with interp.open_workspace() as workspace:
        names = list(interp.globals) if is_global else workspace.get_names()
        selected = matching_names(names, words[:split]) if split else {*names}
        for name in sorted(selected - matching_names(names, words[split + 1 :])):
            if is_global:
                _clear_global(interp, workspace, name)
            else:
                workspace.clear(name)
