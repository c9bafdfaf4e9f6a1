"""The JIT and the baseline compiler give bit-identical output, errors and variables."""

import itertools
import os
import signal

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyoctave.compiler.driver import compile_source
from pyoctave.jit import frame_layout
from pyoctave.jit.kernel import Run
from pyoctave.runtime.code_unit import CodeUnit
from pyoctave.runtime.hotness import JitController
from pyoctave.syntax.source import Source
from pyoctave.values.conversion import get_class_name, get_type_name, to_ndarray
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_array
from pyoctave.values.types import Cell, Struct, StructArray
from pyoctave_stdlib.index import MODULES
from record import find_programs
from support import loop_programs
from support.recorded_programs import get_program_id, read_expected_output, run_recorded_program
from support.session import Session

# For a long run, set PYOCTAVE_SEEDS=FIRST:END.
SEEDS = range(*map(int, os.environ.get("PYOCTAVE_SEEDS", "0:20").split(":")))


def snapshot_value(value):
    if is_array(value):
        data = to_ndarray(value)
        if data.dtype.kind in "fc":  # the sign and payload of a NaN depend on the CPU
            data = np.where(np.isnan(data), np.nan, data)
        return get_class_name(value), get_type_name(value), data.shape, data.tobytes("F")
    if isinstance(value, Cell | StructArray):
        return value.shape, [snapshot_value(item) for item in value.items()]
    if isinstance(value, Struct):
        return [(key, snapshot_value(item)) for key, item in value.fields.items()]
    return get_class_name(value)


class SecondIterationController(JitController):
    """Compiles each loop at its second iteration, when the types of its variables are known."""

    def is_hot(self, unit, position, loop):
        has_run = position in unit.hotness_counters
        return super().is_hot(unit, position, loop) and has_run


def create_session(mode):
    octave = Session()
    if mode == "second iteration":
        octave.interp.jit = SecondIterationController(octave.interp)
    octave.interp.jit.enabled = mode != "off"
    octave.interp.jit.eager = True
    return octave


def run_program(code, mode):
    octave = create_session(mode)
    try:
        source = Source(code, "/program.m")
        with octave.interp.execution_context():
            octave.interp.run_unit(CodeUnit(octave.interp, source, compile_source(source, MODULES)))
        failure = None
    except OctaveError as error:
        failure = error.message, error.identifier, error.stack
    variables = {name: snapshot_value(octave[name]) for name in octave.interp.base.get_names()}
    return octave.interp.stdout.getvalue(), octave.stderr, failure, variables


def assert_jit_matches_baseline(code):
    expected = run_program(code, "off")
    assert run_program(code, "first iteration") == expected
    assert run_program(code, "second iteration") == expected


def get_jit_explanation(code):
    octave = create_session("second iteration")
    octave.interp.jit.explain_enabled = True
    octave(code)
    return octave.stderr


@settings(max_examples=40)
@given(st.randoms(use_true_random=False), st.booleans())
def test_generated_loops(random, in_function):
    code = loop_programs.generate_loop(random, "state", in_function)
    assert_jit_matches_baseline(loop_programs.PRELUDE + code)


@pytest.mark.parametrize("seed", SEEDS)
def test_random_loops(seed):
    assert_jit_matches_baseline(loop_programs.generate_program(seed))


@pytest.mark.parametrize("seed", range(1000, 1008))
def test_random_loops_that_exit_to_baseline_code_after_each_iteration(seed, monkeypatch):
    def request_exit(run, cost):
        run.words[frame_layout.QUIT] = 1

    monkeypatch.setattr(Run, "spend", request_exit)
    assert_jit_matches_baseline(loop_programs.generate_program(seed))


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("for k = 1:3, x = k; end", "never turned hot"),
        ("x = 0; for k = 1:2e6, x = x + sqrt(k); end", "loop compiled"),
        ("x = 0; for k = 1:1e5, x = struct('a', {k}); end", "not compiled: it is mostly"),
        ("x = 0; for k = 1:4e5, if k == 2e5, x = single(x); end, x += 1; end", "not compiled"),
        pytest.param(
            "x = 0; for k = 1:2000, " + "for j = 1:1, " * 30 + "x += 1; " + "end, " * 31,
            "nested too deeply",
            id="deep nesting",
        ),
        (
            "function r = f(n), r = n; if n > 1, r = f(n - 1) + f(n - 2); end, end; x = f(27);",
            "function f compiled",
        ),
    ],
)
def test_hot_loops_are_detected(code, expected, octave, monkeypatch):
    read_clock = itertools.count(0, 1e-4).__next__  # 0.1 ms per sample
    monkeypatch.setattr("pyoctave.runtime.hotness_counter.perf_counter", read_clock)
    octave.interp.jit.explain_enabled = True
    octave(code)
    octave.interp.jit.explain_cold_sites()
    assert expected in octave.stderr
    assert snapshot_value(octave["x"]) == run_program(code, "off")[3]["x"]


