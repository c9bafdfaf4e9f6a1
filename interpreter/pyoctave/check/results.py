"""The output folder. Results are spooled to disk as they come, and put in place only when whole."""

import json
import os
import re
import signal
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from itertools import chain, count
from pathlib import Path
from typing import Any

lazy from jinja2 import Environment, FileSystemLoader

from pyoctave.check.assignment import CheckError
from pyoctave.check.compare_figures import Figure
from pyoctave.check.exports import GRADE_COLUMNS, Grade, grades_csv
from pyoctave.check.feedback import comparisons, letter, printable, unchecked_results
from pyoctave.check.figure_images import Picture, draw_all, sketch
from pyoctave.check.grading import PASS, STATUSES, Result
from pyoctave.check.schemas import CHECK_RESULT, SUBMISSION_RESULT, serialize_record
from pyoctave.check.solution import Model
from pyoctave.version import __version__

Place = tuple[int, int]  # offset and length

FORMAT = 1
_MOST_DRAWINGS, _DRAWINGS_PER_MISTAKE = 24, 3
# How each file that we write starts, so that a teacher's own file of that name is never replaced.
_SIGNATURES = {
    "results.json": '{"generator": "pyoctave',
    "grades.csv": ",".join(GRADE_COLUMNS),
    "report.html": '<!doctype html>\n<meta name="generator" content="pyoctave',
}


