"""The directories that are searched for functions and files."""

import os
from collections.abc import Iterable, Sequence

from pyoctave.runtime.arguments import parse_string_arg, parse_string_args, parse_string_list_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import (
    count_elements,
    encode_octave_string,
    to_condition,
    to_octave_string,
)
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_numeric_or_logical, is_string
from pyoctave.values.types import BuiltinResult, Cell, Value
lazy from pyoctave.runtime.interpreter import Interpreter


def _join_directories(directories: Iterable[str]) -> str:
    return encode_octave_string(os.pathsep.join(directories))


def _format_path(interp: Interpreter) -> str:
    return _join_directories([".", *interp.functions.path])


def _split_path_args(args: Sequence[Value], function_name: str) -> list[str]:
    return [
        name
        for word in parse_string_args(args, function_name)
        for name in word.split(os.pathsep)
        if name
    ]


def _resolve_existing_directories(
    interp: Interpreter, args: Sequence[Value], function_name: str
) -> list[str]:
    found = []
    for name in _split_path_args(args, function_name):
        if not os.path.isdir(interp.resolve_path(name)):
            interp.warn(f"{function_name}: {name}: No such file or directory")
        elif name != ".":
            found.append(interp.resolve_path(name))
    return found


def _set_path(interp: Interpreter, directories: Iterable[str]) -> None:
    interp.functions.path = list(dict.fromkeys(directories))
    interp.functions.refresh(rescan=True)
    interp.functions.invalidate_call_sites()


@builtin
def addpath(first: Value, *more: Value, interp: Interpreter, nout: int) -> str | None:
    """addpath (directory, ...), addpath (directory, ..., "-end"), old = addpath (...)

    Look for functions in these directories too: before those added earlier, or with "-end" after
    them.

    Example: addpath (pwd ())
    """
    before, at_end = _format_path(interp), False
    if more and is_string(more[-1]) and to_octave_string(more[-1]) in ("-begin", "-end"):
        at_end, more = to_octave_string(more[-1]) == "-end", more[:-1]
    elif more and is_numeric_or_logical(more[-1]):
        if count_elements(more[-1]) != 1 or more[-1] not in (0, 1):
            raise OctaveError("addpath: OPTION must be '-begin'/0 or '-end'/1")
        at_end, more = to_condition(more[-1]), more[:-1]
    added = _resolve_existing_directories(interp, (first, *more), "addpath")
    others = [directory for directory in interp.functions.path if directory not in added]
    _set_path(interp, others + added if at_end else added + others)
    return before if nout else None


@builtin
def rmpath(first: Value, *more: Value, interp: Interpreter, nout: int) -> str | None:
    """rmpath (directory, ...), old = rmpath (...)

    Stop looking for functions in these directories.

    Example: addpath (pwd ()); rmpath (pwd ())
    """
    before = _format_path(interp)
    for name in _split_path_args((first, *more), "rmpath"):
        directory = interp.resolve_path(name)
        if directory not in interp.functions.path:
            interp.warn(f"rmpath: {name}: not found")
        _set_path(interp, (other for other in interp.functions.path if other != directory))
    return before if nout else None


@builtin
def path(*args: Value, interp: Interpreter, nout: int) -> str | None:
    """path, text = path (), path (directories, ...)

    Show, return or replace the list of directories in which functions are looked for.

    Example: text = path ()
    """
    if args:
        _set_path(interp, _resolve_existing_directories(interp, args, "path"))
    elif not nout:
        directories = _format_path(interp).replace(os.pathsep, "\n")
        heading = "Octave's search path contains the following directories:"
        interp.stdout.write(f"\n{heading}\n\n{directories}\n\n")
    return _format_path(interp) if nout else None


@builtin
def restoredefaultpath(*, interp: Interpreter) -> str:
    """text = restoredefaultpath ()

    Undo every `addpath`.

    Example: restoredefaultpath ();
    """
    _set_path(interp, ())
    return _format_path(interp)


@builtin
def genpath(directory: Value, *skipped: Value, interp: Interpreter) -> str:
    """text = genpath (directory), genpath (directory, skip, ...)

    A directory and all those inside it, for `addpath`. Private and package directories are left
    out.

    Example: genpath ("lessons")
    """
    name = parse_string_arg(directory, "genpath: DIR")
    skip, top, found = (
        parse_string_args(skipped, "genpath") or ["private"],
        interp.resolve_path(name),
        [],
    )
    for candidate, inner, _ in os.walk(top):
        inner[:] = sorted(
            x for x in inner if x[0] not in "@+" and encode_octave_string(x) not in skip
        )
        found.append(name + encode_octave_string(candidate.removeprefix(top)))
    return os.pathsep.join(found)


@builtin
def rehash(*, interp: Interpreter) -> None:
    """rehash ()

    Notice function files that were added or edited while the script was running.

    Example: rehash ()
    """
    interp.functions.refresh(rescan=True)


def _search_directories(
    function_name: str,
    directories: Iterable[str],
    names: Value,
    option: Value | None,
    interp: Interpreter,
) -> Value:
    if option is not None and option != "all":
        raise OctaveError(f'{function_name}: "all" is only valid as the last argument')
    if not count_elements(names):
        raise OctaveError(f"{function_name}: FILE argument must not be empty")
    file_names = parse_string_list_arg(names, f"{function_name}: FILE argument")
    candidates = (
        interp.resolve_path(os.path.join(directory, name))
        for directory in directories
        for name in file_names
    )
    return _select_first_or_all(
        [encode_octave_string(candidate) for candidate in candidates if os.path.isfile(candidate)],
        option,
    )


def _select_first_or_all(found: list[str], option: Value | None) -> Value:
    if option is None:
        return found[0] if found else ""
    return Cell.column(found)


@builtin
def file_in_path(
    directories: Value, names: Value, option: Value | None = None, *, interp: Interpreter
) -> BuiltinResult:
    """full = file_in_path (directories, file), file_in_path (directories, file, "all")

    The full name of the first such file in a list of directories joined by `pathsep`, or empty.

    Example: file_in_path (".", "marks.txt")
    """
    candidates = parse_string_arg(directories, "file_in_path: PATH").split(os.pathsep)
    return _search_directories("file_in_path", candidates, names, option, interp)


@builtin
def file_in_loadpath(
    names: Value, option: Value | None = None, *, interp: Interpreter
) -> BuiltinResult:
    """full = file_in_loadpath (file), file_in_loadpath (file, "all")

    The full name of the first such file in the current directory or on the path, or empty.

    Example: file_in_loadpath ("marks.txt")
    """
    return _search_directories(
        "file_in_loadpath", _format_path(interp).split(os.pathsep), names, option, interp
    )


@builtin
def dir_in_loadpath(
    name: Value, option: Value | None = None, *, interp: Interpreter
) -> BuiltinResult:
    """full = dir_in_loadpath (directory), dir_in_loadpath (directory, "all")

    The full name of the first directory on the path whose name ends like this, or empty.

    Example: dir_in_loadpath ("exercises")
    """
    if not is_string(name):
        raise OctaveError("dir_in_loadpath: DIR must be a directory name")
    ending = os.sep + os.path.normpath(to_octave_string(name)).lstrip(os.sep)
    directories = map(encode_octave_string, interp.functions.path)
    return _select_first_or_all(
        [directory for directory in directories if directory.endswith(ending)], option
    )
