"""`pyoctave check`"""

import os
import signal
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

lazy from rich.console import Console
lazy from rich.progress import track
lazy from rich.table import Table
lazy from rich.text import Text

from pyoctave.check import assignment
from pyoctave.check.assignment import CheckError
lazy from pyoctave.check import exports, feedback
lazy from pyoctave.check.assignment_template import starter_text
lazy from pyoctave.check.exports import Grade
lazy from pyoctave.check.feedback import comparisons, printable, unchecked_results
lazy from pyoctave.check.grading import mark
lazy from pyoctave.check.pool import run_tasks, usual_workers
lazy from pyoctave.check.results import Results
lazy from pyoctave.check.solution import Model, study
lazy from pyoctave.check.submissions import Submission, find_all, find_one
lazy from pyoctave.check.warmup import preload, warm_up
lazy from pyoctave.runtime.files import replace_atomically

_STATUS_COLORS = {
    "pass": "green",
    "fail": "yellow",
    "error": "red",
    "timeout": "magenta",
    "review": "blue",
}
_MAX_ROW_COUNT = 60
_ABORTED_STATUS = 2


def _build_parser() -> ArgumentParser:
    parser = ArgumentParser("pyoctave check", description="Mark submissions against a solution.")
    add = parser.add_argument
    add("assignment", type=Path, metavar="SOLUTION", help="a solution, or assignment.toml")
    add("submissions", type=Path, nargs="?", metavar="SUBMISSIONS", help="a file, directory or zip")
    add("--out", type=Path, metavar="DIR", help="where to write grades, feedback and the report")
    add("--init", action="store_true", help="write an assignment.toml beside the solution")
    add("--moodle", type=Path, metavar="CSV", help="fill in a copy of this grading worksheet")
    add("--gradescope", type=Path, metavar="JSON", help="mark one student's files for Gradescope")
    add("--jobs", type=int, default=0, metavar="N", help="run this many at once")
    return parser


def main(arguments: Sequence[str]) -> int:
    parser = _build_parser()
    options = parser.parse_intermixed_args(arguments)
    if options.init == bool(options.submissions):
        parser.error("give either SUBMISSIONS or --init")
    if options.moodle and not options.out:
        parser.error("--moodle needs --out")
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    # Children must start with no threads, and there is a child for every core.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return (
            _write_assignment_template(options.assignment)
            if options.init
            else _grade_class(options)
        )
    except CheckError as error:
        print(f"error: {printable(str(error))}\nNothing was marked.", file=sys.stderr)
    except OSError as error:
        print(f"error: {error.filename or 'writing'}: {error.strerror}", file=sys.stderr)
    except KeyboardInterrupt:
        print("\nInterrupted. Earlier results are as they were.", file=sys.stderr)
        return 130
    return _ABORTED_STATUS


def _load_reference_solution(path: Path) -> Model:
    loaded = assignment.load(path)
    warm_up()
    (model,) = run_tasks([study(loaded)], 1)
    preload(name for target in model.targets for name in target.trial["modules"])
    return model


def _write_assignment_template(solution: Path) -> int:
    if not solution.is_file():
        raise CheckError(f"{solution}: there is no such file")
    try:
        model = _load_reference_solution(solution)
    except CheckError as error:
        reason = printable(str(error))
        print(f"warning: no checks are filled in, because {reason}", file=sys.stderr)
        model = None
    path = solution.with_name("assignment.toml")
    with path.open("x", encoding="utf-8") as file:
        file.write(starter_text(solution, model))
    print(f"Wrote {path}")
    return 0


def _grade_class(options: Namespace) -> int:
    results = Results(options.out) if options.out else None
    worksheet = exports.Worksheet(options.moodle) if options.moodle else None
    model = _load_reference_solution(options.assignment)
    submissions, notes = _find_submissions(options, model)
    workers, grades = max(options.jobs, 0) or usual_workers(), []
    graded = run_tasks((mark(model, submission) for submission in submissions), workers)
    for result in _track_progress(graded, len(submissions)):
        grades.append(exports.Grade.of(result))
        if results:
            results.add(model, result)
    grades.sort(key=lambda grade: grade.student.casefold())
    extra = {}
    if worksheet:
        extra[f"filled-{worksheet.name}"], absent = worksheet.filled(grades)
        notes += [f"{student} has no row in {worksheet.name}" for student in absent]
    if results:
        results.write(model, workers, extra)
    if options.gradescope:
        options.gradescope.parent.mkdir(parents=True, exist_ok=True)
        with replace_atomically(str(options.gradescope)) as file:
            file.write(exports.gradescope_json(result).encode())
    _print_comparisons(model, [*model.warnings, *notes])
    if len(grades) == 1:
        print(feedback.letter(model, result), end="")
    else:
        _print_class(grades)
    if results:
        print(f"Wrote grades.csv, results.json, report.html and feedback/ in {options.out}")
    return 0


def _find_submissions(options: Namespace, model: Model) -> tuple[list[Submission], list[str]]:
    """Return the submissions, and a note for each file that is not one."""
    excluded_paths = {model.assignment.solution, *([options.out.resolve()] if options.out else [])}
    if options.gradescope:
        return [find_one(options.submissions, excluded_paths)], []
    submissions, ignored_names = find_all(options.submissions, excluded_paths)
    return submissions, [
        f"'{name}' is not a submission, and was left out" for name in ignored_names[:_MAX_ROW_COUNT]
    ]


def _track_progress[Item](items: Iterable[Item], total: int) -> Iterable[Item]:
    if not sys.stderr.isatty():
        return items

    # No refreshing thread, since the process forks.
    console = Console(stderr=True)
    return track(items, "Marking", total, auto_refresh=False, console=console, transient=True)


def _print_comparisons(model: Model, notes: list[str]) -> None:
    lines = ["Compared:", *(f"  {line}" for line in comparisons(model))]
    if unchecked := unchecked_results(model):
        lines.append(f"Nothing checks: {', '.join(unchecked)}")
    print(printable("\n".join([*lines, *(f"Warning: {note}" for note in notes), ""])))


def _print_class(grades: list[Grade]) -> None:
    is_long = len(grades) > _MAX_ROW_COUNT
    rows = []
    if is_long:
        groups = Counter((grade.status, grade.mistake) for grade in grades).most_common(
            _MAX_ROW_COUNT
        )
        headings = ["students", "status", "mistake"]
        rows = [[str(count), status, mistake] for (status, mistake), count in groups]
    else:
        headings = ["student", "status", "score", "feedback"]
        for grade in grades:
            score = "" if grade.score is None else f"{grade.score:g}/{grade.max_score:g}"
            rows.append([grade.student, grade.status, score, grade.feedback])
    table = Table(*headings, box=None, pad_edge=False)
    for first, status, *rest in rows:
        table.add_row(Text(first), Text(status, _STATUS_COLORS[status]), *map(Text, rest))
    Console(width=None if sys.stdout.isatty() else 160).print(table)
    counts = Counter(grade.status for grade in grades)
    print(
        "\n"
        + ", ".join(f"{counts[status]} {status}" for status in _STATUS_COLORS if counts[status])
    )
