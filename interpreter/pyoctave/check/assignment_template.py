"""The commented assignment file that `pyoctave check --init` writes."""

import json
from pathlib import Path

from pyoctave.check.assignment import (
    FIGURES,
    FORMAT,
    OUTPUT,
    STEPS,
    VARIABLE,
    Check,
    Limits,
    Tolerance,
)
from pyoctave.check.solution import Model

_TEMPLATE = """\
# Mark a class with:  pyoctave check assignment.toml SUBMISSIONS --out results
format = {format}
solution = {solution}
title = {title}

# script = "regress.m"     # the file to run, if a student hands in several
# provide = ["helper.m"]   # code of yours that every submission may call
# input = "5\\n0.1\\n"       # what is typed at each `input`, one answer to a line
# tolerance = {tolerance.relative}       # relative; a check may have its own
# absolute_tolerance = {tolerance.absolute}

# A check has one of: output = true, figures = true, file, variable, call.
# It may have points, name, hint, tolerance, absolute_tolerance and hidden.
{checks}
# [[checks]]
# call = "area (3, 4)"     # the student's function must give what the solution's gives
# outputs = 1              # with 0, what the call prints is compared
# hint = "Remember the half."

# Checks must pass on every data set. A hidden one catches hard-coded answers.
# [[data]]
# files = {{ "data.txt" = "hidden/other.txt" }}
# input = "7\\n0.2\\n"
# hidden = true

# Names of functions, or: for, while, do, loop, if, switch, function, recursion, "\\\\", ...
# [rules]
# required = ["for"]
# forbidden = ["polyfit"]
# points = 1               # without this, breaking a rule costs all the points

# [limits]
{limits}
"""


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _entry(check: Check) -> str:
    is_switch = check.kind in (OUTPUT, FIGURES)
    key = VARIABLE if " " in check.kind else check.kind
    return f"[[checks]]\n{key} = {'true' if is_switch else _quoted(check.subject)}\npoints = 1\n"


def starter_text(solution: Path, model: Model | None) -> str:
    """`model` is None if the solution cannot run as it stands, as when it wants input."""
    entries = [_entry(check) for check in model.checks if check.kind != STEPS] if model else []
    for name in model.scripts[0].first_run["unchecked"] if model else ():
        if (entry := _entry(Check(VARIABLE, name))) not in entries:
            lines = ["The solution works this out but never shows it.", *entry.splitlines()]
            entries.append("".join(f"# {line}\n" for line in lines))
    return _TEMPLATE.format(
        format=FORMAT,
        solution=_quoted(solution.name),
        title=_quoted(solution.stem),
        tolerance=Tolerance(),
        checks="".join(f"\n{entry}" for entry in entries),
        limits="\n".join(f"# {key} = {value}" for key, value in vars(Limits()).items()),
    )
