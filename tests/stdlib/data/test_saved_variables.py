"""`load` reads the files of Octave, MATLAB and earlier releases, and skips what pyoctave lacks.

formats/values.txt is what Octave 10.3 prints for the variables of formats/make_values.m.
"""

import struct
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
import scipy.io
import scipy.sparse

from pyoctave.values.errors import UNSUPPORTED, OctaveError
from support.paths import TESTS_DIRECTORY

FORMATS = TESTS_DIRECTORY / "formats"
EXPECTED = dict(line.split(" = ", 1) for line in (FORMATS / "values.txt").read_text().splitlines())
HANDLE_NAMES = {name for name in EXPECTED if "handle" in name or "inline" in name}
WRITERS = ["1/saved", "octave-10", "current"]
SKIPPED_WARNING = "warning: load: '{}' is skipped: unsupported type ({})"


def describe_file(octave, path):
    output = octave(f"""addpath ('{FORMATS}');
    for [value, name] = load ('{path}')
      printf ("%s = %s\\n", name, describe_value (value)); end""")
    return dict(line.split(" = ", 1) for line in output.splitlines())


def get_fixture(octave, writer, format_name):
    if writer != "current":
        return FORMATS / writer / f"{format_name}.dat"
    octave(f"addpath ('{FORMATS}'); save_values; clear all")
    return Path(f"{format_name}.dat").resolve()


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize(
    "format_name", ["text", "binary", "float-binary", "zip", "v6", "v7", "v7-zip", "v4"]
)
def test_every_type_of_value_is_loaded(octave, writer, format_name):
    actual = describe_file(octave, get_fixture(octave, writer, format_name))
    expected = dict(EXPECTED)
    if format_name == "v4":
        names = ["real_matrix", "complex_matrix", "char_matrix", "non_ascii", "empty_rows"]
        expected = {name: expected[name] for name in names}
    elif format_name.startswith("v"):
        expected = {name: text for name, text in expected.items() if name not in HANDLE_NAMES}
    elif writer == "1/saved":  # that release did not store the order of the parameters
        expected["inline_function"] = "inline[1 1] x - 2*y 3"
        assert "parameters of inline function 'x - 2*y' were not saved" in octave.stderr
    if format_name == "float-binary":
        expected["real_matrix"] = "double[2 2] 1 NaN 0.10000000149011612 -Inf"
    assert actual == expected


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("format_name", ["ascii", "ascii-double"])
def test_ascii_tables_are_loaded(octave, writer, format_name):
    path = get_fixture(octave, writer, format_name)
    assert octave(f"disp (mat2str (load ('{path}')))") == "[1 0.1;NaN -Inf]\n"


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("format_name", ["text", "binary"])
def test_special_types_keep_their_behaviour(octave, writer, format_name):
    octave(f"load ('{get_fixture(octave, writer, format_name)}')")
    code = """printf ("%s|", typeinfo (rising_range), typeinfo (single_diagonal), ...
        typeinfo (permutation), typeinfo (double_quoted), typeinfo (single_quoted));
    printf ("%d|%.4f", isglobal ("global_value"), capturing_handle (1))"""
    assert octave(code) == (
        "double_range|float diagonal matrix|permutation matrix|string|sq_string|1|4.1416"
    )


def test_a_text_file_converted_to_crlf_is_loaded(octave):
    contents = (FORMATS / "octave-10" / "text.dat").read_bytes()
    Path("crlf.dat").write_bytes(b"\xef\xbb\xbf" + contents.replace(b"\n", b"\r\n"))
    assert describe_file(octave, "crlf.dat") == EXPECTED


def test_a_range_with_a_zero_increment_stores_its_length(octave):
    Path("r").write_text("# name: r\n# type: range\n# base, length, increment\n7 3 0\n")
    assert octave("load r; disp (mat2str (r))") == "[7 7 7]\n"


@pytest.mark.parametrize("option", ["-text", "-binary"])
def test_a_handle_to_a_subfunction_is_restored(octave, option):
    Path("outer.m").write_text(
        "function h = outer (), h = @inner; end\nfunction y = inner (x), y = 2 * x; end\n"
    )
    octave(f"h = outer (); n = 1; save {option} kept h n; clear all; load kept")
    assert octave("disp (h (4))") == "8\n"
    Path("outer.m").unlink()
    assert octave("clear all; load kept; disp (exist ('h'))") == "0\n"
    assert "missing function file" in octave.stderr


