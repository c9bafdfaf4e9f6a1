"""Record what GNU Octave prints for test programs: `make record`, or name files or directories.

`tests/programs/topic/name.m` gets `name.out`. Files in a `lib` directory are helpers, not programs.
Those in `tests/programs/lib` serve every topic, and are staged with the programs that name them.
A program whose first line starts with `% differs:` tests a deliberate difference from Octave, so
its expected output is written by hand.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT_DIRECTORY = Path(__file__).resolve().parent.parent
PROGRAMS_DIRECTORY = ROOT_DIRECTORY / "tests" / "programs"


def find_programs(path: Path = PROGRAMS_DIRECTORY) -> list[Path]:
    files = [path] if path.is_file() else sorted(path.rglob("*.m"))
    return [file for file in files if "lib" not in file.relative_to(PROGRAMS_DIRECTORY).parts]


def find_identifiers(program: Path) -> set[str]:
    """Return the identifiers in the text of `program`, including those in strings."""
    return set(re.findall(r"\w+", program.read_text("latin-1")))


def stage_program(program: Path, directory: Path) -> Path:
    """Copy `program` and its helpers into `directory`, and return the path of the copy."""
    if (topic_helpers := program.with_name("lib")).is_dir():
        shutil.copytree(topic_helpers, directory, dirs_exist_ok=True)
    identifiers = find_identifiers(program)
    for helper in (PROGRAMS_DIRECTORY / "lib").glob("*.m"):
        if helper.stem in identifiers:
            shutil.copy(helper, directory)
    # Under its own name, a program such as `sort.m` would shadow the function that it tests.
    return Path(shutil.copy(program, directory / "program_under_test.m"))


def record_output(program: Path) -> bool:
    """Write the `.out` file of `program`. Return False if `program` fails in Octave."""
    if program.read_bytes().startswith(b"% differs:"):
        return True
    with tempfile.TemporaryDirectory() as directory:
        script = stage_program(program, Path(directory))
        command = [ROOT_DIRECTORY / "tools" / "reference-octave", script.name]
        result = subprocess.run(
            command, cwd=directory, stdin=subprocess.DEVNULL, capture_output=True
        )
    if result.returncode:
        print(f"{program} fails in Octave:\n{result.stderr.decode(errors='replace')}")
    else:
        program.with_suffix(".out").write_bytes(result.stdout)
    return result.returncode == 0


if __name__ == "__main__":
    paths = [Path(name).resolve() for name in sys.argv[1:]] or [PROGRAMS_DIRECTORY]
    successes = [record_output(program) for path in paths for program in find_programs(path)]
    sys.exit(0 if all(successes) else 1)
