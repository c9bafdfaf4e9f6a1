"""Creates an assignment and its submissions in a directory, and runs `pyoctave check`."""

import json
import subprocess

from support.processes import COMMAND, TIMEOUT_SECONDS


def write_files(directory, files):
    for name, content in files.items():
        path = directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def make_command(*arguments):
    return [*COMMAND, *map(str, arguments)]


def run_in_directory(directory, *arguments):
    return subprocess.run(
        make_command(*arguments),
        cwd=directory,
        capture_output=True,
        encoding="utf-8",
        timeout=TIMEOUT_SECONDS,
    )


def read_results(directory):
    students = json.loads((directory / "results.json").read_text())["students"]
    return {student["student"]: student for student in students}


def grade_scripts(directory, solution, scripts, toml=None, files=None):
    """Return the results by student. `scripts` maps each student to the submitted code."""
    write_files(directory, {"solution.m": solution} | (files or {}))
    write_files(directory / "class", {f"{student}.m": code for student, code in scripts.items()})
    if toml is not None:
        write_files(directory, {"assignment.toml": toml})
    assignment = "solution.m" if toml is None else "assignment.toml"
    process = run_in_directory(directory, "check", assignment, "class", "--out", "out")
    assert (process.returncode, process.stderr) == (0, "")
    return read_results(directory / "out")


def find_mismatches(actual, expected):
    """Return the entries of `actual` that differ from `expected`, by student.

    An `expected` value is a status, optionally followed by a substring of the feedback.
    """
    mismatches = {}
    for student, verdict in expected.items():
        status, _, expected_text = verdict.partition(" ")
        if actual[student]["status"] != status or expected_text not in actual[student]["feedback"]:
            mismatches[student] = (
                actual[student]["status"],
                actual[student]["feedback"],
                actual[student]["detail"],
            )
    return mismatches


def assert_verdicts(directory, solution, cases, **options):
    """Grade the script of each (verdict, script) pair in `cases`, and assert its verdict."""
    actual = grade_scripts(
        directory, solution, {f"s{n}": code for n, (_, code) in enumerate(cases)}, **options
    )
    mismatches = find_mismatches(actual, {f"s{n}": verdict for n, (verdict, _) in enumerate(cases)})
    assert not mismatches, "\n".join(
        f"{cases[int(s[1:])]}\n  -> {mismatch}" for s, mismatch in mismatches.items()
    )
    return actual