@pytest.mark.parametrize("format_name", ["text", "binary", "v6", "v7"])
def test_unsupported_values_do_not_affect_the_others(octave, format_name):
    octave(f"load ('{FORMATS}/octave-10/unsupported-{format_name}.dat')")
    assert octave("printf ('%s ', who (){:})") == "a c s z "
    assert (
        octave("printf ('%d ', a, s.kept, c{2}, z, size (s.sp), size (c{1}))") == "1 2 3 4 0 0 0 0 "
    )
    warnings = octave.stderr.splitlines()
    assert [line.split("'")[1] for line in warnings] == ["sp", "sc", "sb", "obj", "s.sp", "c{1}"]
    assert warnings[0] == SKIPPED_WARNING.format("sp", "sparse matrix")
    assert warnings[3] == SKIPPED_WARNING.format("obj", "foo object")


@pytest.mark.parametrize("format_name", ["text", "binary", "v4", "v6", "v7"])
def test_the_selection_is_applied_before_unsupported_values(octave, format_name):
    path = FORMATS / "octave-10" / f"unsupported-{format_name}.dat"
    assert octave(f"load ('{path}', 'z'); disp (z)") == "4\n" and not octave.stderr
    for selection in ("'a', 'sp'", "'s[pc]'"):
        with pytest.raises(OctaveError, match=r"loading 'sp' \(sparse matrix\)") as raised:
            octave(f"load ('{path}', {selection})")
        assert raised.value.identifier == UNSUPPORTED


def test_a_handle_that_captures_an_unsupported_value_is_skipped(octave):
    sparse = "# name: A\n# type: sparse matrix\n# nnz: 1\n# rows: 1\n# columns: 1\n1 1 2\n"
    handle = "# name: f\n# type: function handle\n@<anonymous>\n@() sum (A)\n# length: 1\n"
    nested = "# name: g\n# type: function handle\n\n\n"
    Path("kept").write_text(handle + sparse + nested + "# name: x\n# type: scalar\n1\n")
    assert octave("load kept; printf ('%s', who (){:})") == "x"
    assert "captures sparse matrix" in octave.stderr and "nested function" in octave.stderr


def test_warnings_are_merged_for_struct_arrays_and_limited_for_cell_arrays(octave):
    cell, records = np.empty((30, 2), object), np.empty(30, [("m", object)])
    cell.fill(scipy.sparse.eye_array(2).tocsc())
    records["m"] = cell[:, 0]
    scipy.io.savemat("many.mat", {"records": records, "cell": cell})
    assert octave("load many.mat; disp (isempty ([records.m, cell{:}]))") == "1\n"
    warnings = octave.stderr.splitlines()
    assert len(warnings) == 22 and "40 more members of 'cell'" in warnings[-1]