def has_loop(program):
    return any(word in program.read_bytes() for word in (b"for ", b"while ", b"until "))


@pytest.mark.parametrize("program", list(filter(has_loop, find_programs())), ids=get_program_id)
def test_recorded_programs(program, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    actual = run_recorded_program(create_session("first iteration"), program, tmp_path)
    assert actual == read_expected_output(program)


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs interval timers")
@pytest.mark.parametrize(
    "infinite_loop", ["while true, k++; end", "for j = 1:2, k = k + spin(j); end"]
)
def test_interrupt_stops_jit_code_and_keeps_the_variables(infinite_loop):
    octave = create_session("first iteration")
    octave("k = 0; function r = spin(n), r = 1; while n > 1, r++; end, end")

    ticks_in_jit_code = itertools.count()

    def interrupt(*_):
        # The first tick can precede the first iteration; the second is 50 ms of CPU time later.
        if octave.interp.jit.active_frames and next(ticks_in_jit_code):
            raise KeyboardInterrupt

    previous = signal.signal(signal.SIGVTALRM, interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.05, 0.05)
    try:
        with pytest.raises(KeyboardInterrupt):
            octave(infinite_loop)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
    assert octave["k"] >= 1
    assert octave.interp.calls_left == octave.interp.max_recursion_depth


@pytest.mark.parametrize(
    "code",
    [
        "function r = f(n), r = f(n + 1) + 1; end; for k = 1:2, x = f(1); end",
        "function bump(), assignin('caller', 'x', evalin('caller', 'x') + 1); end\n"
        "x = 0; for k = 1:4, x = x * 2; bump(); end",
        "x = 0; for k = 1:4, x = x + pi; if k == 2, eval('pi = 3;'); end, x = x + pi; end",
        "x = zeros(1, 999); y = x; for k = 1:999, x(k) = k; if k == 500, z = x(:); end, end",
        "x = 1:999; for k = 1:5, x = [x, k]; y{k} = x; x(1) = -k; end",
        "x = ones(1, 999); for k = 1:3, x = x(1:end - 300) + 0; end, x(999) = 1;",
        "y = ones(1, 9e5); x = y; for k = 1:3, z = x(1); x = [k, z]; end",
        "for k = 1:5, if k > 3 | k < 0, x = k; end, end",
        "for k = 1:3, x = 'a':'c'; y = true:k; end",
        "for k = 1:3, for c = 'a':'c', x = c; end, end",
        "x = ones(1, 999); for k = 1:4, x(2) = k; y = x; x = 0:k:500; z = x; end",
        "for k = 1:4, x = k:2.5; x, y = 0:-1:-k; end",
        "for k = 1:4, x = eye(k); if k == 3, x(2, 1) = 5; end, x, x(k, k) = 2; x, end",
        "x = ones(20); for k = 1:4, x(1, 2) = k; x(1); y = x; x = eye(20); z = x / 0; end",
        "function L = f(n), L = eye(3); for i = 2:n, L(i, 1) = i; end, end\n"
        "for k = 1:3, x = f(k); y{k} = x; end",
        "A = [1 Inf; 2 3]; for k = 1:3, Q = k * eye(2); x = Q * A; Q = A * Q; y = Q * Q; end",
        "A = [1 2; 3 4]; for k = 1:3, Q = eye(2); x = Q * 2; y = Q * Q; z = A' * Q; Q = A; end",
        "A = magic(3); for k = 1:3, x = A(k, 1:k - 1) * A(1:k - 1, k) + prod(A(2:k, 1)); x, end",
        "for k = 1:30, A = sin((1:k)' * (2:40)); x = A' * A; y = A * A'; z{k} = {x, y}; end",
        "for k = 1:12, A = sin((1:k)' * (2:15)); B = A; x = A' * B; z{k} = x; end",
        "x = zeros(1, 300); for k = 1:2000, x(k) = k; y = numel(cumsum({x}{1})); end",
        "function r = f(g, s, I), r = g(s(2).a) + double(I(2)) + s(1).a; end\n"
        "s = struct('a', {1, 2}); I = int8([1 2]); for k = 1:3, x = f(@(v) v * k, s, I); end",
        "function r = f(), global g; g += 1; r = sqrt(3 - g); end\n"
        "global g; g = 0; for k = 1:5, x(k) = abs(f()) + g; end",
        "t = 'ab'; for k = 1:3, x(k) = strcmp(t, 'ab') + isequal(k, 2) + ischar(t); end",
        "x = 4; for k = 1:5, x = sqrt(x - 2); end",
        "for k = 1:3, for j = k + 1:3, x = j; end, end",
        "s = ''; for k = 1:600, s = [s, char(97 + mod(k, 26))]; end, n = numel(upper(s));",
        "function r = f(n), if n < 2, r = n; else, r = f(n - 1) + f(n - 2); end, end; x = f(12);",
        "function f(n), if n, disp(n); f(n - 1); end, end; f(4)",
        "f = @(i) max(i - 1, 1); v = [10 20 30]; for k = 1:3, x(k) = v(f(end)); end",
        "rand('twister', 1); x = zeros(1, 9); for k = 1:5, x(randi(9)) = rand; end",
        "rand('twister', 1); for k = 1:5, x(randi(9)) = rand; [x(randi(9)), y] = max(rand); end",
        "rand('twister', 1); s = struct('a', {1, 2, 3}); for k = 1:5, s(randi(3)).a = rand; end",
        "function r = f(), global g; g += 1; r = g; end\n"
        "global g; g = 1; x = zeros(1, 9); for k = 1:5, x(g) = f(); end",
        "k = 0; n = 0; do k++; until (k > 2 | (n = n + 1) < 0)",
        "for k = 1:4, if (k > 2 | k < 0) && (k < 4 & k) == 1, x = k; end, end",
    ],
)
def test_edge_cases(code):
    assert_jit_matches_baseline(code)


TEXT_OPERANDS = st.sampled_from(["a", "b", "c", "s.t", '"xy"', "'zw'", '"q"', "'r'", '""', "''"])
TEXT_FORMS = [
    *("{0}", "[{0}, {1}]", "[{0}; {0}]", "[{0}, {1}, {0}]", "fliplr({0})", "upper({0})"),
    *("char({0})", "strtrim({0})", "[{0}, num2str(k)]", "echo_text({0})", "first_letter({0})"),
    *("[{0}, 'k'](1)", '[{0}, "kk"](1:2)', "{0}(:)'"),
]
TEXT_TARGETS = [
    "a = {}",
    "b = {}",
    "c = {}",
    "s.t = {}",
    "a = [a, {}]",
    'b(end + 1) = [{}, "e"](1)',
]
TEXT_TARGETS += ['s.t(1) = [{}, "e"](1)', "for c = {}, end", "a(1) = []; b = {}", "r(2).t = {}"]
TEXT_STATEMENTS = st.builds(
    lambda target, form, *operands: target.format(form.format(*operands)),
    st.sampled_from(TEXT_TARGETS),
    st.sampled_from(TEXT_FORMS),
    TEXT_OPERANDS,
    TEXT_OPERANDS,
)


@settings(max_examples=40, derandomize=True, database=None, deadline=None)
@given(st.lists(TEXT_STATEMENTS, min_size=1, max_size=4), st.sampled_from(['"', "'"]))
def test_quote_kinds_are_those_of_the_baseline_compiler(statements, quote):
    assert_jit_matches_baseline(
        "function r = echo_text(x), r = x; end\n"
        "function r = first_letter(x), r(1) = x(1); end\n"
        f"a = {quote}abcdef{quote}; b = \"gh\"; c = 'i'; s.t = {quote * 2};\n"
        "r = struct('t', {'ab', \"cd\"});\n"
        f"for k = 1:3, {'; '.join(statements)}; end"
    )


@pytest.mark.parametrize(
    "code",
    [
        "x = []; for k = 1:3, x(end + 1) = sqrt(k) + rand; end",
        "Y = [1 0]; f = @(y) [y(2), -y(1)]; for k = 1:3, Y(k + 1, :) = Y(k, :) + f(Y(k, :)); end",
        "A = eye(4) + 1; for k = 1:3, rest = k + 1:4; A(rest, k) = A(rest, k) / A(k, k); end",
        "x = 0; for k = 1:3, dice = randi(6, 1, 2); x += find([dice, 6] == 6, 1); end",
        "for k = 2:4, L = eye(4); L(k, 1) = 0.5; L([1 k], :) = L([k 1], :); y = L * L; end",
        "p.x = 0; for k = 1:3, switch mod(k, 2), case 0, p.x += 1; otherwise, p.x--; end, end",
        "s = 'abc'; for k = 1:3, if s(k) >= 'b', s(k) = char(s(k) - 32); end, end",
        "function [a, b] = f(x), a = x; b = -x; end; for k = 1:3, [u, v] = f(k); end",
    ],
)
def test_course_code_is_compiled_without_fallback(code):
    assert get_jit_explanation(code) == "jit: input:1: loop compiled\n"


def test_short_random_arrays_are_generated_in_jit_code(monkeypatch):
    costs = []
    monkeypatch.setattr(Run, "spend", lambda run, cost: costs.append(cost))
    run_program("p = [0 0]; for k = 1:5000, p = p + rand(1, 2); end", "second iteration")
    assert 0 < len(costs) < 20


def test_explanation_names_the_fallback_statements():
    assert get_jit_explanation("for k = 1:3\n x = k;\n fprintf('');\nend").splitlines() == [
        "jit: input:1: loop compiled",
        "jit:   line 3 stays in the baseline compiler: a call for its effect",
    ]
