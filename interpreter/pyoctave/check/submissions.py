"""Finds each student's files in a file, a folder, or a Moodle or Canvas archive."""

import io
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from pyoctave.check.assignment import CheckError

MAX_SUBMISSION_BYTES = 64 * 2**20
MAX_SUBMISSION_FILES = 1000
MAX_ARCHIVE_BYTES = 8 * 2**30
MAX_ARCHIVE_FILES = 200_000

_MOODLE = re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)_?(?P<file>.*)")
_CANVAS = re.compile(
    r"(?:LATE_)?(?P<name>[^\W_]+?)(?:_(?i:late))?_(?P<id>\d+|(?<=anon_)\w+?)_\d{3,}_(?P<file>.+)"
)
_CLUTTER = re.compile(r"__MACOSX|\.DS_Store|\._.*|Thumbs\.db|desktop\.ini|\.git")
_UNREADABLE = (OSError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError)


class RefusedError(Exception):
    """A submission cannot be used. The message names the file."""


@dataclass(frozen=True)
class Entry:
    """A file that has not been read yet. `problem` says why it must not be."""

    parts: tuple[str, ...]
    size: int
    read: Callable[[], bytes]
    problem: str = ""


@dataclass
class Submission:
    """`is_named_by_student` says that its one file has the student's name, not the script's."""

    student: str
    identifier: str = ""  # Moodle's or Canvas's
    entries: list[Entry] = field(default_factory=list)
    is_named_by_student: bool = False

    def files(self) -> dict[str, bytes]:
        """The contents by relative path, with the student's own archives opened."""
        archives = [entry for entry in self.entries if entry.parts[-1].lower().endswith(".zip")]
        entries = [entry for entry in self.entries if not entry.parts[-1].lower().endswith(".zip")]
        for archive, content in zip(archives, _read(archives)):
            entries += _archive_entries(io.BytesIO(content), archive.parts[-1])
        contents = _read(entries)
        paths = [entry.parts for entry in entries]
        while paths and all(len(parts) > 1 and parts[0] == paths[0][0] for parts in paths):
            paths = [parts[1:] for parts in paths]
        return {
            re.sub(r"\.M$", ".m", "/".join(parts)): data for parts, data in zip(paths, contents)
        }


def _read(entries: Sequence[Entry]) -> list[bytes]:
    if len(entries) > MAX_SUBMISSION_FILES:
        raise RefusedError(f"it has more than {MAX_SUBMISSION_FILES} files")
    contents, total = [], 0
    for entry in entries:
        name, total = "/".join(entry.parts), total + entry.size
        if entry.problem:
            raise RefusedError(f"'{name}' {entry.problem}")
        if total > MAX_SUBMISSION_BYTES:
            raise RefusedError(f"'{name}' makes it larger than {MAX_SUBMISSION_BYTES >> 20} MB")
        try:
            contents.append(entry.read())
        except _UNREADABLE as error:
            raise RefusedError(f"'{name}' cannot be read: {error}") from None
    return contents


def _archive_entries(source: Path | io.BytesIO, name: str) -> list[Entry]:
    try:
        archive = zipfile.ZipFile(source)
    except _UNREADABLE as error:
        raise RefusedError(f"'{name}' cannot be opened as an archive: {error}") from None
    members = archive.infolist()
    if len(members) > MAX_ARCHIVE_FILES:
        raise RefusedError(f"'{name}' has more than {MAX_ARCHIVE_FILES} files")
    entries, total = [], 0
    for member in members:
        path, total = member.filename.replace("\\", "/"), total + member.file_size
        parts = tuple(part for part in path.split("/") if part not in ("", "."))
        if ".." in parts or re.match(r"/|[A-Za-z]:", path):
            raise RefusedError(f"'{member.filename}' in '{name}' leads outside the archive")
        if total > MAX_ARCHIVE_BYTES:
            raise RefusedError(f"'{member.filename}' makes '{name}' absurdly large")
        if parts and not path.endswith("/") and not any(map(_CLUTTER.fullmatch, parts)):
            problem = "is a link" if stat.S_ISLNK(member.external_attr >> 16) else ""
            read = partial(_read_member, archive, member)
            entries.append(Entry(parts, member.file_size, read, problem))
    return entries


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    with archive.open(member) as stream:
        return stream.read(member.file_size + 1)  # asking for no more keeps a false size harmless