class MatWriter:
    """Encodes elements as MATLAB does, in either byte order."""

    def __init__(self, byte_order):
        self.byte_order = byte_order

    def pack(self, layout, *numbers):
        return struct.pack(self.byte_order + layout, *numbers)

    def encode_element(self, code, body):
        if 0 < len(body) <= 4:
            return self.pack("I", len(body) << 16 | code) + body.ljust(4, b"\0")
        return self.pack("II", code, len(body)) + body + bytes(-len(body) % 8)

    def encode_array(self, class_code, shape, name, *parts):
        flags = self.encode_element(6, self.pack("II", class_code, 0))
        size = self.encode_element(5, self.pack(f"{len(shape)}i", *shape)) if shape else b""
        return self.encode_element(
            14, flags + size + self.encode_element(1, name) + b"".join(parts)
        )

    def encode_text(self, name, text):
        units = text.encode("utf-16-le" if self.byte_order == "<" else "utf-16-be")
        return self.encode_array(4, (1, len(units) // 2), name, self.encode_element(4, units))

    def encode_struct(self, name, **fields):
        keys = b"".join(key.encode().ljust(32, b"\0") for key in fields)
        header = self.encode_element(5, self.pack("i", 32)) + self.encode_element(1, keys)
        return self.encode_array(2, (1, 1), name, header, *fields.values())

    def encode_object(self, name, class_name):
        reference = self.encode_array(13, (1, 1), b"", self.encode_element(6, bytes(4)))
        names = (self.encode_element(1, text) for text in (b"MCOS", class_name))
        return self.encode_array(17, None, name, *names, reference)

    def encode_handle(self, name, function, handle_type):
        texts = {"function": function, "type": handle_type}
        details = self.encode_struct(b"", **{k: self.encode_text(b"", v) for k, v in texts.items()})
        return self.encode_array(16, (1, 1), name, self.encode_struct(b"", function_handle=details))

    def encode_file(self, *variables):
        return b"MATLAB 5.0".ljust(124) + self.pack("HH", 0x100, 0x4D49) + b"".join(variables)


@pytest.mark.parametrize("byte_order", "<>")
def test_a_matlab_file_with_objects_is_loaded(octave, byte_order):
    writer = MatWriter(byte_order)
    small_element = writer.encode_element(3, writer.pack("2h", -3, 300))
    contents = writer.encode_file(
        writer.encode_object(b"t", b"table"),
        writer.encode_handle(b"f", "abs", "simple"),
        writer.encode_handle(b"g", "sf%0@(x)x+a", "anonymous"),
        writer.encode_struct(
            b"s",
            dates=writer.encode_object(b"", b"datetime"),
            values=writer.encode_array(6, (1, 2), b"", small_element),
            label=writer.encode_text(b"", "é😀"),
        ),
        writer.encode_array(9, (1, 1), b"", writer.encode_element(2, b"\0")),  # the object data
    )
    Path("m.mat").write_bytes(contents)
    output = octave("load m.mat; printf ('%s ', who (){:}, mat2str (f (s.values)), s.label)")
    assert output.encode("latin-1").decode() == "f s [3 300] é😀 "
    assert SKIPPED_WARNING.format("t", "table object") in octave.stderr
    assert "'s.dates' is replaced by []: unsupported type (datetime object)" in octave.stderr
    assert len(octave.stderr.splitlines()) == 3


def test_scipy_text_with_several_rows_is_loaded(octave):
    scipy.io.savemat("t.mat", {"rows": np.array(["é😀", "ab"])})
    output = octave("load t.mat; printf ('%s|', rows(1, :), rows(2, :))")
    assert output.encode("latin-1").decode() == "é😀|ab    |"


def test_big_endian_version_4_is_loaded(octave):
    Path("m").write_bytes(struct.pack(">5i2s4h", 1030, 2, 1, 1, 2, b"z", 1, 2, 3, -4))
    assert octave("load m; disp (mat2str (z))") == "[1+3i;2-4i]\n"


@pytest.mark.parametrize("format_name", ["text", "binary", "v4", "v6", "v7"])
def test_a_truncated_file_is_an_error_or_loses_only_its_end(octave, format_name):
    contents = (FORMATS / "octave-10" / f"unsupported-{format_name}.dat").read_bytes()
    for length in range(1, len(contents), 7):
        Path("cut").write_bytes(contents[:length])
        with suppress(OctaveError):
            assert octave("s = load ('cut'); disp (s.a)") == "1\n"
    Path("cut").write_bytes(contents[:-6])
    with pytest.raises(OctaveError, match="trouble reading"):
        octave("load cut")


def test_the_ascii_option_reads_a_saved_matrix_as_a_table(octave):
    assert (
        octave("x = [1, 2; 3, 4]; save kept x; disp (class (load ('-ascii', 'kept')))")
        == "double\n"
    )


def test_float_binary_keeps_values_beyond_the_single_range(octave):
    assert (
        octave("x = [1e300, 1]; save -float-binary kept x; load kept; disp (x(1))")
        == "1.0000e+300\n"
    )


@pytest.mark.parametrize(("first", "second"), [("-v4", "-text"), ("-zip -binary", "-zip -text")])
def test_appending_another_format_is_an_error(octave, first, second):
    octave(f"x = 1; save {first} kept x")
    with pytest.raises(OctaveError, match="another format"):
        octave(f"save -append {second} kept x")
    assert octave(f"y = 2; save -append {first} kept y; disp (numfields (load ('kept')))") == "2\n"
