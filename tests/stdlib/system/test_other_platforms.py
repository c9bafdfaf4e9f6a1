"""The system builtins under simulated Windows and macOS behaviour."""

import errno
import ntpath
import os
import sys
import time
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyoctave.values.errors import UNSUPPORTED, OctaveError
from pyoctave_stdlib.system import directories, environment, epoch, file_names
from pyoctave_stdlib.system.time_format import format_time


@pytest.fixture
def windows(monkeypatch):
    for module in (environment, directories):
        monkeypatch.setattr(module, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(file_names, "os", SimpleNamespace(sep="\\", altsep="/", path=ntpath))
    monkeypatch.setattr(file_names, "SEPARATORS", "\\/")


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        (r"fullfile ('C:\data\', 'a/b.txt')", r"C:\data\a\b.txt"),
        (r"fullfile ('\\server\share', 'a')", r"\\server\share\a"),
        (r"fileparts ('C:\data/a.txt')", r"C:\data"),
        (r"is_absolute_filename ('C:\data')", True),
        ("is_absolute_filename ('/data')", True),
        ("is_absolute_filename ('C:data')", False),
    ],
)
def test_windows_paths(octave, windows, expression, expected):
    octave(f"result = {expression};")
    assert octave["result"] == expected


def test_windows_environment_names_ignore_case(octave, windows):
    code = "setenv ('Course', 'a'); disp (getenv ('COURSE')); unsetenv ('course');"
    assert octave(code + "disp (isenv ('Course'))") == "a\n0\n"


def test_windows_command_output_has_newline_endings(octave, windows, tmp_path):
    (tmp_path / "lines.py").write_text(r"import os; os.write(1, b'a\r\nb\r\n')")
    octave(f"[status, output] = system ('\"{sys.executable}\" lines.py');")
    assert octave["output"] == "a\nb\n"


def test_windows_has_no_ls_options(octave, windows):
    with pytest.raises(OctaveError) as failure:
        octave("ls -l")
    assert failure.value.identifier == UNSUPPORTED


def test_file_errors_use_the_c_library_message(octave, monkeypatch):
    def raise_windows_error(*paths):
        raise OSError(errno.ENOENT, "The system cannot find the file specified")

    monkeypatch.setattr(os, "replace", raise_windows_error)
    assert octave("[~, text] = rename ('a', 'b'); disp (text)") == "No such file or directory\n"


def test_times_before_1970_need_no_support_from_the_c_library(octave, monkeypatch):
    def restrict_range(convert):
        def convert_seconds(seconds):
            if seconds < 0:
                raise OSError(errno.EINVAL, "Invalid argument")
            return convert(seconds)

        return convert_seconds

    def make_time(fields):
        if fields[0] < 1970:
            raise OverflowError("mktime argument out of range")
        return time.mktime(fields)

    converters = {name: restrict_range(getattr(time, name)) for name in ("gmtime", "localtime")}
    monkeypatch.setattr(epoch, "time", SimpleNamespace(**converters, mktime=make_time))
    assert octave("puts (asctime (gmtime (-14182940)));") == "Sun Jul 20 20:17:40 1969\n"
    assert octave("printf ('%d', mktime (localtime (-14182940)))") == "-14182940"
    assert octave("disp (strptime ('1969-07-20', '%Y-%m-%d').yday)") == "200\n"


@given(st.integers(0, 2**32))
def test_strftime_agrees_with_datetime(seconds):
    template = "%Y %y %m %d %j %H %I %M %S %G %V %u %w %U %W %z"
    expected = datetime.fromtimestamp(seconds, UTC).strftime(template)
    assert format_time(template, *epoch.split_seconds(seconds, is_utc=True)) == expected
