"""save and load."""

import os
import time
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from io import BufferedReader
from typing import IO
lazy import gzip
lazy import zlib
lazy from gzip import compress

from pyoctave.runtime.arguments import parse_integer_arg, parse_string_arg
from pyoctave.runtime.builtin import builtin, make_usage_error
from pyoctave.values.conversion import to_octave_string
from pyoctave.values.errors import OctaveError, make_unsupported_error, warn
from pyoctave.values.predicates import is_string
from pyoctave.values.types import BuiltinResult, Struct, Value, make_empty_matrix
from pyoctave_stdlib.data import mat4_files, mat_files, octave_binary, octave_text
from pyoctave_stdlib.data.numeric_text import format_numeric_text, read_numeric_text
from pyoctave_stdlib.data.serialized_types import (
    UnsupportedValue,
    Variable,
    find_unsupported,
    make_damage_error,
)
from pyoctave_stdlib.data.text_files import make_text_stream, open_input_file, open_output_file
from pyoctave_stdlib.language.settings import SAVE_DEFAULTS
from pyoctave_stdlib.strings.identifiers import is_name
lazy from pyoctave.runtime.interpreter import Interpreter

_FORMAT_OPTIONS = {
    "text": "-text -t",
    "ascii": "-ascii -a",
    "binary": "-binary -b",
    "float-binary": "-float-binary -f",
    "v4": "-v4 -V4 -4 -mat4-binary",
    "v6": "-v6 -V6 -6 -mat -m -mat-binary",
    "v7": "-v7 -V7 -7 -mat7-binary",
    "v7.3": "-v7.3 -V7.3 -7.3",
    "hdf5": "-hdf5 -h -float-hdf5",
}
_FORMATS = {word: name for name, words in _FORMAT_OPTIONS.items() for word in words.split()}
_SWITCHES = ("-append", "-double", "-tabs", "-zip", "-z", "-struct")
_MAX_WARNINGS_PER_VARIABLE = 20
_DETECTION_BYTES = 4096
_GZIP_MAGIC = b"\x1f\x8b"


def _parse_string_args(args: Sequence[Value], function_name: str) -> list[str]:
    if not all(map(is_string, args)):
        note = f"give names in quotes, as in {function_name} ('results.mat', 'x')"
        raise OctaveError(
            f"{function_name if function_name == 'load' else ''}: all arguments must be strings",
            note=note,
        )
    return list(map(to_octave_string, args))


@builtin
def save(*args: Value, interp: Interpreter, nout: int) -> str | None:
    """save (file), save (options, file, name, ...), save (file, "-struct", name, field, ...)

    Store variables in a file; names may be patterns such as "x*". The format is Octave's text
    unless an option says "-v7" or "-v6" (for MATLAB), "-binary", or "-ascii" (numbers only, with
    "-double" and "-tabs"). "-append" adds to a file, "-zip" compresses it, and the file "-" is the
    screen. If saving fails, the old file is left as it was.

    Example: x = [1, 2; 3, 4]; save ("-v7", "results.mat", "x")
    """
    settings = SAVE_DEFAULTS | interp.settings
    format_name, switches, names = _parse_save_options(
        to_octave_string(settings["save_default_options"]).split()
        + _parse_string_args(args, "save")
    )
    if not names:
        raise make_usage_error("save")
    file, *patterns = names
    variables = _select_variables(interp, patterns, "-struct" in switches)
    path = interp.resolve_path(file)
    is_append = "-append" in switches and os.path.isfile(path) and os.path.getsize(path) > 0
    if is_append:
        _check_append_format(interp, file, format_name, "-zip" in switches)
    parts = _encode_variables(variables, format_name, switches, settings, has_header=not is_append)
    if "-zip" in switches:
        parts = iter([compress(b"".join(parts))])
    if file == "-":
        text = b"".join(parts).decode("latin-1")
        if nout:
            return text
        interp.stdout.write(text)
        return None
    error_message = f"save: unable to open output file '{file}'"
    with open_output_file(interp, file, "save", is_append, error_message) as opened:
        opened.writelines(parts)
    return None


def _parse_save_options(words: list[str]) -> tuple[str, set[str], list[str]]:
    """Return the format, the other options, and the file's name followed by what to save."""
    format_name, switches, names = "text", set(), []
    struct_name = []
    remaining = iter(words)
    for word in remaining:
        if word in _FORMATS:
            format_name = _FORMATS[word]
        elif word in _SWITCHES:
            switches.add("-zip" if word == "-z" else word)
            if word == "-struct" and not (struct_name := [next(remaining, "")])[0]:
                raise OctaveError("save: missing struct name")
        elif word.startswith("-") and word != "-":
            raise OctaveError(f"save: Unrecognized option '{word}'")
        else:
            names.append(word)
    if format_name == "v7.3":
        raise OctaveError("save: Matlab file format -v7.3 is not yet implemented")
    if format_name == "hdf5":
        raise make_unsupported_error("HDF5 files")
    return format_name, switches, names and [names[0], *struct_name, *names[1:]]


