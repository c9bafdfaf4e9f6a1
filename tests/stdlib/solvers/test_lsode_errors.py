"""An exception inside a function of `lsode` ends the call with that exception."""

import pytest

from pyoctave.values.errors import OctaveError
from pyoctave.values.types import FunctionHandle
from pyoctave_stdlib.solvers.lsode import _CallbackGuard


@pytest.fixture(params=["stiff", "bdf", "non-stiff", "adams"])
def session(octave, request):
    octave(f'lsode_options ("integration method", "{request.param}");')
    return octave


def assert_lsode_still_works(session):
    assert session('printf ("%.5f", lsode (@(x, t) -x, 1, [0 1])(2))') == "0.36788"


@pytest.mark.parametrize("start_time", [0, 1])
def test_an_octave_error_keeps_its_message_and_identifier(session, start_time):
    printed = session(
        f"""
        function dx = fail_late (x, t)
          if (t > 0.5) printf ("failing\\n"); error ("course:late", "too late"); end
          dx = -x;
        end
        try, lsode (@fail_late, 1, [{start_time} 2 3]);
        catch e, printf ("%s %s", e.identifier, e.message); end
        """
    )
    assert printed == "failing\ncourse:late too late"
    assert_lsode_still_works(session)


def test_an_interrupt_stops_the_calls_and_is_not_caught_by_try(session):
    times = []

    def interrupt_tenth_call(nout, x, time):
        times.append(time)
        if len(times) == 10:
            raise KeyboardInterrupt
        return -x

    session.interp.base.set("f", FunctionHandle.from_callable("f", interrupt_tenth_call))
    with pytest.raises(KeyboardInterrupt):
        session("try, lsode (f, 1, 0:5); end")
    assert len(times) == 10
    assert_lsode_still_works(session)


def test_an_interrupt_is_recovered_from_a_chain_of_system_errors():
    outer, inner = SystemError(), SystemError()
    outer.__cause__, inner.__cause__ = inner, KeyboardInterrupt()
    with pytest.raises(KeyboardInterrupt), _CallbackGuard(None):
        raise outer


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        ("@(x, t) [1 2]", "inconsistent sizes for state and derivative vectors"),
        ("@(x, t) lsode (@(y, s) -y, x, [0 1])(2)", "invalid recursive call"),
    ],
)
def test_an_invalid_function_raises_an_octave_error(session, function, expected):
    with pytest.raises(OctaveError, match=expected):
        session(f"lsode ({function}, 1, [0 1]);")
    assert_lsode_still_works(session)


@pytest.mark.parametrize(
    ("jacobian", "expected"),
    [('error ("no Jacobian")', "no Jacobian"), ("[1 2 3]", "state and Jacobian")],
)
def test_an_invalid_jacobian_raises_an_octave_error(octave, jacobian, expected):
    with pytest.raises(OctaveError, match=expected):
        octave(f"lsode ({{@(x, t) -1e6 * (x - cos (t)), @(x, t) {jacobian}}}, 0, [0 1]);")


@pytest.mark.parametrize(
    ("options", "function", "expected"),
    [
        ({}, "x ^ 2", "overflowed"),
        ({}, "1000 * x", "overflowed"),
        ({"relative tolerance": 0, "absolute tolerance": 0}, "x", "lsode_options is not valid"),
        ({"step limit": 3}, "x", "excess work"),
    ],
)
def test_a_solver_failure_names_its_cause(octave, options, function, expected):
    for name, value in options.items():
        octave(f'lsode_options ("{name}", {value});')
    with pytest.raises(OctaveError, match=expected):
        octave(f"x = lsode (@(x, t) {function}, 1, [0 2]);")
