"""`mfile_encoding`, `dir_encoding` and `.oct-config` select the encoding of source files."""

import pytest

from pyoctave.values.conversion import decode_octave_string
from pyoctave.values.errors import OctaveError


def write_function(path, text, encoding):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(f"function r = {path.stem} ()\n  r = '{text}';\nend\n".encode(encoding))


def test_mfile_encoding_applies_to_files_read_later(octave, tmp_path):
    write_function(tmp_path / "greet.m", "Привет", "cp1251")
    assert (
        octave("old = mfile_encoding ('CP1251'), mfile_encoding") == "old = utf-8\nans = cp1251\n"
    )
    assert decode_octave_string(octave("disp (greet ())")) == "Привет\n"


@pytest.mark.parametrize(
    "config",
    [b"encoding=windows-1250", b"\xef\xbb\xbf# Czech\r\nEncoding = Windows-1250\r\n"],
)
@pytest.mark.parametrize(("file", "call"), [("greet.m", "greet"), ("+cs/greet.m", "cs.greet")])
def test_oct_config_overrides_mfile_encoding(octave, tmp_path, config, file, call):
    write_function(tmp_path / "library" / file, "Příliš", "cp1250")
    (tmp_path / "library" / ".oct-config").write_bytes(config)
    code = f"mfile_encoding ('koi8-r'); addpath library; disp ({call} ())"
    assert decode_octave_string(octave(code)) == "Příliš\n"


def test_dir_encoding_overrides_oct_config_until_deleted(octave, tmp_path):
    write_function(tmp_path / "greet.m", "Привет", "koi8-r")
    (tmp_path / ".oct-config").write_text("encoding=cp1250\n")
    assert octave("old = dir_encoding ('.', 'KOI8-R')") == "old = cp1250\n"
    assert decode_octave_string(octave("disp (greet ())")) == "Привет\n"
    assert octave("dir_encoding ('.', 'delete'); now = dir_encoding ('.')") == "now = utf-8\n"


def test_byte_order_mark_overrides_the_selected_encoding(octave, tmp_path):
    write_function(tmp_path / "greet.m", "ação", "utf-8-sig")
    assert decode_octave_string(octave("mfile_encoding ('cp1251'); disp (greet ())")) == "ação\n"


@pytest.mark.parametrize("name", ["nope", "zlib"])
def test_unknown_encoding_is_an_error(octave, name):
    with pytest.raises(OctaveError, match=f"conversion from encoding '{name}' not supported"):
        octave(f"mfile_encoding ('{name}')")


def test_unknown_encoding_in_oct_config_names_the_file(octave, tmp_path):
    write_function(tmp_path / "greet.m", "ação", "cp1252")
    (tmp_path / ".oct-config").write_text("encoding=nope\n")
    with pytest.raises(OctaveError, match=r"\.oct-config: conversion from encoding 'nope'"):
        octave("greet ()")
