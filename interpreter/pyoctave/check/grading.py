"""Marks one submission: which runs it needs, and the result that they add up to."""

import re
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import Any

from pyoctave.check.assignment import CALL, FIGURES, RULES, STEPS, Check
from pyoctave.check.check_evaluation import Fault, earliest_wrong_variable, judge
from pyoctave.check.job import FAILED, FINISHED, LACKING, TIMED_OUT, Job, Observation
from pyoctave.check.pool import Task
from pyoctave.check.solution import Model, Target
from pyoctave.check.submissions import RefusedError, Submission
from pyoctave.syntax.encodings import decode_text

PASS, FAIL, ERROR, TIMEOUT, REVIEW = "pass", "fail", "error", "timeout", "review"
STATUSES = (PASS, FAIL, ERROR, TIMEOUT, REVIEW)
_STATUS_OF_ENDING = {LACKING: REVIEW, FAILED: ERROR, TIMED_OUT: TIMEOUT}

# A student called Max must not hide `max`, so a file that bears a student's name runs as this.
_NEUTRAL_NAME = "submitted_script.m"
_STARTS_WITH_FUNCTION = re.compile(r"(?:\s|[%#]\{[\s\S]*?[%#]\}|[%#].*)*+function\b")
_LONGEST_LISTING = 40_000
_ECHO_ROOM = 2000
# A slip of units is proved by mending it: what to replace, with what, and the diagnosis.
_ANGLE_SLIPS = (
    (rb"\b(sin|cos|tan)(?= *\()", rb"\1d", "an angle is in degrees where radians are wanted"),
    (rb"\b(a?(?:sin|cos|tan))d(?= *\()", rb"\1", "an angle in radians is taken for degrees"),
    (rb"\b(asin|acos|atan2?)(?= *\()", rb"\1d", "an angle is in radians where degrees are wanted"),
)


class UnclearError(Exception):
    """Only a person can tell what to run."""


@dataclass
class Mark:
    """One check. `feedback` is for the student, `detail` for the teacher alone."""

    name: str
    points: float
    max_points: float
    feedback: str = ""
    detail: str = ""
    hint: str = ""

    @property
    def passed(self) -> bool:
        return not self.feedback


@dataclass
class Result:
    """`mistake` groups students. `diagnosis` is the first thing that the student should read."""

    student: str
    identifier: str
    max_score: float
    status: str = PASS
    score: float | None = 0
    mistake: str = ""
    diagnosis: str = ""
    detail: str = ""
    file: str = ""
    line: int = 0
    marks: list[Mark] = field(default_factory=list)
    code: dict[str, str] = field(default_factory=dict)
    figures: tuple[Any, Any] | None = None

    def blame(
        self, mistake: str, diagnosis: str, file: str = "", line: int = 0, detail: str = ""
    ) -> None:
        """Only the first cause is kept."""
        if not self.mistake:
            place = f"{file}, line {line}: " if line else ""
            self.mistake, self.diagnosis, self.detail = mistake, place + diagnosis, detail
            self.file, self.line = file, line


def mark(model: Model, submission: Submission) -> Task[Result]:
    result = Result(submission.student, submission.identifier, model.max_score)
    try:
        yield from _Marker(model, submission, result).run()
    except RefusedError as refusal:
        result.status = ERROR
        result.blame("the submission could not be used", f"The submission was refused: {refusal}")
    except UnclearError as doubt:
        result.status = REVIEW
        result.blame("it is not clear which script to run", str(doubt))
    except Exception as fault:  # one submission must never stop the class
        result.status, result.mistake = REVIEW, ""
        result.blame("pyoctave failed", "pyoctave failed while marking this", detail=repr(fault))
    if result.status == REVIEW:
        result.score, result.marks = None, []
    return result


