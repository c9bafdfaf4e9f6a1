"""The commands typed at the prompt."""

import re

from pyoctave.runtime.arguments import parse_integer_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.syntax.encodings import decode_text
from pyoctave.values.conversion import encode_octave_string, to_octave_string
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_string
from pyoctave.values.types import Cell, Value
lazy from pyoctave.runtime.interpreter import Interpreter


def _read_or_write_file(interp: Interpreter, option: str, name: Value | None) -> None:
    if not is_string(name):
        raise OctaveError(f"history: filename must be a string for {option} option")
    path = interp.resolve_path(to_octave_string(name))
    if option == "-r":
        with interp.open_file(path) as file:
            interp.history += filter(str.strip, decode_text(file.read()).splitlines())
    else:
        with interp.replace_file(path) as file:
            file.writelines(
                encode_octave_string(f"{code}\n").encode("latin-1") for code in interp.history
            )


def _parse_count(word: Value) -> int:
    if not is_string(word):
        return abs(parse_integer_arg(word, "history: N"))
    if re.fullmatch(r"-?[0-9]{1,18}", word := to_octave_string(word)):
        return abs(int(word))
    description = "unrecognized option" if word.startswith("-") else "bad non-numeric arg"
    raise OctaveError(f"history: {description} '{word}'")


@builtin
def history(*args: Value, interp: Interpreter, nout: int) -> Cell | None:
    """history, history n, history -q, history -c, history -w file, history -r file, c = history

    List the commands typed at the prompt, or the last n. -q leaves out their numbers, -c forgets
    them, -w writes them to a file and -r adds those in a file.

    Example: history 5
    """
    words = iter(args)
    first, is_numbered = 0, True
    for word in words:
        option = to_octave_string(word) if is_string(word) else ""
        if option == "-c":
            interp.history.clear()
            return None
        if option in ("-r", "-w"):
            _read_or_write_file(interp, option, next(words, None))
            return None
        if option == "-q":
            is_numbered = False
        else:
            first = max(len(interp.history) - _parse_count(word), 0)
    commands = list(map(encode_octave_string, interp.history[first:]))
    if nout:
        return Cell.column(commands)
    for number, code in enumerate(commands, first + 1):
        label = f"{number:5d} " if is_numbered else ""
        interp.stdout.write(label + code.replace("\n", "\n" + " " * len(label)) + "\n")
    return None