def _folder_entries(
    folder: Path, left_out: set[Path], above: tuple[str, ...] = ()
) -> Iterator[Entry]:
    try:
        found = sorted(os.scandir(folder), key=lambda item: item.name)
    except OSError as error:
        yield Entry((*above, "."), 0, bytes, f"cannot be read: {error.strerror}")
        return
    if above and not found:
        yield Entry((*above, "."), 0, bytes, "is an empty folder")
    for item in found:
        path, parts = Path(item.path), (*above, item.name)
        if path in left_out or _CLUTTER.fullmatch(item.name):
            continue
        if item.is_dir(follow_symlinks=False):
            yield from _folder_entries(path, left_out, parts)
        elif item.is_file(follow_symlinks=False):
            yield Entry(parts, item.stat().st_size, path.read_bytes)
        else:
            yield Entry(parts, 0, bytes, "is a link or a device, not a file")


def _entries(place: Path, left_out: set[Path]) -> list[Entry]:
    if place.is_dir():
        return list(_folder_entries(place.resolve(), left_out))
    if not place.is_file():
        raise CheckError(f"{place}: there is no such file or folder")
    if place.suffix.lower() != ".zip":
        return [Entry((place.name,), place.stat().st_size, place.read_bytes)]
    try:
        entries = _archive_entries(place, place.name)
    except RefusedError as refusal:
        raise CheckError(f"refused: {refusal}") from None
    tops = {entry.parts[0] if len(entry.parts) > 1 else "" for entry in entries}
    if len(tops) == 1 and (top := tops.pop()) and not _MOODLE.fullmatch(top):
        entries = [replace(entry, parts=entry.parts[1:]) for entry in entries]
    return entries


def find_one(place: Path, left_out: set[Path]) -> Submission:
    """All of `place` as one student's work."""
    return Submission(place.resolve().stem, entries=_entries(place, left_out))


def find_all(place: Path, left_out: set[Path]) -> tuple[list[Submission], list[str]]:
    """The submissions by name, and the names of the files that belong to nobody."""
    found: dict[tuple[str, str], Submission] = {}
    strays = []
    for entry in _entries(place, left_out):
        top, *rest = entry.parts
        identifier, is_own_name = "", False
        if match := _MOODLE.fullmatch(top) or (not rest and _CANVAS.fullmatch(top)):
            student, identifier = match["name"], match["id"]
            rest = rest or [match["file"].lstrip(".") or "unnamed"]
        elif rest:
            student = top
        elif top.lower().endswith((".m", ".zip")):
            student, rest, is_own_name = top.rpartition(".")[0], [top], top.lower().endswith(".m")
        else:
            strays.append(top)
            continue
        student = unicodedata.normalize("NFC", os.fsencode(student).decode(errors="replace"))
        submission = found.setdefault((student, identifier), Submission(student, identifier))
        submission.entries.append(replace(entry, parts=tuple(rest)))
        submission.is_named_by_student = is_own_name and len(submission.entries) == 1
    if not found:
        raise CheckError(f"{place}: there are no .m files or student folders in it")
    return _told_apart(found.values()), strays


def _told_apart(submissions: Iterable[Submission]) -> list[Submission]:
    ordered = sorted(submissions, key=lambda one: (one.student.casefold(), one.identifier))
    counts = Counter(one.student for one in ordered)
    for one in ordered:
        if counts[one.student] > 1 and one.identifier:
            one.student += f" ({one.identifier})"
    return ordered