def _select_variables(interp: Interpreter, patterns: list[str], is_struct: bool) -> list[Variable]:
    with interp.open_workspace() as workspace:
        if is_struct:
            name, *patterns = patterns
            if not isinstance(struct := workspace.get(name), Struct):
                raise OctaveError(f"save: '{name}' is not a scalar structure")
            candidates = [Variable(*pair) for pair in struct.fields.items()]
            missing = f"save: no such field '{name}."
        else:
            names = workspace.get_names()
            candidates = [
                Variable(key, value, workspace.is_global(key))
                for key in names
                if (value := workspace.get(key)) is not None
            ]
            missing = "save: no such variable '"
    selected = [] if patterns else candidates
    for pattern in patterns:
        matches = [variable for variable in candidates if fnmatchcase(variable.name, pattern)]
        if not matches:
            warn(f"{missing}{pattern}'")
        selected += matches
    return selected


def _check_append_format(interp: Interpreter, file: str, format_name: str, is_zipped: bool) -> None:
    """Two formats in one file would make all of it unreadable."""
    with open_input_file(
        interp, file, "save", f"save: unable to open output file '{file}'"
    ) as opened:
        start = opened.read(_DETECTION_BYTES)
    is_same = start.startswith(_GZIP_MAGIC) == is_zipped
    if is_same and is_zipped:
        try:
            start = zlib.decompressobj(wbits=31).decompress(start, _DETECTION_BYTES)
        except zlib.error:
            is_same = False
    is_same = (
        is_same
        and mat_files.is_mat_file(start) == (format_name in ("v6", "v7"))
        and mat4_files.is_mat4_file(start) == (format_name == "v4")
        and start.startswith(octave_binary.MAGIC) == format_name.endswith("binary")
    )
    if not is_same:
        note = "give the same format option as when the file was first saved, such as -v7"
        raise OctaveError(f"save: cannot append to '{file}', which is in another format", note=note)


def _encode_variables(
    variables: list[Variable],
    format_name: str,
    switches: set[str],
    settings: dict[str, Value],
    has_header: bool,
) -> Iterator[bytes]:
    if format_name.startswith("v"):
        yield mat_files.encode_header() * (has_header and format_name != "v4")
        for variable in variables:
            yield _encode_mat_variable(variable, format_name)
    elif format_name.endswith("binary"):
        yield octave_binary.HEADER * has_header
        for variable in variables:
            yield from octave_binary.encode_variable(variable, format_name == "float-binary")
    elif format_name == "ascii":
        for name, value, _ in variables:
            text = format_numeric_text(name, value, "-double" in switches, "-tabs" in switches)
            yield text.encode("latin-1")
    else:
        if has_header and (header := to_octave_string(settings["save_header_format_string"])):
            header = header if header[0] in "#%" else "# " + header
            yield (time.strftime(header) + "\n").encode("latin-1", "replace")
        writer = octave_text.TextWriter(
            parse_integer_arg(settings["save_precision"], "save_precision")
        )
        for variable in variables:
            yield "".join(writer.format_variable(variable)).encode("latin-1")


def _encode_mat_variable(variable: Variable, format_name: str) -> bytes:
    try:
        if format_name == "v4":
            return mat4_files.encode_variable(variable)
        return mat_files.encode_variable(variable, format_name == "v7")
    except ValueError as error:
        message = f"save: error while writing '{variable.name}' to MAT file"
        raise OctaveError(message, note=f"{error}; the default text format can hold it") from None


@builtin
def load(*args: Value, interp: Interpreter, nout: int) -> BuiltinResult:
    """load (file), load (file, name, ...), s = load (file, ...), m = load (table)

    Load variables that `save` stored, in any format, or with an output return them as a struct.
    A plain table of numbers gives a matrix, by default named after its file; "-ascii" reads any
    file that way. A value of a type that pyoctave lacks is skipped with a warning.

    Example: x = 42; save ("answer.txt", "x"); s = load ("answer.txt")
    """
    words = _parse_string_args(args, "load")
    is_table = any(_FORMATS.get(word) == "ascii" for word in words)
    words = [word for word in words if word not in (*_FORMATS, "-force", "-import")]
    if not words:
        raise make_usage_error("load")
    name, *patterns = words
    name = _add_extension(interp, name)
    with open_input_file(interp, name, "load", f"load: unable to find file {name}") as file:
        contents = _read_contents(interp, name, file, is_table)
    if isinstance(contents, Iterator):
        variables = _resolve_placeholders(_filter_variables(contents, patterns), patterns)
        if not variables and (patterns or nout):
            raise OctaveError(f"load: empty name keyword or no data found in file '{name}'")
        contents = Struct({variable.name: variable.value for variable in variables})
    else:
        if patterns:
            warn(f"load: loaded ASCII file '{name}' -- ignoring extra args")
        variables = [Variable(_make_variable_name(name), contents)]
    if nout:
        return contents
    _assign_variables(interp, variables)
    return None


