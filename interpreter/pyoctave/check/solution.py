"""Runs the solution, to learn what it needs and what a right submission shows."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from pyoctave.check import compare_figures, compare_text, compare_values, output_tokenizer
from pyoctave.check.assignment import (
    CALL,
    FIGURES,
    FILE,
    FINAL_VALUE,
    OUTPUT,
    STEPS,
    VARIABLE,
    Assignment,
    Check,
    CheckError,
    DataSet,
    Limits,
)
from pyoctave.check.job import FAILED, FINISHED, Job, Observation
from pyoctave.check.pool import Task
from pyoctave.check.serialization import Plain, numbers_of

# Two random whole numbers are often equal, so a solution that draws any runs this many times.
_RUNS_WITH_CHANCE = 8
_SOLUTION_SECONDS = 60
_SLOWER_ALLOWED = 10
# All that is expected of a picture, or of a file that is never the same twice.
EXISTS = "exists"


@dataclass
class Target:
    """What the solution does with one data set or call, less what varies between runs."""

    data: dict[str, bytes]
    data_set: DataSet
    first_run: Observation
    output: compare_text.Expected
    files: dict[str, Any]
    series: list[compare_figures.Series]
    variables: dict[str, Plain | None]
    results: list[Plain | None]
    varies: bool
    trial: Observation  # the run that found out which files, functions and modules it needs


@dataclass
class Model:
    assignment: Assignment
    limits: Limits
    checks: list[Check] = field(default_factory=list)
    scripts: list[Target] = field(default_factory=list)  # one for each data set
    calls: dict[Check, Target] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    @property
    def max_score(self) -> float:
        return sum(check.points for check in self.checks) + (self.assignment.rules.points or 0)

    @property
    def targets(self) -> list[Target]:
        return [*self.scripts, *self.calls.values()]

    @property
    def named_variables(self) -> tuple[str, ...]:
        return tuple(c.subject for c in self.checks if c.kind in (VARIABLE, FINAL_VALUE))


def study(assignment: Assignment) -> Task[Model]:
    model = Model(assignment, assignment.limits, list(assignment.checks))
    if not model.checks or any(check.kind != CALL for check in model.checks):
        for data_set in assignment.data_sets:
            model.scripts.append((yield from _target(model, data_set, None)))
    model.checks = model.checks or _all_that_is_shown(model)
    for check in model.checks:
        if check.kind == CALL:
            model.calls[check] = yield from _target(model, assignment.data_sets[0], check)
        _verify(model, check)
    targets = model.targets
    if assignment.limits.seconds == Limits().seconds:
        slowest = max(target.first_run["seconds"] for target in targets)
        seconds = max(assignment.limits.seconds, math.ceil(_SLOWER_ALLOWED * slowest))
        model.limits = replace(model.limits, seconds=seconds)
    model.warnings = list(_warnings(model))
    return model


def _warnings(model: Model) -> Iterator[str]:
    assignment = model.assignment
    used = {name for target in model.targets for name in target.first_run["used"]}
    for name in assignment.rules.required:
        if name not in used:
            yield f"the solution does not use {name}, which is required"
    for name in used.intersection(assignment.rules.forbidden):
        yield f"the solution uses {name}, which is forbidden"
    printed = [token.value for target in model.targets for token in target.output.required]
    if any(0 < abs(value) < assignment.tolerance.absolute for value in printed):
        yield "the solution prints tiny numbers, which count as 0 unless `absolute_tolerance` is 0"
    read = {name for target in model.scripts for name in target.trial["read"]}
    helpers = {name for name in read if name.endswith(".m")}
    if helpers := helpers - {assignment.solution.name, *assignment.provided}:
        names = ", ".join(sorted(helpers))
        yield f"the solution uses {names}, which students must hand in unless you `provide` it"


def _target(model: Model, data_set: DataSet, call: Check | None) -> Task[Target]:
    assignment = model.assignment
    solution, folder = assignment.solution, assignment.solution.parent
    replaced = {name: path.read_bytes() for name, path in data_set.files.items()}
    job = Job(
        {solution.name: solution.read_bytes()} | replaced,
        "" if call else solution.name,
        replace(assignment.limits, seconds=max(assignment.limits.seconds, _SOLUTION_SECONDS)),
        assignment.rules,
        data_set.input,
        call.subject if call else "",
        call.outputs if call else 0,
        is_solution=True,
        wanted_variables=model.named_variables,
    )
    occasion = f" in {call.subject}" if call else f" on {data_set.name}" if data_set.name else ""
    trial = _succeeded((yield replace(job, borrow_from=str(folder))), occasion)
    for name in replaced.keys() - {*trial["read"]}:
        raise CheckError(f"{data_set.name} replaces '{name}', which the solution does not read")
    needed = {
        name: replaced[name] if name in replaced else (folder / name).read_bytes()
        for name in {*trial["read"]} - {*trial["written"]}
        if name in replaced or (folder / name).is_file()
    }
    job = replace(job, files=job.files | needed)
    runs = [_succeeded((yield job), occasion + " when given only the files that it does not write")]
    for variation in range(1, _RUNS_WITH_CHANCE if runs[0]["uses_chance"] else 2):
        runs.append(_succeeded((yield replace(job, variation=variation)), occasion))
    provided = {name: (folder / name).read_bytes() for name in assignment.provided}
    data = provided | {
        name: data for name, data in needed.items() if not name.lower().endswith(".m")
    }
    return _steady(runs, data, data_set, trial)


def _succeeded(seen: Observation, occasion: str) -> Observation:
    if seen["ending"] == FINISHED:
        return seen
    problem = seen["problem"]
    where = f" at {problem['file']}:{problem['line']}" if problem["line"] else ""
    note = problem["note"]
    if problem.get("is_end_of_input"):
        note = "it wants input that it was not given: set `input` in assignment.toml (see --init)"
    is_undefined = problem.get("identifier") == "Octave:undefined-function"
    if seen["ending"] == FAILED and is_undefined and not seen["variables"]:
        note = note or "to mark a function, list calls to it in an assignment file (see --init)"
    message = f"the solution failed{occasion}{where}: {problem['message']}"
    raise CheckError(f"{message}\nnote: {note}" if note else message)


def _expected_text(
    runs: list[Observation], texts_shown: list[output_tokenizer.Pieces], known: Sequence[float] = ()
) -> compare_text.Expected:
    read = [output_tokenizer.read(pieces, run["wording"]) for run, pieces in zip(runs, texts_shown)]
    return compare_text.Expected.of(
        output_tokenizer.with_variation(read), runs[0]["wording"]["verdicts"], known
    )


def _expected_file(runs: list[Observation], name: str) -> Any:
    """Text, a value, a digest or `EXISTS`; or None for a file whose very name changes."""
    copies = [run["written"].get(name) for run in runs]
    if None in copies:
        return None
    if all("text" in copy for copy in copies):
        expected = _expected_text(runs, [[(copy["text"], "")] for copy in copies])
        return EXISTS if expected.is_empty else expected
    if "value" in copies[0]:
        return compare_values.steady([copy.get("value") for copy in copies]) or EXISTS
    return copies[0].get("digest", EXISTS) if copies.count(copies[0]) == len(copies) else EXISTS


def _scalars(variables: dict[str, Plain | None], scratch: list[str]) -> list[float]:
    kept = [value for name, value in variables.items() if value and name not in scratch]
    real = [value for value in kept if "numbers" in value and not value["complex"]]
    return [numbers_of(value).item() for value in real if value["shape"] == [1, 1]]


def _steady(
    runs: list[Observation], data: dict[str, bytes], data_set: DataSet, trial: Observation
) -> Target:
    first = runs[0]
    files = {name: _expected_file(runs, name) for name in first["written"]}
    variables = {
        name: compare_values.steady([run["variables"].get(name, {}).get("value") for run in runs])
        for name in first["variables"]
    }
    return Target(
        data,
        data_set,
        first,
        _expected_text(
            runs, [run["output"] for run in runs], _scalars(variables, first["scratch"])
        ),
        files,
        compare_figures.steady([compare_figures.series_of(run["figures"]) for run in runs]),
        variables,
        [compare_values.steady(column) for column in zip(*(run["results"] for run in runs))],
        first["uses_chance"] or first["uses_clock"],
        trial,
    )


def lasting_variables(target: Target) -> dict[str, Plain]:
    """Those that are neither scratch nor by chance, and have a value that can be compared."""
    return {
        name: value
        for name, value in target.variables.items()
        if value and value.keys() & {"numbers", "text", "items"}
        if name not in target.first_run["scratch"]
    }


def _final_values(target: Target) -> list[tuple[str, str]]:
    lasting = lasting_variables(target)
    results = [name for name in target.first_run["unchecked"] if name in lasting]
    if not results and target.output.is_empty:
        results = list(lasting)
    has_steps = 0 < len(results) < len(lasting)
    return [(FINAL_VALUE, name) for name in results] + [(STEPS, "")] * has_steps


def _all_that_is_shown(model: Model) -> list[Check]:
    target = model.scripts[0]
    printed = [(OUTPUT, "")] * (not target.output.is_empty)
    shown = [] if target.output.is_chatter else list(printed)
    shown += [(FILE, name) for name, expected in target.files.items() if expected]
    shown += [(FIGURES, "")] * bool(target.series)
    if all(kind == FILE and target.files[name] == EXISTS for kind, name in shown):
        shown += _final_values(target) or printed
    if not shown:
        raise CheckError(
            "the solution shows nothing that is the same on every run, and leaves no variables\n"
            "note: to mark a function, list calls to it in an assignment file (see --init)"
        )
    return [Check(kind, subject, tolerance=model.assignment.tolerance) for kind, subject in shown]


def _verify(model: Model, check: Check) -> None:
    """A check of something that the solution does not have would pass everyone."""
    targets = [model.calls[check]] if check.kind == CALL else model.scripts
    if not any(_has(target, check) for target in targets):
        what = check.subject if check.kind == CALL else replace(check, name="").title
        raise CheckError(
            f"{what} cannot be checked: the solution lacks it, or it changes on each run"
        )


def _has(target: Target, check: Check) -> bool:
    if check.compares_output:
        return not target.output.is_empty
    if check.kind in (VARIABLE, FINAL_VALUE):
        return bool(target.variables.get(check.subject))
    found = {
        CALL: any(target.results),
        FIGURES: target.series,
        FILE: target.files.get(check.subject),
    }
    return bool(found.get(check.kind, True))
