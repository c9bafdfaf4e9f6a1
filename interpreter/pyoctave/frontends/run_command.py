"""Runs the script, the `--eval` code or the REPL that the command line selects."""

import os
import sys
from collections.abc import Sequence
from functools import partial

from pyoctave.frontends.console import FAILURE_STATUS, INTERRUPT_STATUS, Console
from pyoctave.frontends.options import VERSION, Options, UsageError, format_help, parse_options
from pyoctave.frontends.signal_handlers import SIGNAL_STATUS_BASE, install_signal_handlers
from pyoctave.graphics.autosave import FigureAutosaver
from pyoctave.runtime.interpreter import Exit, Interpreter
from pyoctave.values.conversion import encode_octave_string
from pyoctave.values.errors import OctaveError
lazy from pyoctave.frontends.editor import Editor
lazy from pyoctave.frontends.repl import CommandReader, read_block, run_repl, run_standard_input


def main(arguments: Sequence[str]) -> int:
    try:
        options = parse_options(arguments)
        console = Console()
    except UsageError as error:
        print(f"error: {error}\nnote: pyoctave --help lists the options", file=sys.stderr)
        return FAILURE_STATUS
    except FileNotFoundError:
        print("error: the current directory no longer exists", file=sys.stderr)
        return FAILURE_STATUS
    run = CommandRun(console, options)
    console.interp.argv = options.command[1:] if options.command else list(arguments)
    install_signal_handlers()
    try:
        status = run.start()
    except Exit as request:
        status = request.status % 256
    except KeyboardInterrupt:
        status = INTERRUPT_STATUS
    except BrokenPipeError:  # the reader has closed the pipe
        status = 0
    except OSError as error:
        console.print_error(f"error: input or output: {error.strerror}\n")
        status = FAILURE_STATUS
    run.waits_for_windows &= status < SIGNAL_STATUS_BASE
    failure = _close_session(console)
    return status or failure


def _close_session(console: Console) -> int:
    """Close the session and return an exit status. An interrupted step does not skip the rest."""
    statuses: list[int] = []
    while True:
        try:
            statuses += console.flush(), console.run_reporting_errors(console.interp.close)
            if statuses[-1] != INTERRUPT_STATUS:
                return max(statuses)
        except Exit as request:
            statuses.append(request.status)
        except KeyboardInterrupt:
            statuses.append(INTERRUPT_STATUS)


class CommandRun:
    """The session's first state, so it is closed last: files are flushed before windows block."""

    def __init__(self, console: Console, options: Options) -> None:
        self._console, self._options = console, options
        interp = self._interp = console.interp
        interp.script_path = options.command[0] if options.command else ""
        interp.jit.enabled = "--no-jit" not in options
        interp.jit.explain_enabled = "--explain-jit" in options
        directories = (
            name for path in options.get_values("--path") for name in path.split(os.pathsep)
        )
        interp.functions.path = list(map(os.path.abspath, filter(None, directories)))
        self._figures = FigureAutosaver(
            interp, interp.script_path, *options.get_values("--figures")[-1:]
        )
        console.screen.enabled &= "--no-window-system" not in options
        self.waits_for_windows = console.on_terminal
        self._has_run_repl = False
        interp.set_state(CommandRun, self)

    def start(self) -> int:
        console, options, interp = self._console, self._options, self._interp
        if "--help" in options or "--version" in options:
            interp.stdout.write((format_help() if "--help" in options else VERSION) + "\n")
            return 0
        if options.command or "--eval" in options:
            if options.command:
                status = console.run_reporting_errors(
                    _run_script, interp, os.path.abspath(interp.script_path)
                )
            else:
                status = console.run_reporting_errors(
                    interp.execute, "\n".join(options.get_values("--eval"))
                )
            if "--persist" not in options:
                return status
        if os.isatty(0) or "--interactive" in options:
            self._run_repl()
            return 0

        return run_standard_input(console)

    def _run_repl(self) -> None:
        console, options = self._console, self._options
        self._has_run_repl, self.waits_for_windows = True, False
        read: CommandReader = partial(read_block, console)
        if console.on_terminal:
            if "--quiet" not in options:
                console.end_line()
                console.interp.stdout.write(f"{VERSION}. `help NAME` explains; `exit` leaves.\n")
            if "--no-line-editing" not in options and os.environ.get("TERM") != "dumb":
                editor = Editor(console, saves_history="--no-history" not in options)
                read, console.interp.read_line = editor.read_command, editor.read_line
        run_repl(console, read, self._figures.show)

    def close(self) -> None:
        screen = self._console.screen
        self._interp.jit.explain_cold_sites()
        if self._has_run_repl and screen.has_windows:
            return  # the REPL user has seen the figures
        try:
            self._figures.finish(self.waits_for_windows)
        except KeyboardInterrupt:
            if not (screen.enabled and screen.has_windows):  # Ctrl-C closes the windows
                raise


def _run_script(interp: Interpreter, file: str) -> None:
    if not os.path.exists(file):
        note = f"did you mean {file}.m?" if os.path.isfile(f"{file}.m") else ""
        raise OctaveError(encode_octave_string(f"no such file, '{file}'"), note=note)
    interp.run_file(file)
