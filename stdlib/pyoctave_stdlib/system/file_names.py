"""Taking file names apart, and making them."""

import os
lazy import tempfile

from pyoctave.runtime.arguments import parse_string_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import (
    count_elements,
    decode_octave_string,
    encode_octave_string,
    to_cell,
    to_octave_string,
)
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_cellstr, is_string
from pyoctave.values.types import BuiltinResult, Cell, Value
from pyoctave_stdlib.strings.text import EMPTY_STRING, make_logical_array, map_strings, zip_cells
from pyoctave_stdlib.system.environment import Environment
from pyoctave_stdlib.system.os_paths import describe_os_error, resolve_path
lazy from pyoctave.runtime.interpreter import Interpreter

SEPARATORS = os.sep + (os.altsep or "")


@builtin
def filesep(which: Value | None = None) -> str:
    """c = filesep, filesep ("all")

    The character between the directories of a file name.

    Example: ['data' filesep 'marks.txt']
    """
    if which is not None and parse_string_arg(which, "filesep: argument") != "all":
        raise OctaveError('filesep: argument must be "all"')
    return SEPARATORS if which else os.sep


@builtin
def pathsep() -> str:
    """c = pathsep

    The character between the directories of a search path.

    Example: strsplit (path, pathsep);
    """
    return os.pathsep


@builtin
def fileparts(file: Value) -> BuiltinResult:
    """[directory, name, extension] = fileparts (file)

    The parts of a file name. The extension includes its dot.

    Example: [directory, name, extension] = fileparts ('data/marks.txt')
    """
    if not is_string(file):
        raise OctaveError("fileparts: FILENAME must be a single string")
    text = to_octave_string(file)
    cut = max(map(text.rfind, SEPARATORS))
    directory, base = text[: max(cut, 1)] if cut >= 0 else "", text[cut + 1 :]
    name, dot, extension = base.rpartition(".")
    parts = (directory, name, dot + extension) if dot else (directory, base, "")
    return tuple(type(text)(part) or EMPTY_STRING for part in parts)


def _join_path(parts: tuple[Value, ...]) -> str:
    text = os.sep.join(to_octave_string(part) for part in parts if count_elements(part)).replace(
        "/", os.sep
    )
    # On Windows, two leading separators start a UNC path.
    prefix = os.sep if os.altsep and text.startswith(os.sep * 2) else ""
    while os.sep * 2 in text:
        text = text.replace(os.sep * 2, os.sep)
    return prefix + text


@builtin
def fullfile(*parts: Value) -> BuiltinResult:
    """file = fullfile (directory, ..., name)

    Join the parts of a file name. Cell arrays give several names.

    Example: fullfile ('data', 'marks.txt')
    """
    if not all(is_string(part) or is_cellstr(part) or not count_elements(part) for part in parts):
        raise OctaveError("fullfile: input must either be strings or cell strings")
    if Cell not in map(type, parts):
        return _join_path(parts) or EMPTY_STRING
    cells = list(map(to_cell, parts))
    error_message = "fullfile: cell string input must be scalar or of the same size"
    groups, shape = zip_cells(cells, error_message)
    return Cell.of(map(_join_path, groups), shape)


@builtin
def make_absolute_filename(file: Value, *, interp: Interpreter) -> str:
    """full = make_absolute_filename (file)

    A file name that starts at the root, whether or not the file exists.

    Example: full = make_absolute_filename ('marks.txt');
    """
    if not is_string(file):
        raise OctaveError("make_absolute_filename: FILE argument must be a filename")
    return encode_octave_string(resolve_path(interp, to_octave_string(file)))


@builtin
def canonicalize_file_name(file: Value, *, interp: Interpreter) -> BuiltinResult:
    """[full, status, message] = canonicalize_file_name (file)

    The full name of an existing file, with its links followed.

    Example: here = canonicalize_file_name ('.');
    """
    path = resolve_path(interp, parse_string_arg(file, "canonicalize_file_name: NAME"))
    try:
        os.stat(path)  # `realpath` accepts an empty path
        return encode_octave_string(os.path.realpath(path, strict=True)), 0, ""
    except OSError as error:
        return "", -1, describe_os_error(error)


@builtin
def is_absolute_filename(file: Value) -> bool:
    """tf = is_absolute_filename (file)

    True for a file name that starts at the root.

    Example: is_absolute_filename ('marks.txt')
    """
    # Unlike `os.path.isabs`, Octave needs no drive letter on Windows.
    return is_string(file) and os.path.splitdrive(to_octave_string(file))[1].startswith(
        tuple(SEPARATORS)
    )


@builtin
def is_rooted_relative_filename(file: Value) -> bool:
    """tf = is_rooted_relative_filename (file)

    True for a file name that starts with the directory "." or "..".

    Example: is_rooted_relative_filename ('../marks.txt')
    """
    return is_string(file) and to_octave_string(file).replace(os.sep, "/").split("/")[0] in (
        ".",
        "..",
    )


@builtin
def is_same_file(first: Value, second: Value, *, interp: Interpreter) -> BuiltinResult:
    """tf = is_same_file (file1, file2)

    Whether two names lead to one file or directory that exists. Either may be a cell array of
    names.

    Example: is_same_file ('.', pwd)
    """
    if not all(is_string(names) or is_cellstr(names) for names in (first, second)):
        kinds = "strings or cell arrays of strings"
        raise OctaveError(f"is_same_file: FILEPATH1 and FILEPATH2 must be {kinds}")
    cells = [to_cell(first), to_cell(second)]
    error_message = "is_same_file: cellstr arrays FILEPATH1 and FILEPATH2 must be the same size"
    pairs, shape = zip_cells(cells, error_message)
    paths = ([resolve_path(interp, to_octave_string(name)) for name in pair] for pair in pairs)
    return make_logical_array(
        (all(map(os.path.exists, p)) and os.path.samefile(*p) for p in paths), shape
    )


@builtin
def tilde_expand(file: Value) -> BuiltinResult:
    """full = tilde_expand (file)

    Replace a leading ~ by the home directory.

    Example: full = tilde_expand ('~/marks.txt');
    """
    return map_strings(
        lambda name: encode_octave_string(
            os.path.expanduser(decode_octave_string(name, "surrogateescape"))
        ),
        file,
        "tilde_expand: argument must be char or cellstr object",
    )


@builtin
def get_home_directory() -> str:
    """directory = get_home_directory

    The user's home directory.

    Example: home = get_home_directory;
    """
    return encode_octave_string(os.path.expanduser("~"))


@builtin
def tempdir(*, interp: Interpreter) -> str:
    """directory = tempdir

    The directory for temporary files.

    Example: directory = tempdir;
    """
    directory = interp.get_state(Environment).variables.get("TMPDIR") or tempfile.gettempdir()
    return encode_octave_string(os.path.join(directory, ""))


@builtin("tempname", "tmpnam")
def tempname(directory: Value = "", prefix: Value = "oct-", *, interp: Interpreter) -> str:
    """file = tempname, tempname (directory), tempname (directory, prefix)

    A name for a temporary file that does not exist yet.

    Example: file = tempname;
    """
    parent_directory, start = (
        parse_string_arg(directory, "tempname: DIR"),
        parse_string_arg(prefix, "tempname: PREFIX"),
    )
    if not parent_directory or not os.path.isdir(interp.resolve_path(parent_directory)):
        parent_directory = tempdir(interp=interp)
    while True:
        name = os.path.join(parent_directory, start + os.urandom(3).hex())
        if not os.path.lexists(interp.resolve_path(name)):
            return name
