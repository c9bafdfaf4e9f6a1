"""Times `pyoctave check` on a class, report included, against Octave's start-up time.

    python benchmarks/check_class.py [--students 200] [--octave COMMAND]

Half of the submissions are incorrect, and each of those draws a different figure.
"""

import argparse
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SCRIPTS_DIRECTORY = Path(__file__).parent.parent / "scripts"
STARTUP_SAMPLE_COUNT = 20


def time_command(command: list[str], directory: Path) -> tuple[float, float]:
    """Run `command` in `directory`, and return its wall-clock and CPU time in seconds."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run(command, cwd=directory, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.perf_counter() - start, sum(after[:2]) - sum(before[:2])


def write_submissions(directory: Path, student_count: int) -> None:
    for name in ("regress.m", "linear.txt"):
        shutil.copy(SCRIPTS_DIRECTORY / name, directory)
    solution = (SCRIPTS_DIRECTORY / "regress.m").read_text()
    (directory / "class").mkdir()
    for number in range(student_count):
        incorrect = solution.replace("b = mean(Y)", f"b = {number} + mean(Y)")
        code = f"% student {number}\n" + (incorrect if number % 2 else solution)
        (directory / "class" / f"student{number:04}.m").write_text(code)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--octave", default=shutil.which("octave-cli"))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory = Path(temporary_directory)
        write_submissions(directory, options.students)
        check = [sys.executable, "-m", "pyoctave", "check", "regress.m", "class", "--out", "out"]
        wall_seconds, cpu_seconds = time_command(check, directory)
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
        megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
        print(f"grading: {wall_seconds:.2f} s, {cpu_seconds:.2f} s CPU, {megabytes:.0f} MB")
        if options.octave:
            startup_times = [
                time_command([options.octave, "--eval", "1;"], Path.cwd())
                for _ in range(STARTUP_SAMPLE_COUNT)
            ]
            octave_wall_seconds, octave_cpu_seconds = (
                sum(column) * options.students / STARTUP_SAMPLE_COUNT
                for column in zip(*startup_times)
            )
            print(
                f"starting Octave as often: {octave_wall_seconds:.2f} s, {octave_cpu_seconds:.2f} "
                "s CPU"
            )
            print(f"grading takes {wall_seconds / octave_wall_seconds:.0%} of that wall-clock time")


if __name__ == "__main__":
    main()
