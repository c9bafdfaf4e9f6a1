"""`pyoctave lint`"""

import json
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

from pyoctave.check.lint import lint
from pyoctave.check.schemas import LINT_FINDING, serialize_record
from pyoctave.runtime.recursion_limit import PYTHON_RECURSION_LIMIT
from pyoctave.syntax.encodings import decode_source_file
from pyoctave.syntax.source import Source
from pyoctave.values.errors import OctaveError

_FINDINGS_STATUS, _UNREADABLE_FILE_STATUS = 1, 2


def main(arguments: Sequence[str]) -> int:
    parser = ArgumentParser("pyoctave lint", description="Report likely mistakes without running.")
    parser.add_argument("files", nargs="+", metavar="FILE")
    parser.add_argument("--json", action="store_true", help="print a JSON list")
    options = parser.parse_intermixed_args(arguments)
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    sys.setrecursionlimit(PYTHON_RECURSION_LIMIT)
    findings, status = [], 0
    for file in options.files:
        try:
            findings += lint(Source(decode_source_file(Path(file).read_bytes(), file), file))
        except (OSError, OctaveError, RecursionError) as error:
            print(f"error: {file}: {getattr(error, 'strerror', error)}", file=sys.stderr)
            status = _UNREADABLE_FILE_STATUS
    if options.json:
        print(
            json.dumps([serialize_record(finding, LINT_FINDING) for finding in findings], indent=1)
        )
    else:
        for file, line, column, severity, rule, message in findings:
            text = "".join(c if c.isprintable() else "?" for c in message)
            print(f"{file}:{line}:{column}: {severity}: {text} [{rule}]")
    return status or (_FINDINGS_STATUS if findings else 0)
