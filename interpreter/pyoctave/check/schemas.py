"""The keys of the files that users keep, each with the Python attribute that holds its value.

The keys are part of a file format. An attribute can be renamed; a key cannot.
"""

from collections.abc import Mapping
from typing import Any

type Schema = Mapping[str, str]

# An entry of "students" in results.json, format 1, less "feedback_file", "marks" and "feedback".
SUBMISSION_RESULT: Schema = {
    "student": "student",
    "identifier": "identifier",
    "max_score": "max_score",
    "status": "status",
    "score": "score",
    "mistake": "mistake",
    "diagnosis": "diagnosis",
    "detail": "detail",
    "file": "file",
    "line": "line",
}
# An entry of its "marks".
CHECK_RESULT: Schema = {
    "name": "name",
    "points": "points",
    "max_points": "max_points",
    "feedback": "feedback",
    "detail": "detail",
    "hint": "hint",
}
# The [limits] table of an assignment file, format 1.
LIMITS: Schema = {
    "seconds": "seconds",
    "memory_mb": "memory_mb",
    "output_mb": "output_mb",
    "file_mb": "file_mb",
}
# An entry of the list that `pyoctave lint --json` prints.
LINT_FINDING: Schema = {
    "file": "file",
    "line": "line",
    "column": "column",
    "severity": "severity",
    "rule": "rule",
    "message": "message",
}


def serialize_record(record: object, schema: Schema) -> dict[str, Any]:
    """Return the attributes of `record` under the keys of `schema`."""
    return {key: getattr(record, attribute) for key, attribute in schema.items()}
