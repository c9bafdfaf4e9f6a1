"""Decoding source files, and the `.oct-config` file that names a directory's encoding."""

import os
lazy import locale
lazy import re

lazy from bs4 import UnicodeDammit

from pyoctave.values.conversion import encode_octave_string
from pyoctave.values.errors import OctaveError

DEFAULT_ENCODING = "utf-8"
CONFIG_FILE_NAME = ".oct-config"
_MAX_CONFIG_BYTES = 2**16


def decode_text(data: bytes, encoding: str = DEFAULT_ENCODING) -> str:
    """Return `data` as text: by its byte-order mark, else as `encoding`, UTF-8 or Windows-1252."""
    if data.isascii():
        return data.decode()
    encodings = [_get_codec_name(encoding), "utf-8", "cp1252", "latin-1"]
    return UnicodeDammit(data, user_encodings=encodings).unicode_markup or ""


def _get_codec_name(encoding: str) -> str:
    return locale.getencoding() if encoding == "system" else encoding


def normalize_encoding(encoding: str, error_prefix: str) -> str:
    """Return the lower-case name of `encoding`, or raise if no text codec has that name."""
    name = encoding.lower() or "system"
    try:
        b" ".decode(_get_codec_name(name), "replace")
    except LookupError, ValueError:
        message = f"{error_prefix}: conversion from encoding '{encoding}' not supported"
        raise OctaveError(encode_octave_string(message)) from None
    return name


def get_config_directory(file: str) -> str:
    """Return the directory whose encoding `file` has. `private`, `+` and `@` ones inherit it."""
    directory = os.path.dirname(os.path.abspath(file))
    while (name := os.path.basename(directory)) == "private" or name.startswith(("+", "@")):
        directory = os.path.dirname(directory)
    return directory


def read_configured_encoding(directory: str) -> str | None:
    """Return the encoding that the `.oct-config` in `directory` names, if there is one."""
    path = os.path.join(directory, CONFIG_FILE_NAME)
    try:
        with open(path, "rb") as file:
            config = decode_text(file.read(_MAX_CONFIG_BYTES))
    except OSError:
        return None
    match = re.search(r"(?im)^[ \t]*encoding[ \t]*[=:][ \t]*([\w.:-]+)", config)
    return match and normalize_encoding(match[1], path)


def decode_source_file(data: bytes, file: str) -> str:
    """Return the text of `file` for a tool that has no session, and so no `mfile_encoding`."""
    configured = None if data.isascii() else read_configured_encoding(get_config_directory(file))
    return decode_text(data, configured or DEFAULT_ENCODING)
