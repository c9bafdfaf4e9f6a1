"""Judges one check on one run, and looks for the cause of a failure."""

from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np

from pyoctave.check import compare_figures, compare_text, compare_values, output_tokenizer
from pyoctave.check.assignment import CALL, FIGURES, FILE, STEPS, VARIABLE, Check, Tolerance
from pyoctave.check.error_patterns import are_close, usual_mistake
from pyoctave.check.job import Observation
from pyoctave.check.serialization import summary
from pyoctave.check.solution import EXISTS, Target, lasting_variables

_PRINTED = Tolerance(2e-3, 0)  # for numbers that have been rounded


@dataclass(frozen=True)
class Fault:
    """`mistake` is alike for all who make it. `detail` is for the teacher alone."""

    mistake: str
    found: str = ""
    detail: str = ""
    line: int = 0
    figures: tuple[Any, Any] | None = None  # the solution's and the student's

    @property
    def told(self) -> str:
        return f"{self.mistake} ({self.found})" if self.found else self.mistake


def judge(
    check: Check, target: Target, seen: Observation, again: Observation | None
) -> Fault | None:
    """`again` is a second run of the submission, which shows what in its output is by chance."""
    if _is_identical(check, target.first_run, seen):
        return None
    if check.compares_output:
        segments = [run["output"] for run in (seen, again) if run]
        return _text_fault(target.output, segments, seen, check.tolerance)
    if check.kind == FILE:
        return _file_fault(check, target, seen, again)
    if check.kind == FIGURES:
        return _figure_fault(check, target, seen)
    if check.kind == CALL:
        return _call_fault(check, target, seen)
    if check.kind == STEPS:
        return _step_fault(check, target, seen)
    return _variable_fault(check, target, seen)


def _is_identical(check: Check, ours: Observation, theirs: Observation) -> bool:
    """Most right work shows the very same thing, which needs no reading."""
    if check.compares_output:
        shown = ("".join(text for text, _ in run["output"]) for run in (ours, theirs))
        return len(set(shown)) == 1
    if check.kind == FILE and check.subject in theirs["written"]:
        return ours["written"].get(check.subject) == theirs["written"][check.subject]
    return check.kind == FIGURES and ours["figures"] == theirs["figures"]


def _text_fault(
    expected: compare_text.Expected,
    runs: list[output_tokenizer.Pieces],
    seen: Observation,
    tolerance: Tolerance,
) -> Fault | None:
    given, *others = (output_tokenizer.read(pieces, seen["wording"]) for pieces in runs)
    if others and len(others[0]) == len(given):
        given = [
            t._replace(is_optional=t.varies)
            for t in output_tokenizer.with_variation([given, *others])
        ]
    mismatch = compare_text.compare(expected, given, tolerance)
    if mismatch is None:
        return None
    wanted, sent = mismatch
    if not given:
        return Fault("is empty")
    detail = f"expected {wanted.text}" if wanted else "expected no more"
    detail += f", found {sent.text}" if sent else ""
    mistake = _table_mistake(expected.required, given) or _number_mistake(wanted, sent)
    if mistake or not sent:
        return Fault(mistake or "stops too early", f"its line {sent.line}" if sent else "", detail)
    found = f"its line {sent.line} has {sent.text[:60]}"
    return Fault("is wrong" if wanted else "has too much", found, detail)


def _rows(printed: list[output_tokenizer.Token]) -> list[list[float]]:
    numbers = (token for token in printed if not (token.is_word or token.is_label))
    return [[t.value for t in row] for _, row in groupby(numbers, lambda token: token.line)]


def _table_mistake(
    expected: list[output_tokenizer.Token], given: list[output_tokenizer.Token]
) -> str:
    right, sent = _rows(expected), _rows([t for t in given if not t.echo]) or _rows(given)
    if not (right and sent):
        return ""
    are_tables = all(len(set(map(len, rows))) == 1 for rows in (right, sent))
    if are_tables and (mistake := usual_mistake(np.array(right), np.array(sent), _PRINTED)):
        return mistake
    ours, theirs = np.concatenate(right), np.concatenate(sent)
    are_same_numbers = are_close(np.sort(ours), np.sort(theirs), _PRINTED)
    if are_same_numbers and not are_close(ours, theirs, _PRINTED):
        return "has the right numbers, but swapped or in another order"
    if len(right) != len(sent) and len(right[0]) == len(sent[0]) and len(right) > 2:
        return f"has too {'few' if len(sent) < len(right) else 'many'} rows"
    return ""


