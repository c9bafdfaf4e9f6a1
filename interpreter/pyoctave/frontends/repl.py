"""The loop that reads and runs commands, for the REPL and for a script on standard input."""

import os
import re
from collections.abc import Callable
from contextlib import suppress

from pyoctave.frontends.console import Console
from pyoctave.runtime.interpreter import Interpreter
from pyoctave.syntax.encodings import decode_text
from pyoctave.syntax.parser import is_incomplete
from pyoctave.values.conversion import decode_octave_string, encode_octave_string, to_octave_string

# Takes the prompt and the continuation prompt. Returns None at the end of input.
CommandReader = Callable[[str, str], str | None]

_PROMPTS = {"PS1": ">> ", "PS2": ".. "}
_MAX_REPARSED_LINE_COUNT = 50
_BLOCK_END = re.compile(r"\b(end|until)")
_CLOSING_BRACKET = re.compile(r"[\]})]")
_BLOCK_START = re.compile(r"\s*(function|if|for|while|do|switch|try|unwind_protect)\b")


def _measure_indentation(line: str) -> int:
    return len(line) - len(line.lstrip())


def _may_be_complete(lines: list[str]) -> bool:
    """Return False if `lines` need no parse yet: a parse after every line is quadratic."""
    first, last = lines[0], lines[-1]
    if len(lines) < _MAX_REPARSED_LINE_COUNT:
        return True
    if _BLOCK_START.match(first):
        return _measure_indentation(last) <= _measure_indentation(first) and bool(
            _BLOCK_END.search(last)
        )
    return bool(_CLOSING_BRACKET.search(last))


def read_block(console: Console, prompt: str = "", continuation: str = "") -> str | None:
    """Return the lines up to the end of a statement or block, or None at the end of input."""
    lines: list[str] = []
    while (
        line := console.read_line(encode_octave_string(continuation if lines else prompt))
    ) is not None:
        lines.append(decode_text(line.encode("latin-1")))
        if (prompt or _may_be_complete(lines)) and not is_incomplete("\n".join(lines)):
            break
    if line is None and prompt:
        console.interp.stdout.write("\n")
    return "\n".join(lines) if lines else None


def run_standard_input(console: Console) -> int:
    """Each statement runs as it arrives, so that `input` reads the lines after it."""
    while True:
        start = console.input_line_count
        if (code := read_block(console)) is None:
            return 0
        if status := console.run_reporting_errors(console.interp.execute, code, line_offset=start):
            return status


def _format_prompt(interp: Interpreter, setting: str) -> str:
    directory = interp.cwd
    codes = {"#": str(len(interp.history) + 1), "w": directory, "W": os.path.basename(directory)}
    codes |= {"s": "pyoctave", "n": "\n", "\\": "\\", "$": "$", "[": "", "]": ""}
    template = interp.settings.get(setting, _PROMPTS[setting])
    text = decode_octave_string(to_octave_string(template))
    return re.sub(r"\\(.)", lambda code: codes.get(code[1], code[0]), text)


def run_repl(console: Console, read: CommandReader, after_command: Callable[[], object]) -> None:
    interp = console.interp
    while True:
        with suppress(KeyboardInterrupt):
            console.run_reporting_errors(after_command)
            interp.stdout.flush()
            console.end_line()
            prompt = _format_prompt(interp, "PS1")
            if (code := read(prompt, _format_prompt(interp, "PS2"))) is None:
                return
            if code.strip():
                interp.write_transcript(encode_octave_string(f"{prompt}{code}\n"))
                interp.history.append(code)
                interp.functions.refresh(rescan=True)
                console.run_reporting_errors(interp.execute, code)
