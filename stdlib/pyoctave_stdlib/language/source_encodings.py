"""The encoding of source files."""

from pyoctave.runtime.arguments import parse_string_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.runtime.settings import declare_setting, parse_string_setting
from pyoctave.syntax.encodings import DEFAULT_ENCODING, normalize_encoding
from pyoctave.values.types import Value
lazy from pyoctave.runtime.interpreter import Interpreter

declare_setting(
    "mfile_encoding",
    lambda interp: interp.settings.get("mfile_encoding", DEFAULT_ENCODING),
    lambda interp, encoding: interp.change_setting("mfile_encoding", encoding),
    lambda value, name: normalize_encoding(parse_string_setting(value, name), name),
    'The encoding of the source files that are read from now on, such as "windows-1250".\n'
    "A line `encoding=NAME` in a directory's .oct-config file overrides it.",
)


@builtin
def dir_encoding(
    directory: Value, encoding: Value | None = None, *, interp: Interpreter, nout: int
) -> str | None:
    """old = dir_encoding (dir), dir_encoding (dir, encoding), dir_encoding (dir, "delete")

    Query or set the encoding of the source files in one directory.

    Example: encoding = dir_encoding (".")
    """
    path = interp.resolve_path(parse_string_arg(directory, "dir_encoding: DIR"))
    previous = interp.get_source_encoding(path)
    if encoding is not None:
        name = parse_string_arg(encoding, "dir_encoding: ENCODING")
        is_deletion = name.lower() == "delete"
        interp.directory_encodings[path] = (
            None if is_deletion else normalize_encoding(name, "dir_encoding")
        )
    return previous if nout else None
