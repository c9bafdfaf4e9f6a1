"""The fast paths for small subscripts and integer scalars agree with the general path."""

from itertools import product

import pytest

BASES = ["[1 2 3 4]", "[1;2;3;4]", "magic(3)", "magic(3) > 4", "uint8([1 2 3])", "[1 2i 3]"]
BASES += ["['ab';'cd']", "'abcd'", "{1,'a',3}", "struct('a',{1,2,3})", "ones(2,2,2)", "zeros(1,0)"]
SUBSCRIPTS = ["1", "end", "5", ":", "1:2", "1:2:3", "2:5", "[2 1]", "[1;1]", "[1 2;2 1]", "[0 1]"]
KEYS = SUBSCRIPTS + [f"{i},{j}" for i, j in product(SUBSCRIPTS[:7] + ["[2 1]"], repeat=2)]


def run_statement(octave, code):
    return octave(f"try, {code}; x, class (x), catch err, disp (err.identifier), end")


def convert_to_int32(key):
    """Return the subscripts in `key` converted to a class that has no fast path."""
    return ",".join(i if i == ":" else f"int32({i})" for i in key.split(","))


@pytest.mark.parametrize("base", BASES)
@pytest.mark.parametrize("action", ["x = x({})", "x({}) = 7", "x({}) = [8;9]", "x({}) = []"])
def test_subscripts(octave, base, action):
    octave(f"base = {base};")
    for key in SUBSCRIPTS[:3] if action.endswith("[]") else KEYS:
        fast, general = (
            run_statement(octave, f"x = base; x(:) = base; {action.format(subscripts)}")
            for subscripts in (key, convert_to_int32(key))
        )
        assert fast == general, key


@pytest.mark.parametrize("class_name", ["int8", "uint8", "int32", "uint32"])
@pytest.mark.parametrize("operator", ["+", "-", "*", "/", "<"])
def test_integer_scalars(octave, class_name, operator):
    octave(f"""
        numbers = [0 1 -1 0.5 -0.5 0.49999999999999994 2.5 127.5 -200 3e9 Inf NaN]; same = true;
        for a = {class_name}(numbers), for b = [num2cell(numbers), num2cell({class_name}(numbers))]
          scalar = [a {operator} b{{1}}, b{{1}} {operator} a];
          paired = [[a, a] {operator} b{{1}}; [b{{1}}, b{{1}}] {operator} a](:, 1)';
          same &= isequal (scalar, paired) && isa (scalar, class (paired));
        end, end""")
    assert octave["same"] is True


@pytest.mark.parametrize("constructor", ["(1:2000) + 0", "num2cell (1:2000)'"])
@pytest.mark.parametrize("shorten", ["q = q(2:end)", "q(1) = []", "q(end) = []"])
def test_shortening_a_queue_does_not_modify_its_copies(octave, constructor, shorten):
    octave(f"""
        q = {constructor}; q(end+1) = q(1); before = q; {shorten}; {shorten}; after = q;
        before(5) = before(6); q(9) = q(10); q(end+2) = q(1);
        fresh = {constructor}; fresh(end+1) = fresh(1); shorter = fresh; fresh(5) = fresh(6);
        if isequal (after(1), shorter(1)), kept = 1:1999; else, kept = 3:2001; end
        same = isequal (before, fresh) && isequal (after, shorter(kept));""")
    assert octave["same"] is True


def test_growth_after_deletion_fills_with_zeros(octave):
    octave("x = []; for k = 1:5, x(k) = k; end; x(end) = []; x(end) = []; x(6) = 9;")
    assert octave["x"].data.tolist() == [[1, 2, 3, 0, 0, 9]]


def test_logical_operators_match_their_functions(octave):
    octave("v = [1 0]; x = [not(v), !v, and(v, 1), v & 1, or(v, 0), v | 0];")
    assert octave["x"].data.tolist() == [[0, 1, 0, 1, 1, 0, 1, 0, 1, 0, 1, 0]]
