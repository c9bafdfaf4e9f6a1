"""What a teacher asks for, and the `assignment.toml` that says it."""

import os
import tomllib
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pyoctave.check.constructs import CONSTRUCTS
from pyoctave.check.schemas import LIMITS, serialize_record
from pyoctave.syntax.encodings import decode_text

FORMAT = 1
_LARGEST_NUMBER = 100_000
OUTPUT, FILE, FIGURES, VARIABLE, CALL = "output", "file", "figures", "variable", "call"
RULES = "rules"
FINAL_VALUE = "final value"  # a solution's variable, which a submission may call anything
STEPS = "steps"  # its other variables, which a submission may do without
_TITLES = {
    OUTPUT: "printed output",
    FIGURES: "figures",
    RULES: "rules of the assignment",
    STEPS: "intermediate values",
}


class CheckError(Exception):
    """Nothing can be marked. The message tells the teacher why."""


@dataclass(frozen=True)
class Tolerance:
    relative: float = 1e-4
    absolute: float = 1e-9

    def around(self, expected: Any) -> Any:
        return self.relative * abs(expected) + self.absolute


@dataclass(frozen=True)
class Limits:
    seconds: float = 5
    memory_mb: float = 1024
    output_mb: float = 2
    file_mb: float = 32


@dataclass(frozen=True)
class Check:
    """`subject` is the file's or variable's name, or the call's text."""

    kind: str
    subject: str = ""
    points: float = 1
    tolerance: Tolerance = Tolerance()
    outputs: int = 1
    hint: str = ""
    name: str = ""
    hidden: bool = False

    @property
    def compares_output(self) -> bool:
        return self.kind == OUTPUT or (self.kind == CALL and not self.outputs)

    @property
    def title(self) -> str:
        if self.name:
            return self.name
        if self.kind == CALL:
            function = self.subject.partition("(")[0].strip()
            return f"a hidden call of {function}" if self.hidden else self.subject
        return _TITLES.get(self.kind) or f"{self.kind} {self.subject}"


@dataclass(frozen=True)
class DataSet:
    """`files` maps the name that a script opens to the file that it then gets."""

    name: str = ""
    files: dict[str, Path] = field(default_factory=dict)
    input: str = ""
    hidden: bool = False


@dataclass(frozen=True)
class Rules:
    """Without `points`, a submission that breaks a rule earns nothing."""

    required: tuple[str, ...] = ()
    forbidden: tuple[str, ...] = ()
    points: float | None = None
    hint: str = ""


@dataclass(frozen=True)
class Assignment:
    """With no `checks`, everything that the solution shows is checked."""

    solution: Path
    title: str = ""
    script: str = ""
    tolerance: Tolerance = Tolerance()
    limits: Limits = Limits()
    rules: Rules = Rules()
    checks: tuple[Check, ...] = ()
    data_sets: tuple[DataSet, ...] = (DataSet(),)
    provided: tuple[str, ...] = ()  # files beside the solution that every submission gets


class _Table:
    """A TOML table whose every key must be taken."""

    def __init__(self, entries: dict[str, Any], place: str) -> None:
        self._entries, self._place = dict(entries), place
        self._known: list[str] = []

    def problem(self, text: str) -> CheckError:
        return CheckError(f"{self._place}: {text}")

    def take(self, key: str, kind: Any, wanted: str, default: Any) -> Any:
        self._known.append(key)
        if key not in self._entries:
            return default
        value = self._entries.pop(key)
        if not isinstance(value, kind) or (isinstance(value, bool) and kind is not bool):
            raise self.problem(f"'{key}' must be {wanted}")
        return value

    def text(self, key: str, default: str = "") -> str:
        return self.take(key, str, "text in quotes", default)

    def switch(self, key: str) -> bool:
        return self.take(key, bool, "true or false", False)

    def number(self, key: str, default: Any, least: float = 0) -> Any:
        value = self.take(key, int | float, "a number", default)
        if value is not None and not least <= value <= _LARGEST_NUMBER:
            raise self.problem(f"'{key}' must be a number from {least:g} to {_LARGEST_NUMBER}")
        return value

    def items(self, key: str, kind: type, wanted: str) -> list[Any]:
        items = self.take(key, list, wanted, [])
        if not all(isinstance(item, kind) for item in items):
            raise self.problem(f"'{key}' must be {wanted}")
        return items

    def table(self, key: str) -> _Table:
        return _Table(self.take(key, dict, f"a [{key}] table", {}), f"{self._place}, [{key}]")

    def tables(self, key: str) -> list[_Table]:
        entries = enumerate(self.items(key, dict, f"written [[{key}]]"), 1)
        return [_Table(entry, f"{self._place}, [[{key}]] number {n}") for n, entry in entries]

    def tolerance(self, default: Tolerance) -> Tolerance:
        relative = self.number("tolerance", default.relative)
        return Tolerance(relative, self.number("absolute_tolerance", default.absolute))

    def done(self, result: Any) -> Any:
        for key in self._entries:
            near = get_close_matches(key, self._known, 1)
            advice = (
                f"did you mean '{near[0]}'?" if near else f"the keys are {', '.join(self._known)}"
            )
            raise self.problem(f"unknown key '{key}'; {advice}")
        return result