def _number_mistake(
    wanted: output_tokenizer.Token | None, sent: output_tokenizer.Token | None
) -> str:
    if not (wanted and sent):
        return ""
    if wanted.is_word or sent.is_word:
        return "has a wrong or missing word"
    if not compare_text.shows_enough(sent) and 0 < abs(wanted.value - sent.value) <= sent.rounding:
        return "has a number with too few digits"
    mistake = usual_mistake(np.array([[wanted.value]]), np.array([[sent.value]]), _PRINTED)
    return mistake and f"has a number that {mistake}"


def _file_fault(
    check: Check, target: Target, seen: Observation, again: Observation | None
) -> Fault | None:
    expected = target.files.get(check.subject)
    if not expected:
        return None

    def fault_in(name: str) -> Fault | None:
        copies = [run["written"].get(name, {}) for run in (seen, again) if run]
        if isinstance(expected, compare_text.Expected):
            runs: list[output_tokenizer.Pieces] = [[(copy.get("text", ""), "")] for copy in copies]
            return _text_fault(expected, runs, seen, check.tolerance)
        if expected == EXISTS:
            return None
        if isinstance(expected, str):
            return None if copies[0].get("digest") == expected else Fault("is wrong")
        if not copies[0].get("value"):
            return Fault("does not hold saved variables")
        difference = compare_values.saved_difference(expected, copies[0]["value"], check.tolerance)
        return Fault(difference) if difference else None

    for name in seen["written"]:
        if name.casefold() == check.subject.casefold():
            return fault_in(name)
    for name in sorted(seen["written"].keys() - target.files.keys()):
        if fault_in(name) is None:
            return Fault("was written under another name", f"it is {name}")
    return Fault("was not written")


def _figure_fault(check: Check, target: Target, seen: Observation) -> Fault | None:
    difference = compare_figures.compare(
        target.series, compare_figures.series_of(seen["figures"]), check.tolerance
    )
    if difference is None:
        return None
    theirs = None if difference.given_figure is None else seen["figures"][difference.given_figure]
    ours = target.first_run["figures"][difference.expected_figure]
    return Fault(f"do not match: {difference.message}", figures=(ours, theirs))


def _call_fault(check: Check, target: Target, seen: Observation) -> Fault | None:
    if len(seen["results"]) < len(target.results):
        return Fault("did not finish")
    for number, (expected, given) in enumerate(zip(target.results, seen["results"]), 1):
        which = f"output {number}" if check.outputs > 1 else "a result"
        if given is None:
            return Fault(f"gives {which} that is far too large")
        if difference := compare_values.difference(expected, given, check.tolerance):
            mistake = f"gives {which} that {difference}"
            return Fault(
                mistake, _shown(given, difference), compare_values.contrast(expected, given)
            )
    return None


def _holders(
    wanted: dict[str, Any], seen: Observation, tolerance: Tolerance
) -> dict[str, list[str]]:
    """For each of some values, the submission's variables that have it, as a row or a column."""
    held = {
        name: compare_values.flattened(entry["value"]) for name, entry in seen["variables"].items()
    }

    def holders(expected: Any) -> list[str]:
        if "free" in expected:  # partly by chance
            entries = seen["variables"].items()
            return [
                k
                for k, e in entries
                if not compare_values.difference(expected, e["value"], tolerance)
            ]
        flat = compare_values.flattened(expected)
        return [
            name for name, given in held.items() if compare_values.are_alike(flat, given, tolerance)
        ]

    return {name: holders(value) for name, value in wanted.items()}