class _Spool:
    """Records that wait on disk, so that a large class takes no more memory than a small one."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115  it lives as long as this

    def put(self, record: dict[str, Any]) -> Place:
        return self._file.seek(0, os.SEEK_END), self._file.write(json.dumps(record).encode())

    def get(self, place: Place) -> dict[str, Any]:
        self._file.seek(place[0])
        return json.loads(self._file.read(place[1]))


def _refuse_foreign_files(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise CheckError(f"{folder} is not a folder; choose another --out")
    for name, signature in _SIGNATURES.items():
        if (folder / name).exists():
            with (folder / name).open(encoding="utf-8-sig", errors="replace") as file:
                if not file.read(100).startswith(signature):
                    advice = "move it or choose another --out"
                    raise CheckError(f"{folder / name} is not pyoctave's; {advice}")


class Results:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        _refuse_foreign_files(folder)
        self._ours = self._previous_feedback()
        self._taken = {name.casefold() for name in _listing(folder / "feedback") - self._ours}
        self._spool = _Spool()
        self._entries: list[tuple[Grade, Place]] = []
        self._sketches: dict[str, Place] = {}
        self._to_draw: dict[str, str] = {}
        self._drawings: Counter[str] = Counter()

    def _previous_feedback(self) -> set[str]:
        with suppress(OSError), (self.folder / "results.json").open(encoding="utf-8") as file:
            found = (re.search(r'"feedback_file": "feedback/([^"/]+)"', line) for line in file)
            return {json.loads(f'"{match[1]}"') for match in found if match}
        return set()

    @property
    def grades(self) -> list[Grade]:
        return sorted((grade for grade, _ in self._entries), key=lambda g: g.student.casefold())

    def add(self, model: Model, result: Result) -> None:
        grade = Grade.of(result)
        record = serialize_record(result, SUBMISSION_RESULT)
        record["marks"] = [serialize_record(mark, CHECK_RESULT) for mark in result.marks]
        record["feedback"] = grade.feedback
        # These are for the report and the feedback files, and are not written to results.json.
        record["code"] = result.code
        record |= {"letter": letter(model, result), "figures": self._picture_keys(result)}
        self._entries.append((grade, self._spool.put(record)))

    def _picture_keys(self, result: Result) -> list[str]:
        keys = [
            self._picture_key(figure, result.mistake) for figure in result.figures or () if figure
        ]
        return keys if all(keys) else []

    def _picture_key(self, figure: Figure, mistake: str) -> str:
        """Empty if there will be no picture."""
        text = json.dumps(figure)
        key = "f" + sha256(text.encode()).hexdigest()[:16]
        if key in self._sketches or key in self._to_draw:
            return key
        if picture := sketch(figure):
            self._sketches[key] = self._spool.put(picture | {"key": key})
        elif (
            len(self._to_draw) < _MOST_DRAWINGS and self._drawings[mistake] < _DRAWINGS_PER_MISTAKE
        ):
            self._drawings[mistake] += 1
            self._to_draw[key] = text
        else:
            return ""
        return key

    def _records(self, mistake: str | None = None) -> Iterator[tuple[int, dict[str, Any]]]:
        for number, (grade, place) in enumerate(self._entries):
            if mistake in (None, grade.mistake):
                yield number, self._spool.get(place)

    def _feedback_name(self, student: str) -> str:
        stem = re.sub(r"[^\w ().-]", "_", student).strip(" .")[:50] or "student"
        names = chain([f"{stem}.txt"], (f"{stem}-{number}.txt" for number in count(2)))
        name = next(name for name in names if name.casefold() not in self._taken)
        self._taken.add(name.casefold())
        return name

    def write(self, model: Model, workers: int, extra: dict[str, str]) -> None:
        """`extra` has further files, by name."""
        self._entries.sort(key=lambda entry: entry[0].student.casefold())
        sketches = map(self._spool.get, self._sketches.values())
        pictures = chain(list(draw_all(self._to_draw, workers)), sketches)
        (self.folder / "feedback").mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".pyoctave-", dir=self.folder) as scratch:
            draft = Path(scratch)
            (draft / "feedback").mkdir()
            self._write_json(model, draft)
            self._write_report(model, draft, pictures)
            for name, text in (extra | {"grades.csv": grades_csv(self.grades)}).items():
                (draft / name).write_text(text, "utf-8", newline="")
            letters = _listing(draft / "feedback")
            names = ["results.json", *(f"feedback/{x}" for x in letters), "report.html", *extra]
            with _uninterrupted():
                for name in (*names, "grades.csv"):
                    os.replace(draft / name, self.folder / name)
                for name in self._ours - letters:
                    (self.folder / "feedback" / name).unlink(missing_ok=True)

    def _write_json(self, model: Model, draft: Path) -> None:
        head: dict[str, Any] = {"generator": f"pyoctave {__version__}", "format": FORMAT}
        head |= {"assignment": model.assignment.title, "max_score": model.max_score}
        head |= {"compared": comparisons(model), "unchecked": unchecked_results(model)}
        with (draft / "results.json").open("w", encoding="utf-8") as file:
            file.write(json.dumps(head)[:-1] + ', "students": [')
            for number, record in self._records():
                name = f"feedback/{self._feedback_name(record['student'])}"
                (draft / name).write_text(record.pop("letter"), "utf-8")
                del record["code"], record["figures"]
                file.write(",\n" if number else "\n")
                file.write(json.dumps({"feedback_file": name} | record))
            file.write("\n]}\n")

    def _write_report(self, model: Model, draft: Path, pictures: Iterable[Picture]) -> None:
        environment = Environment(
            loader=FileSystemLoader(Path(__file__).parent),
            autoescape=True,
            trim_blocks=True,
            finalize=lambda value: printable(value) if type(value) is str else value,
        )
        grades = self.grades
        mistakes = Counter(grade.mistake for grade in grades if grade.status != PASS)
        scores = [grade.score for grade in grades if grade.score is not None]
        page = environment.get_template("report.html").generate(
            version=__version__,
            model=model,
            grades=grades,
            counts={status: sum(g.status == status for g in grades) for status in STATUSES},
            mean=sum(scores) / len(scores) if scores else None,
            compared=comparisons(model),
            unchecked=unchecked_results(model),
            groups=[*mistakes.most_common(), ("", sum(not g.mistake for g in grades))],
            records=self._records,
            pictures=pictures,
        )
        with (draft / "report.html").open("w", encoding="utf-8") as file:
            file.writelines(page)


def _listing(folder: Path) -> set[str]:
    return set(os.listdir(folder)) if folder.is_dir() else set()


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Ctrl-C is too late now, so that old and new results are never mixed."""
    previous = {
        number: signal.signal(number, signal.SIG_IGN) for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
