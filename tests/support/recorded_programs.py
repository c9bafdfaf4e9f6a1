"""Runs the programs under `tests/programs`, and traces the builtins that they call."""

from contextlib import contextmanager
from unittest.mock import patch

from pyoctave.runtime.builtin import Builtin
from pyoctave.runtime.clock import Clock
from record import PROGRAMS_DIRECTORY, stage_program

START_TIME = 1_750_000_000.0  # seconds since the epoch
# These always raise an error, so any call of them counts. `ans` is called only if it is unset.
NON_RETURNING_BUILTINS = {"ans", "error", "import", "print_usage", "rethrow", "usage"}


def get_program_id(program):
    return program.relative_to(PROGRAMS_DIRECTORY).as_posix()


def read_expected_output(program):
    return program.with_suffix(".out").read_bytes().decode("latin-1")


def run_recorded_program(session, program, directory):
    """Stage `program` in `directory`, run it in `session` on a virtual clock, and return stdout."""
    clock = session.interp.get_state(Clock)
    clock.skips_sleep = True
    clock.get_time = lambda: START_TIME + clock.offset
    return session.run_file(stage_program(program, directory))


@contextmanager
def trace_builtin_calls():
    """Yield a set that collects the name of each builtin or method that returns from a call."""
    names, bind = set(), Builtin.bind

    def bind_with_trace(builtin, *bind_args):
        function = bind(builtin, *bind_args)

        def call_with_trace(*args):
            if builtin.name in NON_RETURNING_BUILTINS:
                names.add(builtin.name)
            result = function(*args)
            names.add(builtin.name)
            return result

        return call_with_trace

    with patch.object(Builtin, "bind", bind_with_trace):
        yield names
