"""Random programs print what GNU Octave prints.

Opt in with the number of programs: `PYOCTAVE_RANDOM_PROGRAMS=20000 pytest -k random_programs`.
"""

import os
import sys
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, TimeoutExpired, run

import pytest

from support.paths import ROOT_DIRECTORY
from support.random_programs import KINDS, generate_program

PROGRAM_COUNT = int(os.environ.get("PYOCTAVE_RANDOM_PROGRAMS", "0"))
BATCH_SIZE = 500
REFERENCE = [ROOT_DIRECTORY / "tools" / "reference-octave"]
PYOCTAVE = [Path(sys.executable).with_name("pyoctave")]
SEPARATOR = "=== next program\n"


def run_programs(command, programs, directory, timeout_seconds=40):
    """Return the stdout and stderr of each of `programs`, or None if it crashes or times out."""
    outputs = []
    while len(outputs) < len(programs):
        script = directory / "batch.m"
        ending = f"puts({SEPARATOR.strip()!r}); disp(''); fflush(stdout); clear;\n"
        script.write_text("".join(text + ending for text in programs[len(outputs) :]))
        with open(directory / "printed.txt", "w+b") as file, suppress(TimeoutExpired):
            run(
                [*command, script], stdin=DEVNULL, stdout=file, stderr=file, timeout=timeout_seconds
            )
        outputs += (directory / "printed.txt").read_bytes().decode("latin-1").split(SEPARATOR)[:-1]
        outputs += [None] * (len(outputs) < len(programs))
    return outputs


@pytest.mark.skipif(not PROGRAM_COUNT, reason="needs GNU Octave: set PYOCTAVE_RANDOM_PROGRAMS")
@pytest.mark.parametrize("first_seed", range(0, PROGRAM_COUNT or 1, BATCH_SIZE))
def test_no_difference_from_octave(first_seed, tmp_path):
    seeds = range(first_seed, min(first_seed + BATCH_SIZE, PROGRAM_COUNT))
    programs = [generate_program(seed) for seed in seeds]
    results = zip(
        run_programs(REFERENCE, programs, tmp_path), run_programs(PYOCTAVE, programs, tmp_path)
    )
    for seed, (expected, actual) in zip(seeds, results):
        if expected is not None and "internal error" not in expected:  # else Octave failed
            assert actual == expected, f"seed {seed}:\n{generate_program(seed)}"


def test_generation_is_deterministic():
    assert generate_program(7) == generate_program(7) != generate_program(7 + len(KINDS))


def test_no_program_raises_an_internal_error(octave):
    for seed in range(5 * len(KINDS)):
        assert "[pyoctave:" not in octave(generate_program(seed)), generate_program(seed)
