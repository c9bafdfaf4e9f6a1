"""Asking the user, and waiting."""

import math
from contextlib import suppress

from pyoctave.runtime.arguments import parse_real_arg, parse_string_arg
from pyoctave.runtime.builtin import builtin, make_usage_error
from pyoctave.values.conversion import decode_octave_string, encode_octave_string, to_octave_string
from pyoctave.values.errors import EndOfInputError, OctaveError
from pyoctave.values.predicates import is_cellstr, is_string
from pyoctave.values.types import BuiltinResult, Value, make_empty_matrix
lazy from pyoctave.runtime.diagnostics import format_error_report
lazy from pyoctave.runtime.interpreter import Interpreter
lazy from pyoctave.syntax.parser import is_incomplete


class PauseSetting:
    def __init__(self, interp: Interpreter) -> None:
        self.state = "on"


def _prompt_for_line(interp: Interpreter, function_name: str, prompt: str) -> str:
    interp.refresh_windows()
    line = interp.read_line(prompt)
    if line is None:
        note = "the script asked for more than its input holds"
        raise EndOfInputError(f"{function_name}: reading user-input failed!", note=note)
    interp.write_transcript(f"{prompt}{line}\n")
    return line


@builtin
def input_(prompt: Value, mode: Value | None = None, *, interp: Interpreter) -> BuiltinResult:
    """x = input (prompt), text = input (prompt, "s")

    Show a prompt and read a line: its value as an expression, or with "s" its text.

    Example: if (false) age = input ("Your age? "); end
    """
    if not is_string(prompt):
        raise OctaveError("input: unrecognized argument")
    if mode is not None and not (is_string(mode) and to_octave_string(mode).startswith("s")):
        raise OctaveError("input: second argument must be 's'.")
    line = _prompt_for_line(interp, "input", to_octave_string(prompt))
    if mode is not None:
        return line
    return (
        interp.evaluate(decode_octave_string(line, "surrogateescape"))[0]
        if line.strip()
        else make_empty_matrix()
    )


@builtin
def menu(title: Value, first: Value, *more: Value, interp: Interpreter) -> float:
    """choice = menu (title, option, ...), menu (title, options)

    Show numbered options and read the number of one. Any other answer gives 0.

    Example: if (false) choice = menu ("Method", "bisection", "Newton"); end
    """
    title = parse_string_arg(title, "menu: TITLE")
    options = first.items() if is_cellstr(first) and not more else [first, *more]
    if not all(map(is_string, options)):
        raise OctaveError("menu: OPTIONS must be string or cell array of strings")
    lines = [
        f"  [{number:2d}] {to_octave_string(option)}\n" for number, option in enumerate(options, 1)
    ]
    interp.stdout.write((title and title + "\n") + "".join(lines) + "\n")
    answer = _prompt_for_line(interp, "menu", "Select a number: ").strip()
    if answer in map(str, range(1, len(options) + 1)):
        return float(answer)
    interp.warn("menu: input invalid or out of range")
    return 0.0


@builtin
def yes_or_no(prompt: Value = "", *, interp: Interpreter) -> bool:
    """tf = yes_or_no (prompt)

    Ask until the answer is "yes" or "no".

    Example: if (false) again = yes_or_no ("Once more? "); end
    """
    question = parse_string_arg(prompt, "yes_or_no: PROMPT") + "(yes or no) "
    while (answer := _prompt_for_line(interp, "yes_or_no", question)) not in ("yes", "no"):
        interp.write_error("Please answer yes or no.\n")
    return answer == "yes"


@builtin
def keyboard(prompt: Value = "debug> ", *, interp: Interpreter) -> None:
    """keyboard, keyboard (prompt)

    Stop here and run commands among this function's variables. `dbcont` or `return` carries on, and
    `dbquit` ends the script.

    Example: if (false) keyboard; end
    """
    prompt = parse_string_arg(prompt, "keyboard: PROMPT")
    while True:
        with suppress(KeyboardInterrupt):  # Ctrl-C drops the command, not the stopped function
            line = _prompt_for_line(interp, "keyboard", prompt)
            if line.strip(" ;") in ("dbcont", "return"):
                return
            if line.strip(" ;") == "dbquit":
                raise OctaveError("keyboard: stopped by dbquit")
            while is_incomplete(decode_octave_string(line)):
                line += "\n" + _prompt_for_line(interp, "keyboard", "")
            try:
                interp.execute(decode_octave_string(line))
            except Exception as exception:
                interp.write_error(
                    encode_octave_string(format_error_report(interp.record_error(exception)))
                )


@builtin
def kbhit(without_waiting: Value | None = None, *, interp: Interpreter) -> str:
    """key = kbhit (), kbhit (1)

    Wait for a line and give its first character. With an argument, give "" at once.

    Example: key = kbhit (1);
    """
    interp.refresh_windows()
    line = interp.read_line("") if without_waiting is None else None
    return "" if line is None else (line + "\n")[0]


@builtin
def pause(delay: Value | None = None, *, interp: Interpreter, nout: int) -> str | None:
    """pause, pause (seconds), pause off, pause on, state = pause ("query")

    Wait for the Enter key, or for some seconds. After `pause off`, do not wait at all.

    Example: pause (0.01)
    """
    pausing = interp.get_state(PauseSetting)
    if is_string(delay):
        word, before = to_octave_string(delay), pausing.state
        if word not in ("on", "off", "query"):
            raise OctaveError('pause: first argument must be "on", "off", or "query"')
        pausing.state = before if word == "query" else word
        return before if nout or word == "query" else None
    if nout:
        raise make_usage_error("pause")
    seconds = math.inf if delay is None else parse_real_arg(delay, "pause: N")
    if math.isnan(seconds):
        interp.warn("pause: NaN is an invalid delay")
    elif pausing.state == "on":
        interp.refresh_windows()
        if seconds == math.inf:
            interp.read_line("")
        else:
            interp.sleep(max(seconds, 0.0))
    return None
