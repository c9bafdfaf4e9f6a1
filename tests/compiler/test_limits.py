"""Programs within each limit run, and those beyond it raise an Octave error."""

import pytest

from pyoctave.syntax.lexer import MAX_NESTING
from pyoctave.syntax.source import MAX_SOURCE_BYTES, ParseError
from pyoctave.values.errors import OctaveError


@pytest.fixture(params=["script", "function"])
def evaluate_x(request, octave):
    """Return a function that runs code and returns `x`, in script or in function scope."""

    def run_code(code):
        is_script = request.param == "script"
        octave(code if is_script else f"function x = f ()\n{code}\nend\nx = f ();")
        return octave["x"]

    return run_code


@pytest.mark.parametrize("depth", [30, 300])
def test_nested_loops(evaluate_x, depth):
    loops = "".join(f"for k{level} = 1:{2 if level < 3 else 1}\n" for level in range(depth))
    assert evaluate_x(f"x = 0;\n{loops}x += 1; continue; x = -1;\n" + "end\n" * depth) == 8


@pytest.mark.parametrize("terms", [3_000, 30_000])
def test_long_sum(octave, terms):
    octave("function x = f (a), x = " + " + ".join(["a"] * terms) + "; end; x = f (1);")
    assert octave["x"] == terms


def test_long_sum_in_an_anonymous_function(octave):
    octave("g = @(a) " + " + ".join(["a"] * 3_000) + "; x = g (1);")
    assert octave["x"] == 3_000


@pytest.mark.parametrize("operator", ["&&", "||", "&", "*", "^", "=="])
def test_long_chain_in_a_condition(evaluate_x, operator):
    chain = f" {operator} ".join(["a"] * 3_000)
    assert evaluate_x(f"a = 1; x = 0; if ({chain}) x = 1; end") == 1


@pytest.mark.parametrize("count", [500, 5_000])
def test_many_branches(evaluate_x, count):
    branches = "".join(f"elseif a == {k}\n x = {2 * k};\n" for k in range(1, count + 1))
    assert evaluate_x(f"a = {count - 1};\nif a == 0\n{branches}end") == 2 * count - 2


@pytest.mark.parametrize("row", ["{}, 2, -3", "{} 2 -3; % note", "{}, NaN, a"])
def test_long_matrix_literal(octave, row):
    rows = "\n".join(row.format(k) for k in range(20_000))
    octave(f"a = -3; x = [\n{rows}\n];")
    matrix = octave["x"].data
    assert matrix.shape == (20_000, 3)
    assert matrix[-1, ::2].tolist() == [19_999, -3]


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        *(("(", ")"), ("[", "]"), ("abs (", ")"), ("a(", ")"), ("{", "}{1}")),
        *(("a(end * ", ")"), ("(a && ", ")"), ("(a * ", ")")),
    ],
)
def test_deep_brackets(evaluate_x, opening, closing):
    assert evaluate_x(f"a = 1; x = {opening * 300}a{closing * 300};") == 1


@pytest.mark.parametrize("expression", ["a" + "'" * 300, "-+" * 300 + "a", "a" + "(1)" * 300])
def test_long_runs_of_operators(evaluate_x, expression):
    assert evaluate_x(f"a = 1; x = {expression};") == 1


@pytest.mark.parametrize(
    "code",
    [
        "x = " + "(" * (MAX_NESTING + 1) + "1" + ")" * (MAX_NESTING + 1),
        "if 1\n" * (MAX_NESTING + 1) + "end\n" * (MAX_NESTING + 1),
        "x = " + "!" * 10_000 + "1",
        "a = 1; x = a" + "(1)" * 10_000,
        "f = " + "@() " * 10_000 + "1",
        "s.a = 1; x = " + "s.a(end * " * 300 + "1" + ")" * 300,
    ],
    ids=["brackets", "blocks", "operators", "subscripts", "anonymous functions", "ends"],
)
def test_nesting_beyond_the_limit_is_rejected(octave, code):
    with pytest.raises(ParseError, match="nested deeper than the limit"):
        octave(code)


def test_source_beyond_the_limit_is_rejected(octave):
    with pytest.raises(OctaveError, match="longer than the limit"):
        octave(" " * (MAX_SOURCE_BYTES + 1))


def test_huge_range_is_never_stored(evaluate_x):
    assert evaluate_x("for x = 1:1e12\n if x == 5, break; end\nend") == 5


@pytest.mark.parametrize("depth", ["", "max_recursion_depth (1e6);"])
@pytest.mark.parametrize(
    "code",
    [
        "function r = f (n), r = f (n + 1); end; f (1)",
        "f = @(g) g (g); f (f)",
        "f = @(g) cellfun (g, {g}); f (f)",
        "function r = f (n), r = arrayfun (@f, n); end; f (1)",
        "function f (), feval ('f'); end; f ()",
        "code = 'eval (code)'; eval (code)",
    ],
)
def test_infinite_recursion_is_a_catchable_error(octave, code, depth):
    octave(f"{depth} try, {code}; catch err, message = err.message; end")
    assert octave["message"] == "max_recursion_depth exceeded"
    assert octave("disp (1)") == "1\n"


def test_the_recursion_limit_can_be_raised(octave):
    octave("function r = f (n), r = 0; if n, r = 1 + cellfun (@f, {n - 1}); end; end")
    octave("max_recursion_depth (1024); x = f (1000);")
    assert octave["x"] == 1000
