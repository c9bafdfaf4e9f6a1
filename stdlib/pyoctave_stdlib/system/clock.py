"""The time of day, timers and waiting."""

import os
import time

lazy import numpy as np

from pyoctave.runtime.arguments import parse_real_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.runtime.clock import Clock
from pyoctave.values.errors import OctaveError, warn
from pyoctave.values.types import BuiltinResult, Value
from pyoctave_stdlib.system.epoch import split_seconds
lazy from pyoctave.runtime.interpreter import Interpreter
lazy from pyoctave_stdlib.system.time_format import format_time

SECONDS_PER_DAY = 86400
DAY_NUMBER_OF_1970 = 719529


@builtin
def tic(*ignored: Value, interp: Interpreter, nout: int) -> BuiltinResult:
    """tic, id = tic

    Start the stopwatch that toc reads. With an output, start a separate one.

    Example: id = tic; seconds = toc (id);
    """
    if ignored:
        warn("tic: ignoring extra arguments")
    session_clock = interp.get_state(Clock)
    if nout:
        return np.array(round(session_clock.get_time() * 1e6), "uint64")
    session_clock.timer_start = session_clock.get_time()
    return None


@builtin
def toc(timer: Value | None = None, *, interp: Interpreter, nout: int) -> BuiltinResult:
    """toc, seconds = toc, toc (id)

    Print or return the seconds that have passed since tic.

    Example: tic; seconds = toc;
    """
    session_clock = interp.get_state(Clock)
    started = session_clock.timer_start if timer is None else parse_real_arg(timer, "toc: ID") / 1e6
    if started is None:
        raise OctaveError("toc: function called before timer initialization with tic()")
    elapsed = session_clock.get_time() - started
    if nout:
        return elapsed
    interp.stdout.write(f"Elapsed time is {elapsed:g} seconds.\n")
    return None


@builtin("time")
def seconds_now(*, interp: Interpreter) -> float:
    """seconds = time

    The seconds that have passed since the start of 1970, in UTC.

    Example: t = time;
    """
    return interp.get_state(Clock).get_time()


@builtin
def cputime(*, interp: Interpreter) -> BuiltinResult:
    """[total, user, system] = cputime

    The seconds of processor time used so far.

    Example: t = cputime;
    """
    total, system = interp.get_state(Clock).get_cpu_time(), os.times().system
    return total, total - system, system


@builtin
def clock(*, interp: Interpreter) -> BuiltinResult:
    """[c, isdst] = clock

    The local date and time as [year, month, day, hour, minute, seconds].

    Example: c = clock;
    """
    seconds = interp.get_state(Clock).get_time()
    local = time.localtime(seconds)
    return np.array([*local[:5], local.tm_sec + round(seconds % 1, 6)]), local.tm_isdst


@builtin
def date(*, interp: Interpreter) -> str:
    """s = date

    Today's date as text, such as 07-Sep-2000.

    Example: today = date;
    """
    return format_time("%d-%b-%Y", *split_seconds(interp.get_state(Clock).get_time()))


def to_local_datenum(seconds: float) -> float:
    """Return the `datenum` of `seconds` since 1970, in local time."""
    return DAY_NUMBER_OF_1970 + (seconds + split_seconds(seconds)[0]["gmtoff"]) / SECONDS_PER_DAY


@builtin
def now(*, interp: Interpreter) -> float:
    """t = now

    The local date and time as a day number, which datestr can print.

    Example: stamp = datestr (now);
    """
    return to_local_datenum(interp.get_state(Clock).get_time())


def _wait(interp: Interpreter, seconds: float, name: str) -> None:
    if not 0 <= seconds < float("inf"):
        raise OctaveError(f"{name}: the delay must be a finite, non-negative number")
    interp.stdout.flush()
    interp.get_state(Clock).sleep(seconds)


@builtin
def sleep(seconds: Value, *, interp: Interpreter) -> None:
    """sleep (seconds)

    Wait for a number of seconds: the old spelling of pause (seconds).

    Example: sleep (0.01)
    """
    _wait(interp, parse_real_arg(seconds, "sleep: SECONDS"), "sleep")


@builtin
def usleep(microseconds: Value, *, interp: Interpreter) -> None:
    """usleep (microseconds)

    Wait for a number of microseconds.

    Example: usleep (100)
    """
    _wait(interp, parse_real_arg(microseconds, "usleep: MICROSECONDS") / 1e6, "usleep")