class _Marker:
    def __init__(self, model: Model, submission: Submission, result: Result) -> None:
        self.model, self.result = model, result
        self.files = submission.files()
        sources = {name: data for name, data in self.files.items() if name.endswith(".m")}
        if not sources:
            raise RefusedError("it has no .m file")
        result.code = {name: decode_text(data[:_LONGEST_LISTING]) for name, data in sources.items()}
        self.script = _main_script(model, result.code) if model.scripts else ""
        self.shown_script = self.script
        self.shown_names: dict[str, str] = {}
        if submission.is_named_by_student:
            ((name, content),) = self.files.items()
            self.files, self.shown_names = {_NEUTRAL_NAME: content}, {_NEUTRAL_NAME: name}
            self.script = self.script and _NEUTRAL_NAME
        self.runs: list[Observation] = []
        self.faults: dict[Check, tuple[Fault, Target]] = {}

    def _job(self, target: Target, call: Check | None) -> Job:
        folder = PurePosixPath(self.script).parent
        ours = {str(folder / name): content for name, content in target.data.items()}
        outputs = {str(folder / name) for name in target.first_run["written"]}
        taken = {name.casefold() for name in (*ours, *outputs)}
        theirs = {name: data for name, data in self.files.items() if name.casefold() not in taken}
        return Job(
            theirs | ours,
            "" if call else self.script,
            self.model.limits,
            self.model.assignment.rules,
            target.data_set.input,
            call.subject if call else "",
            call.outputs if call else 0,
            wanted_variables=self.model.named_variables,
            own_functions=tuple(target.trial["defined"]),
            echo_room=_ECHO_ROOM + 30 * len(target.output.tokens),
            shown_names=self.shown_names,
        )

    def run(self) -> Task[None]:
        model = self.model
        checks = [check for check in model.checks if check.kind != CALL]
        for target in sorted(model.scripts, key=lambda target: target.data_set.hidden):
            yield from self._try(target, checks, None)
            if self.runs[-1]["ending"] == TIMED_OUT and len(self.faults) == len(checks):
                break  # nothing is left to earn
        for check, target in model.calls.items():
            yield from self._try(target, [check], check)
        self._add_up()

    def _try(self, target: Target, checks: list[Check], call: Check | None) -> Task[None]:
        job = self._job(target, call)
        seen = yield job
        self.runs.append(seen)
        faults = {check: fault for check in checks if (fault := judge(check, target, seen, None))}
        if faults and seen["ending"] == FINISHED and (seen["uses_chance"] or seen["uses_clock"]):
            again = yield replace(job, variation=1)
            faults = {
                check: fault for check in faults if (fault := judge(check, target, seen, again))
            }
        is_hidden = target.data_set.hidden or bool(call and call.hidden)
        self._note_ending(seen, is_hidden)
        if faults and seen["ending"] == FINISHED and not (is_hidden or self.result.mistake):
            yield from self._try_other_angle_units(job, target, checks)
        is_told = not (call or is_hidden or target.varies or all(c.hidden for c in faults))
        if faults and is_told:
            tolerance = self.model.assignment.tolerance
            if cause := earliest_wrong_variable(target, seen, tolerance):
                text = cause.told
                self.result.blame(cause.mistake, text, self.shown_script, cause.line, cause.detail)
        self.faults = {check: (fault, target) for check, fault in faults.items()} | self.faults

    def _try_other_angle_units(self, job: Job, target: Target, checks: list[Check]) -> Task[None]:
        for name in [name for name in job.files if name.endswith(".m")][:3]:
            code = job.files[name]
            for pattern, replacement, slip in _ANGLE_SLIPS:
                if found := re.search(rb"(?m)^[^%#\n]*?" + pattern, code):
                    mended = {name: re.sub(pattern, replacement, code)}
                    seen = yield replace(job, files=job.files | mended)
                    if not any(judge(check, target, seen, None) for check in checks):
                        line = code.count(b"\n", 0, found.start()) + 1
                        self.result.blame(slip, slip, self.shown_names.get(name, name), line)
                        return

    def _note_ending(self, seen: Observation, is_hidden: bool) -> None:
        if seen["ending"] == FINISHED:
            return
        result, problem, status = self.result, seen["problem"], _STATUS_OF_ENDING[seen["ending"]]
        if status == REVIEW and result.status != REVIEW:
            result.mistake = ""
        if result.status == PASS or status == REVIEW:
            result.status = status
        mistake = re.sub(r" near line \d+, column \d+", "", problem["message"])
        text = mistake + (f" ({problem['note']})" if problem["note"] else "")
        if status != TIMEOUT:
            mistake = re.sub(r"(?<![\w'])\d+(?:\.\d+)?\b", "N", mistake)
        if is_hidden and status != TIMEOUT:
            # A script can put its data into its error message.
            shown = "it stopped with an error on hidden data"
            result.blame(shown, shown, problem["file"], problem["line"], text)
        else:
            result.blame(mistake, text, problem["file"], problem["line"])

    def _broken_rules(self) -> list[tuple[str, str, int]]:
        rules = self.model.assignment.rules
        used = {name for seen in self.runs for name in seen["used"]}
        uses = {use["name"]: use for seen in reversed(self.runs) for use in seen["forbidden"]}
        broken = [
            (f"'{k}' is not allowed here", use["file"], use["line"]) for k, use in uses.items()
        ]
        return broken + [
            (f"'{name}' must be used", "", 0) for name in rules.required if name not in used
        ]

    def _mark_of(self, check: Check) -> Mark:
        if check not in self.faults:
            return Mark(check.title, check.points, check.points)
        fault, target = self.faults[check]
        data_set = target.data_set
        told = fault.told
        told += f" on {data_set.name}" if data_set.name else ""
        detail, mistake = fault.detail, f"{check.title} {fault.mistake}"
        if data_set.hidden or check.hidden:
            detail = f"{told}; {detail}".removesuffix("; ")
            verb = "are" if check.kind in (FIGURES, STEPS) and not check.name else "is"
            told = (
                f"{verb} right on the given data but not on hidden data"
                if data_set.hidden
                else f"{verb} wrong"
            )
            mistake = f"{check.title} {told}"
        line = 0 if data_set.hidden else fault.line
        self.result.blame(
            mistake, f"{check.title} {told}", self.shown_script if line else "", line, detail
        )
        self.result.figures = self.result.figures or fault.figures
        return Mark(check.title, 0, check.points, told, detail, check.hint)

    def _add_up(self) -> None:
        result, rules = self.result, self.model.assignment.rules
        broken = self._broken_rules()
        if broken and result.status == PASS:
            result.mistake = ""
            result.blame(broken[0][0], *broken[0])
        result.marks = list(map(self._mark_of, self.model.checks))
        feedback = "; ".join(text for text, _, _ in broken)
        if broken and rules.points is None:
            feedback += ", so no points are given"
            result.marks = [replace(mark, points=0) for mark in result.marks]
        if broken or rules.points is not None:
            worth = rules.points or 0
            told = feedback and f"are broken: {feedback}"
            hint = rules.hint if broken else ""
            result.marks.append(
                Mark(Check(RULES).title, 0 if broken else worth, worth, told, hint=hint)
            )
        result.score = sum(mark.points for mark in result.marks)
        if result.status == PASS and not all(mark.passed for mark in result.marks):
            result.status = FAIL


def _main_script(model: Model, code: dict[str, str]) -> str:
    """The file to run: the one with the assignment's name, or the one script that nothing calls."""
    assignment = model.assignment
    stems = {name: PurePosixPath(name).stem for name in code}
    wanted = PurePosixPath(assignment.script or assignment.solution.name).stem.casefold()
    # Canvas numbers the files of a second attempt, and browsers number second downloads.
    named = [
        name for name in code if re.sub(r"-\d+$| \(\d+\)$", "", stems[name]).casefold() == wanted
    ]
    scripts = [name for name in code if not _STARTS_WITH_FUNCTION.match(code[name])]

    def is_called(name: str) -> bool:
        pattern = re.compile(rf"^[^%#\n]*\b{re.escape(stems[name])}\b", re.MULTILINE)
        return any(pattern.search(text) for other, text in code.items() if other != name)

    for candidates in (named, scripts, [name for name in scripts or code if not is_called(name)]):
        if len(candidates) == 1:
            return candidates[0]
    if len(code) == 1:
        return next(iter(code))
    raise UnclearError(f"It is not clear which script to run: {', '.join(code)}")
