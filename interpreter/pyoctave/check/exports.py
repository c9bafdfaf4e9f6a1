"""Grades in the formats that other programs read."""

import csv
import html
import io
import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from pyoctave.check.assignment import CheckError
from pyoctave.check.feedback import one_line, printable
from pyoctave.check.grading import Result
from pyoctave.syntax.encodings import decode_text

GRADE_COLUMNS = ("student", "score", "max_score", "status", "feedback")


class Grade(NamedTuple):
    """The little of a result that is kept in memory for the whole class."""

    student: str
    score: float | None
    max_score: float
    status: str
    feedback: str
    identifier: str
    mistake: str

    @classmethod
    def of(cls, result: Result) -> Grade:
        scores = result.score, result.max_score, result.status
        student, mistake = printable(result.student), printable(result.mistake)
        return cls(student, *scores, one_line(result), result.identifier, mistake)


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    is_formula = cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith("\t")
    return "'" + cell if is_formula else cell


def _number(value: float | None) -> str:
    return "" if value is None else f"{value:.10g}"


def _csv(rows: Iterable[Sequence[str]], delimiter: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return text.getvalue()


def grades_csv(grades: Iterable[Grade]) -> str:
    rows = (
        (
            _as_text(g.student),
            _number(g.score),
            _number(g.max_score),
            g.status,
            _as_text(g.feedback),
        )
        for g in grades
    )
    return _csv([GRADE_COLUMNS, *rows])


def gradescope_json(result: Result) -> str:
    """Without a score, Gradescope flags the submission for staff instead of recording a zero."""
    tests = [
        {
            "name": printable(mark.name),
            "score": mark.points,
            "max_score": mark.max_points,
            "status": "passed" if mark.passed else "failed",
            "output": printable(" ".join(filter(None, (mark.feedback, mark.hint)))),
            "output_format": "text",
            "name_format": "text",
        }
        for mark in result.marks
    ]
    score = {} if result.score is None else {"score": result.score}
    return json.dumps(score | {"output": one_line(result), "output_format": "text", "tests": tests})


class Worksheet:
    """A Moodle grading worksheet. Its headings are translated, so columns are found by content."""

    def __init__(self, path: Path) -> None:
        self.name = path.name
        try:
            text = decode_text(path.read_bytes())
            self._delimiter = max(",;\t", key=text[:2000].count)
            self._rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=self._delimiter))
        except (OSError, csv.Error) as error:
            raise CheckError(f"{path}: {error}") from None
        numbered = [row for row in self._rows if row and re.fullmatch(r"\D+\d+", row[0].strip())]
        self._students = [row for row in numbered if sum(map(bool, row)) > 2]  # not a title
        width = min(map(len, self._students), default=0)
        # "Grade" comes just before "Maximum Grade", the last column with one number throughout.
        maxima = [column for column in range(2, width) if self._maximum_in(column)]
        if not maxima:
            raise CheckError(f"{path.name} is not a Moodle grading worksheet with points")
        self._grade, self._maximum = maxima[-1] - 1, self._maximum_in(maxima[-1])
        self._uses_comma = "," in self._students[0][maxima[-1]]
        first = self._rows.index(self._students[0])
        headings = [row for row in self._rows[:first] if sum(map(bool, row)) > 2][-1:] or [["("]]
        # The dates' headings have brackets in every language. After them come the comments.
        dates = [
            column for column, heading in enumerate(headings[0]) if re.search("[(（]", heading)
        ]
        after = max(dates, default=width) + 1
        self._feedback = after if maxima[-1] < after < min(width, len(headings[0])) else None

    def _maximum_in(self, column: int) -> float:
        cell, *others = {row[column].strip().replace(",", ".") for row in self._students}
        return float(cell) if not others and re.fullmatch(r"\d+(\.\d+)?", cell) else 0

    def filled(self, grades: Sequence[Grade]) -> tuple[str, list[str]]:
        """The sheet with the grades in it, and the students who have no row there."""
        rows = {re.sub(r"\D", "", row[0]): row for row in self._students}
        names = [row[1].strip().casefold() for row in self._students]
        by_name = {name: row for name, row in zip(names, self._students) if names.count(name) == 1}
        absent = []
        for grade in grades:
            known = rows if grade.identifier else by_name
            row = known.get(grade.identifier or grade.student.casefold())
            if row is None:
                absent.append(grade.student)
            elif grade.score is not None:
                points = f"{grade.score / (grade.max_score or 1) * self._maximum:.2f}"
                row[self._grade] = points.replace(".", ",") if self._uses_comma else points
                if self._feedback is not None:
                    # Moodle shows comments as HTML.
                    row[self._feedback] = _as_text(html.escape(grade.feedback, quote=False))
        return "\ufeff" + _csv(self._rows, self._delimiter), absent
