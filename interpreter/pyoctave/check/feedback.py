"""Results in words: for a student, and the summary of what was compared for the teacher."""

import re

from pyoctave.check import compare_text
from pyoctave.check.assignment import FIGURES, FILE, FINAL_VALUE, OUTPUT, STEPS, VARIABLE, Check
from pyoctave.check.grading import REVIEW, Result
from pyoctave.check.solution import EXISTS, Model

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Students' text without the characters that a terminal or editor would obey."""
    return _UNPRINTABLE.sub("\ufffd", text)


def one_line(result: Result) -> str:
    if result.status == REVIEW:
        return printable(f"Not marked; a teacher will look at it. {result.diagnosis}")
    return printable(" ".join(result.diagnosis.split())) or "All checks passed."


def letter(model: Model, result: Result) -> str:
    """A student's feedback file. It has no expected value and nothing from hidden data."""
    score = "no score yet" if result.score is None else f"{result.score:g} of {result.max_score:g}"
    lines = [f"{model.assignment.title}: {result.student}", f"Result: {result.status}, {score}", ""]
    lines.append(one_line(result))
    source = result.code.get(result.file, "").splitlines()
    if 0 < result.line <= len(source):
        lines.append(f"    {source[result.line - 1].strip()[:200]}")
    lines.append("")
    for mark in result.marks:
        lines.append(f"{mark.points:g}/{mark.max_points:g}  {mark.name} {mark.feedback}".rstrip())
        if mark.hint:
            lines.append(f"     Hint: {mark.hint}")
    return printable("\n".join(lines).rstrip() + "\n")


def _what_is_compared(model: Model, check: Check) -> str:
    target = model.scripts[0] if model.scripts else None
    expected = target and (
        target.output if check.kind == OUTPUT else target.files.get(check.subject)
    )
    if check.kind in (OUTPUT, FILE) and isinstance(expected, compare_text.Expected):
        return f"{check.title}: {expected.description()}"
    if check.kind == FIGURES and target:
        return f"{check.title}: the data of {len(target.series)} series"
    if expected == EXISTS:
        return f"{check.title}: only that it is written"
    if check.kind == STEPS:
        return f"{check.title}, where a submission has the same names"
    return check.title + (", under any name" if check.kind == FINAL_VALUE else "")


def comparisons(model: Model) -> list[str]:
    return [_what_is_compared(model, check) for check in model.checks]


def unchecked_results(model: Model) -> list[str]:
    """What the solution works out or shows that no check looks at."""
    if not model.scripts:
        return []
    target = model.scripts[0]
    checked = {(VARIABLE if c.kind == FINAL_VALUE else c.kind, c.subject) for c in model.checks}
    run = target.first_run
    shown = [(VARIABLE, name) for name in run["unchecked"]] + [(OUTPUT, "")] * bool(run["output"])
    shown += [(FILE, name) for name in run["written"]] + [(FIGURES, "")] * bool(run["figures"])
    return [Check(*pair).title for pair in shown if pair not in checked]
