"""A class in one new module takes part in every operator, index and call, with no other edit."""

import sys

import pytest

import pyoctave_stdlib.packages
from make_index import build_tables, load_declarations
from pyoctave.runtime import builtin
from pyoctave.runtime.builtin import Builtin
from pyoctave.values.dispatch import BINARY_FUNCTIONS, UNARY_FUNCTIONS
from pyoctave.values.errors import OctaveError
from pyoctave_stdlib import index
from support.paths import TESTS_DIRECTORY

PACKAGES_DIRECTORY = TESTS_DIRECTORY / "fixtures" / "packages"


@pytest.fixture(scope="module", autouse=True)
def install_probe_package():
    """Put the package in the library and do what `make index` does, until the module ends."""
    load_declarations()
    tables = (index.MODULES, index.PACKAGES, builtin.declarations, builtin.method_declarations)
    originals = [table.copy() for table in tables]
    pyoctave_stdlib.packages.__path__.append(str(PACKAGES_DIRECTORY))
    for name, entries in build_tables().items():
        getattr(index, name).update(entries)
    yield
    pyoctave_stdlib.packages.__path__.pop()
    for table, original in zip(tables, originals):
        table.clear()
        table.update(original)
    for name in [name for name in sys.modules if ".packages.probes" in name]:
        del sys.modules[name]


@pytest.fixture
def evaluate(octave):
    octave("p = probe (1);")
    return lambda expression: octave(f"disp ({expression})").strip()


@pytest.mark.parametrize(("symbol", "name"), BINARY_FUNCTIONS.items())
def test_binary_operator_dispatches_on_either_operand(evaluate, symbol, name):
    assert evaluate(f"p {symbol} 1") == f"probe.{name}(probe, double)"
    assert evaluate(f"[1 2] {symbol} p") == f"probe.{name}(double, probe)"
    assert evaluate(f"{name} ('a', p)") == f"probe.{name}(char, probe)"


@pytest.mark.parametrize(("symbol", "name"), UNARY_FUNCTIONS.items())
def test_unary_operator_dispatches(evaluate, symbol, name):
    assert evaluate(f"p{symbol}" if "'" in symbol else f"{symbol}p") == f"probe.{name}(probe)"


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("1:p", "probe.colon(double, probe)"),
        ("p:1:2", "probe.colon(probe, double, double)"),
        ("[1, p, 'a']", "probe.horzcat(double, probe, char)"),
        ("[p; 1]", "probe.vertcat(probe, double)"),
        ("cat (1, p, p)", "probe.vertcat(probe, probe)"),
        ("p(1)", "((1.0,) nout=1"),
        ("p(1, ':', 3)", "((1.0, ':', 3.0) nout=1"),
        ("p{2}", "{(2.0,) nout=1"),
        ("p(1).a{2}(3, 4)", "((1.0,) .a {(2.0,) ((3.0, 4.0) nout=1"),
        ("{struct('p', p)}{1}.p(1).a", "((1.0,) .a nout=1"),
        ("p(end, end)", "((12.0, 22.0) nout=1"),
        ("subsref (p, substruct ('()', {1}, '.', 'a'))", "((1.0,) .a nout=1"),
        ("p.level", "1"),
        ("p.raise_level(2).raise_level.level", "4"),
        ("[4 5 6](p.raise_level (end).level - 1)", "6"),
        ("[4 5 6](p)", "5"),
        ("double (p)", "1"),
        ("[size(p), numel(p), length(p), isempty(p)]", "2   3   6   3   0"),
        ("[p && true, probe(0) || false]", "1  0"),
        ("p", "<probe 1>"),
        ("isequal (p, probe (1)) + isequal (p, probe (2))", "1"),
        ("sin (p)", "probe.sin(probe)"),
        ("mean (1, p)", "probe.mean(double, probe)"),
        ("mean ([1 3])", "2"),
        ("feval ('sin', p)", "probe.sin(probe)"),
        ("cellfun (@sin, {p}, 'UniformOutput', false){1}", "probe.sin(probe)"),
        ("cellfun (@double, repmat ({p}, 1, 20))(end)", "1"),
        ("cellfun ('raise_level', {p}, 'UniformOutput', false){1}", "<probe 2>"),
    ],
)
def test_operation_reaches_the_method(evaluate, expression, expected):
    assert evaluate(expression) == expected


def test_subsref_receives_the_number_of_outputs(octave):
    assert octave("p = probe (); p(1), [a] = p{1}").splitlines() == [
        "ans = ((1.0,) nout=0",
        "a = {(1.0,) nout=1",
    ]


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("x = probe (); x(1).a{2} = 3;", "probe ((1.0,) .a {(2.0,)"),
        ("x = probe (); x(end) = [];", "probe ((11.0,)"),
        ("x = probe (); [x{1:2}] = deal (1);", "probe {(Range(array([[1., 2.]])),)"),
        ("s.x = probe (); s.x(2) = 3; x = s.x;", "probe ((2.0,)"),
        ("x = 1:3; x(2) = probe ();", "double ((2.0,)"),
        ("x = subsasgn (probe (), substruct ('{}', {1}), 2);", "probe {(1.0,)"),
    ],
)
def test_assignment_reaches_subsasgn(octave, statement, expected):
    assert octave(f"{statement} disp (x.log)") == expected + "\n"


