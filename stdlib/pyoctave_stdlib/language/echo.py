"""Printing the lines of a script as they run."""

import sys
from bisect import bisect_right
from types import FrameType
from typing import Any

from pyoctave.runtime import stack
from pyoctave.runtime.arguments import parse_string_args
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import encode_octave_string
from pyoctave.values.errors import make_unsupported_error
from pyoctave.values.types import Value
lazy from pyoctave.runtime.code_unit import CodeUnit
lazy from pyoctave.runtime.interpreter import Interpreter


class _Echo:
    """Traces one script with `sys.settrace`, so that there is no overhead while echo is off."""

    def __init__(self, interp: Interpreter) -> None:
        self._interp = interp
        self.script: CodeUnit | None = None

    def start(self, frame: stack.Frame) -> None:
        self.script, self._lines = frame.unit, frame.unit.source.text.split("\n")
        self._latest, self._was_at_loop = frame.source_offset, False
        self._next_line = self._loop_line = frame.location.line
        # JIT-compiled code raises no trace events.
        self._jit_was_enabled, self._interp.jit.enabled = self._interp.jit.enabled, False
        sys.settrace(self._trace_frame)
        for running in stack.iterate_frames(self._interp):
            running.python_frame.f_trace = self._trace_frame
        self._print_through(self._next_line)

    def close(self) -> None:
        if self.script:
            sys.settrace(None)
            self.script, self._interp.jit.enabled = None, self._jit_was_enabled

    def _print_through(self, line: int) -> None:
        for text in self._lines[self._next_line - 1 : line]:
            self._interp.stdout.write(f"+ {encode_octave_string(text.rstrip(chr(13)))}\n")
        self._next_line = max(self._next_line, line + 1)

    def _trace_frame(self, frame: FrameType, event: str, argument: Any) -> Any:
        script, is_its_code = self.script, frame.f_builtins.get("unit") is self.script
        if not (script and is_its_code) or script.compiled.function_names.get(frame.f_code.co_name):
            return None
        if event == "line":
            starts = script.compiled.statement_offsets
            index = bisect_right(starts, script.compiled.line_offsets[frame.f_lineno])
            self._on_statement(script, starts[index - 1] if index else 0)
        return self._trace_frame

    def _on_statement(self, script: CodeUnit, start: int) -> None:
        """Echo through the statement at `start`. Re-entering a loop body repeats its lines."""
        line = script.source.get_location(start).line
        if start < self._latest:
            self._loop_line = line
        elif start > self._latest:
            if self._loop_line < line < self._next_line and self._was_at_loop:
                self._next_line = self._loop_line + 1
            self._print_through(line)
        if start != self._latest:
            self._was_at_loop, self._latest = start < self._latest, start


@builtin
def echo(*args: Value, interp: Interpreter) -> None:
    """echo on, echo off, echo

    Print each line of the running script, after a "+", as it is reached. Lines in functions and
    in other scripts are not printed.

    Example: echo off
    """
    state, words = interp.get_state(_Echo), parse_string_args(args, "echo")
    if words not in ([], ["on"]) and "off" not in words:
        raise make_unsupported_error(f"echo {' '.join(words)}")
    should_enable, frame = words == ["on"] if words else state.script is None, interp.get_frame()
    if not should_enable:
        state.close()
    elif frame and frame.unit.source.file and state.script is not frame.unit:
        state.close()
        state.start(frame)
