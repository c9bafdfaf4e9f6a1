"""The errors for a function or an option that is not implemented."""

import pytest

from pyoctave.runtime.undefined_names import MATLAB, read_listing
from pyoctave.syntax.tokens import RESERVED
from pyoctave.values.errors import OctaveError

PROGRAM = "[3; 2], [1 1; 2 1], [4; 6], [0; 0], [], 'UU', 'CC', -1"


def get_error(octave, code):
    with pytest.raises(OctaveError) as raised:
        octave(code)
    return raised.value


@pytest.mark.parametrize(
    "code",
    [
        "sparse (1)",
        "audioplayer (1, 8000)",
        "matlab.net.base64encode (uint8 (1))",
        "syms x",
        "quadgk (@sin, 0, 1, 'Trace', true)",
        "quadgk (@sin, 0, 1, 1e-8, true)",
        f"glpk ({PROGRAM}, struct ('save', 1))",
        "lsode_options ('integration method', 'adams'); lsode (@(x, t) -x, 1, 0:2, 1)",
    ],
)
def test_an_unimplemented_octave_feature_is_unsupported(octave, code):
    error = get_error(octave, code)
    assert error.is_interpreter_error
    assert error.message.startswith("pyoctave does not have this")


def test_a_function_of_a_package_names_the_package(octave):
    assert "control package" in get_error(octave, "step (1)").note


def test_a_function_that_only_matlab_has_is_undefined_as_in_octave(octave):
    error = get_error(octave, "readtable ('marks.csv')")
    assert error.identifier == "Octave:undefined-function"
    assert "Octave does not" in error.note


@pytest.mark.parametrize("name", ["step", "limit", "count"])
def test_an_unset_variable_is_not_reported_as_an_unimplemented_function(octave, name):
    error = get_error(octave, f"{name} = {name} + 1;")
    assert error.identifier == "Octave:undefined-function"
    assert "MATLAB" not in error.note


def test_every_listed_unimplemented_function_is_unsupported(octave):
    listed = read_listing("octave_names.txt") | read_listing("package_names.txt")
    names = [name for name in listed if listed[name] != MATLAB and name.isidentifier()]
    unimplemented = [
        name for name in names if name not in RESERVED and not octave.interp.find_function(name)
    ]
    assert len(unimplemented) > 1000
    with octave.interp.execution_context():
        errors = map(octave.interp.functions.make_undefined_error, unimplemented)
        assert {error.identifier for error in errors} == {"pyoctave:unsupported"}


@pytest.mark.parametrize(
    "code",
    ["tukeywin (8)", "x = db2pow ();", "feval ('grp2idx', 1)", "f = @rmmissing; f (1)", "sgrid"],
)
def test_any_call_of_a_package_function_is_unsupported(octave, code):
    assert get_error(octave, code).identifier == "pyoctave:unsupported"


@pytest.mark.parametrize("code", ["y = 2 * sigma;", "disp (options.tolerance)"])
def test_a_bare_name_from_a_package_is_an_undefined_variable(octave, code):
    assert get_error(octave, code).identifier == "Octave:undefined-function"


def test_argument_count_error_uses_the_file_name(octave, tmp_path):
    (tmp_path / "file_name.m").write_text("function y = declared_name (x)\n  y = x;\nend\n")
    error = get_error(octave, "file_name (1, 2)")
    assert error.message == "file_name: function called with too many inputs"
