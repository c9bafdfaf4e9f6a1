"""One run of a program in a process of its own, and what comes back from it."""

import math
from dataclasses import dataclass, field
from typing import Any

from pyoctave.check.assignment import Limits, Rules

# How a run ended. `LACKING` means that pyoctave lacked something or failed.
FINISHED, FAILED, TIMED_OUT, LACKING = "finished", "failed", "timed out", "lacking"

Observation = dict[str, Any]


@dataclass(frozen=True)
class Job:
    """`script` runs first, if there is one, and then `call`.

    `variation` picks the random seed and the behaviour of the clock. `borrow_from` is the
    solution's folder, in the run that finds out which of its files the solution needs.
    """

    files: dict[str, bytes]
    script: str
    limits: Limits
    rules: Rules = Rules()
    input: str = ""
    call: str = ""
    outputs: int = 1
    is_solution: bool = False
    variation: int = 0
    borrow_from: str = ""
    wanted_variables: tuple[str, ...] = ()
    own_functions: tuple[str, ...] = ()  # those in `call` for which no builtin may stand in
    echo_room: float = math.inf  # how much one statement without a semicolon may show
    shown_names: dict[str, str] = field(default_factory=dict)  # for files that were renamed


def blank_observation(ending: str = FINISHED, message: str = "") -> Observation:
    return {
        "ending": ending,
        "problem": {"message": message, "note": "", "file": "", "line": 0},
        "output": [],
        "read": [],
        "written": {},
        "figures": [],
        "variables": {},
        "results": [],
        "wording": {"fixed": [], "conditional": [], "verdicts": []},
        "forbidden": [],
        "used": [],
        "unchecked": [],
        "scratch": [],
        "uses_chance": False,
        "uses_clock": False,
        "seconds": 0.0,
        "defined": [],
        "modules": [],
    }