def load(path: Path) -> Assignment:
    """From an assignment file, or from a solution alone."""
    if not path.is_file():
        raise CheckError(f"{path}: there is no such file")
    if path.suffix.lower() != ".toml":
        return Assignment(path.resolve(), path.stem)
    try:
        top = _Table(tomllib.loads(decode_text(path.read_bytes())), path.name)
    except (ValueError, RecursionError, OSError) as error:
        raise CheckError(f"{path.name}: {error}") from None
    if top.number("format", FORMAT) != FORMAT:
        raise top.problem("this format needs a later release of pyoctave")
    folder, tolerance, typed = path.resolve().parent, top.tolerance(Tolerance()), top.text("input")
    solution = folder / top.text("solution", "solution.m")
    extra = [_data_set(table, folder, typed, n) for n, table in enumerate(top.tables("data"), 1)]
    assignment = top.done(
        Assignment(
            solution,
            top.text("title", solution.stem),
            top.text("script"),
            tolerance,
            _limits(top.table("limits")),
            _rules(top.table("rules")),
            tuple(_check(table, tolerance) for table in top.tables("checks")),
            (DataSet(input=typed), *extra),
            tuple(top.items("provide", str, "a list of file names in quotes")),
        )
    )
    if len(set(assignment.checks)) < len(assignment.checks):
        raise top.problem("two [[checks]] are the same")
    if not os.path.isfile(solution):
        raise top.problem(f"the solution '{solution.name}' is not in {solution.parent}")
    for name in assignment.provided:
        if (
            ".." in Path(name).parts
            or Path(name).anchor
            or not os.path.isfile(solution.parent / name)
        ):
            raise top.problem(f"'provide' names '{name}', which is not beside the solution")
    return assignment


def _limits(table: _Table) -> Limits:
    defaults = serialize_record(Limits(), LIMITS)
    chosen = {LIMITS[key]: table.number(key, value, 0.001) for key, value in defaults.items()}
    return table.done(Limits(**chosen))


def _rules(table: _Table) -> Rules:
    lists = [
        table.items(key, str, "a list of names in quotes") for key in ("required", "forbidden")
    ]
    for name in (*lists[0], *lists[1]):
        if name not in CONSTRUCTS and not name.replace(".", "_").isidentifier():
            known = " ".join(CONSTRUCTS)
            raise table.problem(f"'{name}' is neither a function's name nor one of: {known}")
    required, forbidden = map(tuple, lists)
    return table.done(Rules(required, forbidden, table.number("points", None), table.text("hint")))


def _check(table: _Table, tolerance: Tolerance) -> Check:
    subjects = {kind: "" for kind in (OUTPUT, FIGURES) if table.switch(kind)}
    subjects |= {kind: text for kind in (FILE, VARIABLE, CALL) if (text := table.text(kind))}
    check = Check(
        "",
        points=table.number("points", 1),
        tolerance=table.tolerance(tolerance),
        outputs=table.take("outputs", int, "a whole number", 1),
        hint=table.text("hint"),
        name=table.text("name"),
        hidden=table.switch("hidden"),
    )
    table.done(None)
    if len(subjects) != 1:
        raise table.problem("it needs exactly one of output, figures, file, variable and call")
    kind, subject = subjects.popitem()
    if not 0 <= check.outputs <= 32 or (check.outputs != 1 and kind != CALL):
        raise table.problem("'outputs' goes with 'call', and is from 0 to 32")
    return replace(check, kind=kind, subject=subject)


def _data_set(table: _Table, folder: Path, typed: str, number: int) -> DataSet:
    files = {}
    for name, place in table.take("files", dict, 'like { "data.txt" = "other.txt" }', {}).items():
        if not isinstance(place, str):
            raise table.problem(f"put quotes around the file name that starts with '{name}'")
        if not os.path.isfile(folder / place):
            raise table.problem(f"there is no file '{place}' in {folder}")
        if ".." in Path(name).parts or Path(name).anchor:
            raise table.problem(f"'{name}' is outside the script's folder")
        files[name] = folder / place
    name = table.text("name", f"data set {number}")
    return table.done(DataSet(name, files, table.text("input", typed), table.switch("hidden")))
