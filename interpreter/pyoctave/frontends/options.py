"""The options of the `pyoctave` command, which are Octave's own where it has them."""

from collections.abc import Sequence
lazy from getopt import GetoptError, getopt

from pyoctave.version import __version__

_USAGE = """\
usage: pyoctave [OPTION ...] [FILE [ARGUMENT ...]]
       pyoctave check SOLUTION SUBMISSIONS --out DIR
       pyoctave lint FILE ...
       pyoctave kernel install

Run an Octave script. With no script, read one from standard input, or prompt.
"""
_NO_EFFECT_HELP = "no effect: pyoctave has no start-up files and no desktop"
# The flags, of which the first is the option's name; the operand; the description.
_OPTIONS = (
    ("--eval -e", "CODE", "run CODE instead of a script"),
    ("--persist", "", "prompt after the script or CODE has run"),
    ("--interactive -i", "", "prompt even if standard input is not a terminal"),
    ("--path -p", "DIR", "look for functions in DIR too"),
    ("--figures", "DIR", "save every figure in DIR, or with `none` discard them"),
    ("--no-window-system -W", "", "open no figure windows"),
    ("--quiet --silent -q", "", "print no greeting"),
    ("--no-history -H", "", "do not read or save the prompt's history"),
    ("--no-line-editing", "", "use a plain prompt"),
    ("--no-jit", "", "disable the JIT"),
    ("--explain-jit", "", "report which loops the JIT compiles, and why not others"),
    ("--norc -f --no-init-file --no-site-file --no-gui", "", _NO_EFFECT_HELP),
    ("--no-init-all --no-init-user --no-init-site", "", "the same"),
    ("--version -v", "", "print the version"),
    ("--help -h", "", "print this"),
)
_HELP_COLUMN = 26

VERSION = f"pyoctave {__version__}"


class UsageError(Exception):
    pass


class Options:
    """`"--quiet" in options` tests for an option by its name, whichever flag set it."""

    def __init__(self, parsed: list[tuple[str, str]], command: Sequence[str]) -> None:
        self._parsed = parsed
        self.command = list(command)  # the script and its arguments

    def __contains__(self, name: str) -> bool:
        return bool(self.get_values(name))

    def get_values(self, name: str) -> list[str]:
        return [value for option, value in self._parsed if option == name]


def parse_options(arguments: Sequence[str]) -> Options:
    if not arguments or not arguments[0].startswith("-"):
        return Options([], arguments)
    # Unlike argparse, getopt takes `-e "-1 + 2"` as Octave does, and it imports quickly.
    names, short, long = {}, "", []
    for spellings, operand, _ in _OPTIONS:
        for flag in spellings.split():
            names[flag] = spellings.split()[0]
            if flag.startswith("--"):
                long.append(flag[2:] + "=" * bool(operand))
            else:
                short += flag[1] + ":" * bool(operand)
    try:
        parsed, command = getopt(list(arguments), short, long)
    except GetoptError as error:
        raise UsageError(error.msg) from None
    options = Options([(names[flag], value) for flag, value in parsed], command)
    if "--eval" in options and command:
        raise UsageError(f"--eval and a script, '{command[0]}', cannot be used together")
    return options


def format_help() -> str:
    lines = [_USAGE]
    for spellings, operand, description in _OPTIONS:
        flags = f"  {spellings.replace(' ', ', ')} {operand}".rstrip()
        if len(flags) >= _HELP_COLUMN:
            lines.append(flags)
            flags = ""
        lines.append(flags.ljust(_HELP_COLUMN) + description)
    return "\n".join(lines)