def _is_held(
    name: str, holders: list[str], target: Target, seen: Observation, tolerance: Tolerance
) -> bool:
    """Whether a value is under another name by choice, rather than by a swap or a coincidence."""
    expected, entry = target.variables[name] or {}, seen["variables"].get(name)
    if name in holders:
        return True
    if entry and compare_values.named_mistake(expected, entry["value"], tolerance):
        return False

    def is_spoken_for(holder: str) -> bool:
        if holder not in target.variables:
            return bool(entry) and holder in seen["scratch"]
        return bool(entry) or target.variables[holder] == expected

    return not all(map(is_spoken_for, holders))


def _step_fault(check: Check, target: Target, seen: Observation) -> Fault | None:
    """A step may be skipped or renamed, but one with the solution's name and size must be right."""
    lasting = lasting_variables(target)
    lost = [name for name, held in _holders(lasting, seen, check.tolerance).items() if not held]
    if len(lost) == len(lasting):
        return Fault("are all missing or wrong")
    for name in lost:
        entry = seen["variables"].get(name)
        is_step = name not in (*target.first_run["unchecked"], *seen["scratch"])
        if is_step and entry and entry["value"]["shape"] == lasting[name]["shape"]:
            detail = compare_values.contrast(lasting[name], entry["value"])
            return Fault(f"have a wrong {name}", "", detail, entry["line"])
    return None


def _variable_fault(check: Check, target: Target, seen: Observation) -> Fault | None:
    expected, entry = target.variables.get(check.subject), seen["variables"].get(check.subject)
    if expected is None:
        return None
    difference = (
        compare_values.difference(expected, entry["value"], check.tolerance)
        if entry
        else "is not set"
    )
    if not difference:
        return None
    holders = _holders({"": expected}, seen, check.tolerance)[""]
    if check.kind != VARIABLE and _is_held(check.subject, holders, target, seen, check.tolerance):
        return None
    found = _shown(entry["value"], difference) if entry else ""
    if others := [name for name in holders if name != check.subject]:
        difference += ": the right value is under another name"
        found = f"it is in {others[0]}"
        entry = entry or seen["variables"][others[0]]
    if entry is None:
        return Fault(difference if check.kind == VARIABLE else "is in none of your variables")
    return Fault(
        difference, found, compare_values.contrast(expected, entry["value"]), entry["line"]
    )


def earliest_wrong_variable(
    target: Target, seen: Observation, tolerance: Tolerance
) -> Fault | None:
    """The first line of the submission that left a variable unlike the solution's."""
    right = {k: value for k, value in lasting_variables(target).items() if k not in seen["scratch"]}
    holders = _holders(right, seen, tolerance)
    known = {holder for found in holders.values() for holder in found}
    lost = [value for name, value in right.items() if not holders[name]]
    sizes = [
        (sorted(value["shape"]), sorted(seen["variables"][name]["value"]["shape"]))
        for name, value in right.items()
        if name in seen["variables"]
    ]
    has_wrong_sizes = any(wanted != found for wanted, found in sizes)
    scratch = {*target.first_run["scratch"], *seen["scratch"]}
    for name, entry in sorted(seen["variables"].items(), key=lambda pair: pair[1]["line"]):
        given = entry["value"]
        if name in scratch or not entry["line"]:
            continue
        if name in right and name not in holders[name]:
            suspects = [(compare_values.difference(right[name], given, tolerance), right[name])]
        elif name in right:  # a row for a column matters only if sizes went wrong
            is_cause = has_wrong_sizes and given["shape"] != right[name]["shape"]
            suspects = [("is transposed", right[name])] * is_cause
        elif name not in known:  # under a name of its own, only a usual mistake gives it away
            suspects = [
                (compare_values.named_mistake(value, given, tolerance), value) for value in lost
            ]
        else:
            continue
        for difference, expected in suspects:
            if difference:
                detail = compare_values.contrast(expected, given)
                return Fault(
                    f"{name} {difference}", _shown(given, difference), detail, entry["line"]
                )
    return None


def _shown(given: Any, difference: str) -> str:
    """The student's own value, unless it and the mistake together would give the answer away."""
    is_safe = isinstance(difference, compare_values.UnexplainedDifference)
    return f"it is {summary(given)}" if is_safe else ""
