"""The current directory, and the contents of directories."""

import errno
import os
import stat as modes
import sys
from collections.abc import Callable
lazy import glob
lazy import shlex

from pyoctave.runtime.arguments import parse_string_arg, parse_string_list_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import (
    decode_octave_string,
    encode_octave_string,
    make_char_matrix,
    to_octave_string,
)
from pyoctave.values.errors import OctaveError, make_unsupported_error, warn
from pyoctave.values.types import BuiltinResult, Cell, Struct, Value, make_empty_matrix
from pyoctave_stdlib.containers.structs import build_struct_array
from pyoctave_stdlib.strings.text import make_logical_array
from pyoctave_stdlib.system.clock import to_local_datenum
from pyoctave_stdlib.system.environment import run_command
from pyoctave_stdlib.system.epoch import split_seconds
from pyoctave_stdlib.system.os_paths import describe_os_error, resolve_path
from pyoctave_stdlib.system.time_format import format_time
lazy from pyoctave.runtime.interpreter import Interpreter

_STAT_FIELDS = (
    "nlink",
    "uid",
    "gid",
    "rdev",
    "size",
    "atime",
    "mtime",
    "ctime",
    "blksize",
    "blocks",
)
_DIR_FIELDS = ("name", "folder", "date", "bytes", "isdir", "datenum", "statinfo")


@builtin
def pwd(*, interp: Interpreter) -> str:
    """directory = pwd

    The current directory.

    Example: here = pwd;
    """
    return encode_octave_string(interp.cwd)


@builtin("cd", "chdir")
def cd(directory: Value | None = None, *, interp: Interpreter, nout: int) -> BuiltinResult:
    """cd directory, cd (directory), previous = cd (directory)

    Change the current directory; by default, to the home directory.

    Example: cd (pwd)
    """
    previous = pwd(interp=interp)
    if directory is not None or not nout:
        name = "~" if directory is None else parse_string_arg(directory, "cd: DIR")
        path = interp.resolve_path(name)
        try:
            # Windows ignores the trailing ".", which elsewhere tests the search permission.
            if not modes.S_ISDIR(os.stat(os.path.join(path, ".")).st_mode):
                raise NotADirectoryError(errno.ENOTDIR, path)
        except OSError as error:
            raise OctaveError(f"{name}: {describe_os_error(error)}") from None
        interp.cwd = path
        interp.functions.invalidate_call_sites()
    return previous if nout else None


def expand_wildcards(interp: Interpreter, pattern: str) -> list[str]:
    """Return the sorted names of the existing files that match `pattern`."""
    if pattern and os.path.lexists(interp.resolve_path(pattern)):
        return [pattern]
    native = os.path.expanduser(decode_octave_string(pattern, "surrogateescape"))
    names = sorted(map(encode_octave_string, glob.glob(native, root_dir=interp.cwd)))
    return [name for name in names if os.path.lexists(interp.resolve_path(name))]


@builtin("glob")
def glob_files(patterns: Value, *, interp: Interpreter) -> BuiltinResult:
    """names = glob (pattern)

    The files whose names match a pattern with *, ? or [...], in a column of cells.

    Example: scripts = glob ('*.m');
    """
    listed = parse_string_list_arg(patterns, "glob: PATTERN")
    return Cell.column([name for pattern in listed for name in expand_wildcards(interp, pattern)])


def _list_entries(path: str) -> list[str]:
    return sorted(map(encode_octave_string, [".", "..", *os.listdir(path)]))


@builtin
def readdir(directory: Value, *, interp: Interpreter) -> BuiltinResult:
    """[names, status, message] = readdir (directory)

    The names in a directory, in a column of cells.

    Example: names = readdir ('.');
    """
    try:
        return (
            Cell.column(
                _list_entries(resolve_path(interp, parse_string_arg(directory, "readdir: DIR")))
            ),
            0,
            "",
        )
    except OSError as error:
        return Cell.column([]), -1, describe_os_error(error)


def _make_stat_struct(status: os.stat_result) -> Struct:
    first = {name: float(getattr(status, f"st_{name}")) for name in ("dev", "ino", "mode")}
    rest = {name: float(int(getattr(status, f"st_{name}", 0))) for name in _STAT_FIELDS}
    return Struct({**first, "modestr": modes.filemode(status.st_mode) + " ", **rest})


def _stat_path(path: str, follow: bool) -> tuple[Value, int, str]:
    try:
        return _make_stat_struct(os.stat(path, follow_symlinks=follow)), 0, ""
    except OSError as error:
        return make_empty_matrix(), -1, describe_os_error(error)


@builtin
def stat(file: Value, *, interp: Interpreter) -> BuiltinResult:
    """[info, status, message] = stat (file)

    The size, times and permissions of a file.

    Example: info = stat ('.');
    """
    return _stat_path(resolve_path(interp, parse_string_arg(file, "stat: NAME")), follow=True)


@builtin
def lstat(file: Value, *, interp: Interpreter) -> BuiltinResult:
    """[info, status, message] = lstat (file)

    Like stat, but describes a link itself.

    Example: info = lstat ('.');
    """
    return _stat_path(resolve_path(interp, parse_string_arg(file, "lstat: NAME")), follow=False)


def _test_paths(test: Callable[[str], bool], name: str, files: Value, interp: Interpreter) -> Value:
    names = parse_string_list_arg(files, f"{name}: F")
    flags = [bool(file) and test(interp.resolve_path(file)) for file in names]
    if isinstance(files, str):
        return flags[0]
    return make_logical_array(flags, files.shape if isinstance(files, Cell) else (len(flags), 1))