def _filter_variables(variables: Iterable[Variable], patterns: list[str]) -> list[Variable]:
    """Return the variables that match `patterns`. Of several with one name, the last counts."""
    matches = {
        variable.name: variable
        for variable in variables
        if not patterns or any(fnmatchcase(variable.name, pattern) for pattern in patterns)
    }
    return list(matches.values())


def _resolve_placeholders(variables: list[Variable], patterns: list[str]) -> list[Variable]:
    """Drop unsupported variables and set unsupported members to [], with a warning for each.

    Raises if `patterns` names an unsupported variable, or if no other variable remains.
    """
    supported = [variable for variable in variables if type(variable.value) is not UnsupportedValue]
    for name, value, _ in variables:
        if type(value) is UnsupportedValue and (name in patterns or not supported):
            raise make_unsupported_error(f"loading '{name}' ({value.type_name})")
    for name, value, _ in variables:
        messages: dict[str, None] = {}
        for path, type_name, container, key in find_unsupported(value, name):
            action = "skipped" if container is None else "replaced by []"
            messages[f"'{path}' is {action}: unsupported type ({type_name})"] = None
            if container is not None:
                container[key] = make_empty_matrix()
        shown = list(messages)[:_MAX_WARNINGS_PER_VARIABLE]
        if hidden_count := len(messages) - len(shown):
            shown.append(f"{hidden_count} more members of '{name}' are replaced by []")
        for message in shown:
            warn(f"load: {message}", "pyoctave:load-skipped")
    return supported


def _add_extension(interp: Interpreter, name: str) -> str:
    if not os.path.splitext(name)[1] and not os.path.isfile(interp.resolve_path(name)):
        for other in (name + ".mat", name + ".m"):
            if os.path.isfile(interp.resolve_path(other)):
                return other
    return name


def _read_contents(
    interp: Interpreter, name: str, file: IO[bytes], is_table: bool
) -> Iterator[Variable] | Value:
    """Return an iterator over the variables of `file`, or the matrix of a plain table."""
    start = file.peek(mat_files.HEADER_BYTES)  # type: ignore[attr-defined]
    if start.startswith(_GZIP_MAGIC):
        try:
            unzipped = BufferedReader(gzip.GzipFile(fileobj=file))
            return _read_contents(interp, name, unzipped, is_table)
        except OSError, EOFError, zlib.error:
            raise make_damage_error("compressed", name) from None
    if is_table:
        return read_numeric_text(make_text_stream(name, file))
    if start.startswith(octave_binary.MAGIC):
        return octave_binary.BinaryReader(interp, name, file.read()).read_variables()
    if mat_files.is_mat_file(start):
        return mat_files.read_variables(interp, name, file.read())
    if mat4_files.is_mat4_file(start):
        return mat4_files.read_variables(name, file.read())
    if start.startswith(b"\x89HDF"):
        raise make_unsupported_error("HDF5 files")
    source = make_text_stream(name, file)
    source.fill()
    if not octave_text.is_octave_text(source.text):
        return read_numeric_text(source)
    while source.fill():
        pass
    return octave_text.TextReader(interp, name, source.text).read_variables()


def _make_variable_name(file: str) -> str:
    stem = os.path.splitext(os.path.basename(file))[0]
    name = "".join(letter if letter.isascii() and letter.isalnum() else "_" for letter in stem)
    return name if is_name(name) else "X" + name


def _assign_variables(interp: Interpreter, variables: list[Variable]) -> None:
    for variable in variables:
        if not is_name(variable.name):
            raise OctaveError(f"load: invalid identifier '{variable.name}' found")
    with interp.open_workspace() as workspace:
        for name, value, is_global in variables:
            if is_global:
                workspace.link_global(name)
            workspace.set(name, value)


@builtin("open")
def open_(file: Value, *, interp: Interpreter, nout: int) -> BuiltinResult:
    """open (file), variables = open (file)

    Load a .mat file into the base workspace, or give its variables as a struct.

    Example: x = 1; save marks.mat x; open ("marks.mat")
    """
    name = parse_string_arg(file, "open: FILE")
    if not os.path.exists(interp.resolve_path(name)):
        raise OctaveError(f"open: unable to find file {name}")
    if not name.lower().endswith(".mat"):
        raise make_unsupported_error("opening a file in another program")
    variables = interp.call("load", name)
    if nout:
        return variables
    with interp.open_base_workspace() as workspace:
        for key, value in variables.fields.items():
            workspace.set(key, value)
    return None