@pytest.mark.parametrize(
    "statement",
    [
        "y = x; y(1) = 5; y.level = 5;",
        "c = {x}; c{1}.level = 5;",
        "s.a = x; t = s; t.a.level = 5; x = s.a;",
        "function f (y), y.level = 5; y(1) = 5; end; f (x);",
        "subsasgn (x, substruct ('.', 'level'), 5);",
    ],
)
def test_value_object_is_copied_on_write(octave, statement):
    assert octave(f"x = probe (1); {statement} disp ([x.level, numel(x.log)])") == "   1   0\n"


def test_handle_object_is_shared(octave):
    code = "x = shared_probe (); y = x; y.level = 5; disp ([x.level, isa(x, 'handle')])"
    assert octave(code) == "   5   1\n"


def test_condition_uses_the_logical_method(octave):
    assert octave("if (probe (1)), disp (1), end, if (probe (0)), disp (0), end") == "1\n"


def test_subclass_inherits_methods_and_properties(evaluate):
    assert evaluate("superior_probe () - 1") == "probe.minus(superior_probe, double)"
    assert evaluate("superior_probe ().level") == "0"
    assert evaluate("isa (superior_probe (), {'probe', 'shared_probe', 'handle'})") == "1  0  0"


def test_higher_precedence_wins_and_the_first_argument_breaks_a_tie(evaluate):
    assert evaluate("p + superior_probe ()") == "superior_probe.plus(probe, superior_probe)"
    assert evaluate("shared_probe () + p") == "probe.plus(shared_probe, probe)"


def test_call_sites_and_handles_made_before_the_class_was_loaded_dispatch(octave):
    octave("function r = area (x), r = 'function'; end; function r = apply (x), r = sin (x); end")
    octave("handles = {@sin, @area, @apply, @(x) area(x)}; cellfun (@(f) numel (f (1)), handles);")
    printed = octave("p = probe (); for f = handles, disp (f{1} (p)), end, disp (area (1))")
    assert printed.split() == [*["probe.sin(probe)", "probe.area(probe)"] * 2, "function"]


MAKE_VALUE = "function r = make (k), r = k; if k == 3, r = probe (); end, end"


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("y = sin (make (k));", "probe.sin(probe)"),
        ("y = sin ({make(k)}{:});", "probe.sin(probe)"),
        ("y = sin ({make(k), 2}{1:1 + (k == 3)});", "probe.sin(probe, double)"),
        ("[y] = mean (make (k), 1);", "probe.mean(probe, double)"),
        ("f = @() sin (make (k)); f (); y = ans;", "probe.sin(probe)"),
        ("f = @sin; y = f (make (k));", "probe.sin(probe)"),
    ],
)
def test_linked_call_dispatches_when_its_argument_loads_the_class(octave, statement, expected):
    octave(MAKE_VALUE)
    assert octave(f"for k = 1:3, {statement} end, disp (y)") == f"{expected}\n"


def test_redirected_call_falls_back_to_the_builtin_for_numbers(octave):
    octave(MAKE_VALUE)
    assert octave("for k = 1:3, y = sin (0 * numel (make (k))); end, disp (y)") == "0\n"
    with pytest.raises(OctaveError, match="sin"):
        octave("builtin ('sin', probe ())")


def test_call_sites_are_direct_until_a_class_overloads_their_name(octave):
    assert isinstance(octave.interp.find_dispatching_function("sin"), Builtin)
    octave("probe ();")
    assert not isinstance(octave.interp.find_dispatching_function("sin"), Builtin)
    assert isinstance(octave.interp.find_dispatching_function("cos"), Builtin)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("raise_level (1)", "'raise_level' undefined"),
        ("raise_level (1, probe ())", "raise_level: the first argument must be of class probe"),
        ("probe ().depth", "subsref: unknown method or property: depth"),
        ("p = probe (); p.depth = 1;", "subsasgn: unknown property: depth"),
        ("containers.Map () + 1", "plus method not defined for containers.Map class"),
    ],
)
def test_missing_member_is_an_error_of_the_script(octave, code, message):
    with pytest.raises(OctaveError, match=message) as raised:
        octave(code)
    assert not raised.value.is_interpreter_error


def test_methods_and_help_come_from_the_declaration(octave):
    assert "A probe with a higher level." in octave("help raise_level")
    assert octave("disp ([ismethod('probe', 'sin'), exist('probe', 'class')])") == "   1   8\n"


def test_package_function_is_callable_but_invisible_until_the_package_is_loaded(octave):
    assert octave("disp (probe ()), disp (exist ('probe'))") == "<probe 0>\n0\n"
    code = "try, x = probe; disp (x), catch failure, disp (failure.identifier), end"
    assert octave(code) == "Octave:undefined-function\n"
    assert octave(f"pkg load probes; disp (exist ('probe')), {code}") == "2\n<probe 0>\n"
    assert octave(f"pkg unload probes; {code}") == "Octave:undefined-function\n"