@builtin
def isfile(files: Value, *, interp: Interpreter) -> BuiltinResult:
    """tf = isfile (name)

    True for the name of an existing file that is not a directory.

    Example: isfile ('marks.txt')
    """
    return _test_paths(os.path.isfile, "isfile", files, interp)


@builtin("isfolder", "isdir")
def isfolder(files: Value, *, interp: Interpreter) -> BuiltinResult:
    """tf = isfolder (name)

    True for the name of an existing directory.

    Example: isfolder ('.')
    """
    return _test_paths(os.path.isdir, "isfolder", files, interp)


def _list_matches(interp: Interpreter, pattern: str) -> list[tuple[str, str]]:
    """Return the directory and name of each match, or of each entry of a sole directory match."""
    paths = list(map(interp.resolve_path, expand_wildcards(interp, pattern)))
    if len(paths) == 1 and os.path.isdir(paths[0]):
        try:
            return [(encode_octave_string(paths[0]), name) for name in _list_entries(paths[0])]
        except OSError as error:
            raise OctaveError(f"{pattern}: {describe_os_error(error)}") from None
    return [os.path.split(encode_octave_string(path)) for path in paths]


def _make_dir_entry(interp: Interpreter, directory: str, name: str) -> tuple[Value, ...]:
    path = interp.resolve_path(os.path.join(directory, name))
    status = os.stat(path, follow_symlinks=os.path.exists(path))
    seconds = int(status.st_mtime)
    date = format_time("%d-%b-%Y %H:%M:%S", *split_seconds(seconds))
    size, is_directory = float(status.st_size), modes.S_ISDIR(status.st_mode)
    return (
        name,
        directory,
        date,
        size,
        is_directory,
        to_local_datenum(seconds),
        _make_stat_struct(status),
    )


def _print_names(interp: Interpreter, names: list[str], *layout: Value) -> None:
    if names:
        interp.stdout.write(interp.call("list_in_columns", Cell.of(names), *layout))


@builtin
def dir_(pattern: Value = ".", *, interp: Interpreter, nout: int) -> BuiltinResult:
    """dir, dir (directory), list = dir (pattern)

    List a directory, or the files that match a pattern. The result is a struct array with the name,
    `folder`, date, bytes and isdir of each.

    Example: scripts = dir ('*.m');
    """
    found = _list_matches(interp, parse_string_arg(pattern, "dir: DIRECTORY argument"))
    if nout:
        rows = [_make_dir_entry(interp, *entry) for entry in found]
        return build_struct_array(_DIR_FIELDS, rows, (len(rows), 1))
    if not found:
        warn(f"dir: nonexistent directory '{to_octave_string(pattern)}'")
    _print_names(interp, [name for _, name in found])
    return None


def _list_visible_names(interp: Interpreter, pattern: str) -> list[str]:
    found = expand_wildcards(interp, pattern)
    if not found:
        note = f"nothing is called '{pattern}' in {pwd(interp=interp)}"
        raise OctaveError("ls: command exited abnormally with status 2", note=note)
    if len(found) > 1 or not os.path.isdir(interp.resolve_path(found[0])):
        return found
    return [name for _, name in _list_matches(interp, pattern) if not name.startswith(".")]


@builtin
def ls(*args: Value, interp: Interpreter, nout: int) -> BuiltinResult:
    """ls, ls pattern, ls -l, names = ls (...)

    List files. Options such as -l are passed to the system's own ls.

    Example: names = ls;
    """
    words = [parse_string_arg(arg, "ls: each argument") for arg in args] or ["."]
    if options := [word for word in words if word.startswith("-")]:
        if sys.platform == "win32":
            raise make_unsupported_error(f"the option {options[0]} of ls on Windows")
        files = [
            name
            for word in words
            if word not in options
            for name in expand_wildcards(interp, word) or [word]
        ]
        status, output = run_command(interp, shlex.join(["ls", *options, "--", *files]), nout > 0)
        if status:
            raise OctaveError(f"ls: command exited abnormally with status {status}")
        return make_char_matrix(output.splitlines()) if nout else None
    names = [name for word in words for name in _list_visible_names(interp, word)]
    if nout:
        return make_char_matrix(names)
    _print_names(interp, names)
    return None


@builtin
def what(directory: Value = ".", *, interp: Interpreter, nout: int) -> BuiltinResult:
    """what, what (directory), info = what (...)

    List the Octave files in a directory.

    Example: info = what;
    """
    name = parse_string_arg(directory, "what: DIR")
    path = interp.resolve_path(name)
    is_directory = os.path.isdir(path)
    if not is_directory and not nout:
        interp.stdout.write(f"{name} not found\n")
        return None
    names = _list_entries(path) if is_directory else []
    kinds = {
        kind: [name for name in names if name.endswith(f".{kind}")]
        for kind in ("m", "mat", "mex", "oct", "mdl", "slx", "p")
    }
    for kind, mark in (("classes", "@"), ("packages", "+")):
        kinds[kind] = [name[1:] for name in names if name.startswith(mark)]
    if not is_directory:
        return build_struct_array(("path", *kinds), [], (0, 1))
    if nout:
        lists = {kind: Cell.of(found, (-1, 1)) for kind, found in kinds.items()}
        return Struct({"path": encode_octave_string(path), **lists})
    for kind in ("m", "mat"):
        if kinds[kind]:
            gap = "\n" * (kind == "mat")
            interp.stdout.write(
                f"{gap}{kind.upper()}-files in directory {encode_octave_string(path)}:\n\n"
            )
            _print_names(interp, kinds[kind], make_empty_matrix(), "   ")
    return None
