"""What a job's process does: confine itself, run the program, and describe what it saw."""

import hashlib
import json
import os
import re
import signal
import sys
import time
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

lazy import numpy as np

from pyoctave.check import sandbox
from pyoctave.check.dataflow import final_results, loop_counters, scratch_variables
from pyoctave.check.instrumentation import TooMuchOutput
from pyoctave.check.job import FAILED, LACKING, TIMED_OUT, Job, Observation, blank_observation
from pyoctave.check.output_labels import wording_of
from pyoctave.check.sandboxed_interpreter import UNTOUCHED, MarkingSession
from pyoctave.check.serialization import Encoder, Plain, TooLargeError
from pyoctave.graphics.snapshot import serialize_figure
from pyoctave.runtime.interpreter import Exit
from pyoctave.runtime.stack import get_stack_locations
from pyoctave.syntax import nodes as n
from pyoctave.syntax.encodings import decode_source_file, decode_text
from pyoctave.syntax.source import ParseError, Source
from pyoctave.values.conversion import decode_octave_string, encode_octave_string
from pyoctave.values.errors import EndOfInputError, Location, OctaveError, make_out_of_memory_error
from pyoctave.values.types import Value

_MOST_ELEMENTS, _MOST_UNASKED_ELEMENTS = 4_000_000, 200_000
_LONGEST_MESSAGE = 400
_MOST_LISTED_FILES = 2000


def main(job: Job, folder: str, connection: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    null = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(null, descriptor)
    np.empty(0)
    place_files(job, folder)
    session = MarkingSession(job, folder)
    sandbox.confine(folder, job.limits, session.refuse, is_trusted=bool(job.borrow_from))
    session.is_confined = True
    connection.send_bytes(json.dumps(observe(session)).encode())
    os._exit(0)


def place_files(job: Job, folder: str) -> None:
    for name, content in job.files.items():
        path = os.path.join(folder, name)
        with suppress(OSError, ValueError):  # a name that this system cannot hold is then absent
            os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(path, "wb") as file:
                file.write(content)
            os.utime(path, (UNTOUCHED, UNTOUCHED))


def observe(session: MarkingSession) -> Observation:
    job, seen = session.job, blank_observation()
    started = time.process_time()
    results: list[Value] = []
    try:
        sandbox.start_timer(job.limits.seconds)
        try:
            with suppress(Exit), session.execution_context():
                results = _run(session)
            session.close()
        finally:
            sandbox.start_timer(0)
            if session.is_confined:
                sandbox.lift_memory_limit()
    except OctaveError as error:
        _note_error(session, seen, FAILED, error)
    except MemoryError:
        _note_error(session, seen, FAILED, make_out_of_memory_error())
    except sandbox.OutOfTime as stop:
        message = f"it was still running after {job.limits.seconds:g} s"
        _note_stop(session, seen, TIMED_OUT, message, stop)
    except TooMuchOutput as stop:
        _note_stop(session, seen, FAILED, f"it printed more than {job.limits.output_mb:g} MB", stop)
    seen["seconds"] = time.process_time() - started
    session.exit_callbacks.clear()
    with suppress(OctaveError, TooMuchOutput):
        session.close()
    if session.refusal:
        _note_error(session, seen, FAILED, session.refusal)
    elif session.unsupported_errors:
        _note_error(session, seen, LACKING, session.unsupported_errors[0])
    return seen | _effects(session, results)


def _run(session: MarkingSession) -> list[Value]:
    job = session.job
    session.call("pause", "off", nout=0)
    session.call("split_long_rows", False, nout=0)
    if job.borrow_from:
        session.functions.path.append(job.borrow_from)
    if job.script:
        session.run_file(os.path.join(session.folder, job.script))
    if not job.call:
        return []
    _define_called_functions(session)
    names = [f"__result{number}__" for number in range(job.outputs)]
    statement = f"[{', '.join(names)}] = {job.call};" if names else f"{job.call};"
    session.run_unit(session.prepared(statement), session.base)
    results = [value for value in map(session.base.get, names) if value is not None]
    assert len(results) == len(names)  # the assignment sets every output, or raises
    return results


def _define_called_functions(session: MarkingSession) -> None:
    """A function that was asked for comes before a builtin of its name, whatever file it is in."""
    job = session.job
    for name in re.findall(r"[A-Za-z_]\w*", job.call) if job.borrow_from else job.own_functions:
        if session.functions.find_file(name):
            session.defined.add(name)
        elif function := session.declared_function(name):
            session.functions.define_function(function)
            session.defined.add(name)
        elif name in job.own_functions:
            raise OctaveError(f"the submission does not define the function '{name}'")


def _place(session: MarkingSession, stack: list[Location]) -> dict[str, Any]:
    at = next((at for at in stack if at.file), None)
    if at is None:
        return {"file": "", "line": 0}
    name = os.path.relpath(at.file, session.folder)
    return {"file": session.job.shown_names.get(name, name), "line": at.line}


def _note_error(
    session: MarkingSession, seen: Observation, ending: str, error: OctaveError
) -> None:
    message, stack = decode_octave_string(error.message), error.stack
    if isinstance(error, ParseError):
        message, stack = f"parse error: {error.reason}", [error.location, *stack]

    def shown(text: str) -> str:
        relative = text.replace(session.folder + os.sep, "").replace(session.folder, ".")
        return relative[:_LONGEST_MESSAGE]

    texts = {"message": shown(message.partition("\n")[0]), "note": shown(error.note)}
    cause = {"identifier": error.identifier, "is_end_of_input": isinstance(error, EndOfInputError)}
    seen["ending"], seen["problem"] = ending, texts | cause | _place(session, stack)


def _note_stop(
    session: MarkingSession, seen: Observation, ending: str, message: str, stop: BaseException
) -> None:
    """The blame goes to the loop that was running, rather than to the line inside it."""
    stack = get_stack_locations(session, stop.__traceback__)
    loops = (loop for at in stack if (loop := _loop_around(session, at)))
    loop = next(loops, None)
    problem = {"message": message + (", in the loop that starts here" if loop else ""), "note": ""}
    seen["ending"], seen["problem"] = ending, problem | _place(session, [loop] if loop else stack)


def _source(file: str) -> Source:
    with open(file, "rb") as stream:
        return Source(decode_source_file(stream.read(), file), file)


def _loop_around(session: MarkingSession, at: Location) -> Location | None:
    """The innermost `while` or `do` around a line, since those run for ever, or else a `for`."""
    if at.file not in session.trees or not os.path.isfile(at.file):
        return None
    source, around = _source(at.file), []
    for loop in n.walk(session.trees[at.file]):
        if isinstance(loop, n.LOOP_TYPES):
            last = source.get_location(max(node.pos for node in n.walk(loop)))
            if source.get_location(loop.pos).line <= at.line <= last.line:
                around.append(loop)
    chosen = [loop for loop in around if not isinstance(loop, n.For)][-1:] or around[:1]
    return source.get_location(chosen[0].pos) if chosen else None


def _effects(session: MarkingSession, results: list[Value]) -> Observation:
    script = os.path.join(session.folder, session.job.script)
    tree = session.trees.get(script, [])
    figures = session.figures
    return {
        "output": session.output.pieces(),
        "read": sorted(session.read),
        "written": _written(session),
        "figures": [*figures.earlier, *map(serialize_figure, figures.get_open())],
        "variables": _variables(session, script),
        "results": [_encoded(result, _MOST_ELEMENTS) for result in results],
        "wording": wording_of(list(session.trees.values())),
        "forbidden": [{"name": k} | _place(session, [at]) for k, at in session.forbidden.items()],
        "used": sorted(session.used),
        "unchecked": final_results(tree) if session.job.is_solution else [],
        "scratch": sorted((scratch_variables if session.job.is_solution else loop_counters)(tree)),
        "defined": sorted(session.defined),
        "modules": list(sys.modules) if session.job.borrow_from else [],
        "uses_chance": session.used_chance,
        "uses_clock": session.clock.was_read,
    }


def _encoded(value: Value, budget: int) -> Plain | None:
    try:
        return Encoder(budget).encode(value)
    except TooLargeError, MemoryError:
        return None


def _variables(session: MarkingSession, script: str) -> dict[str, Any]:
    base = session.base
    values = base.cleared | {name: base.get(name) for name in base.get_names()}
    source = _source(script) if os.path.isfile(script) else Source("")
    wanted = session.job.wanted_variables
    variables, shared = {}, Encoder(_MOST_ELEMENTS)
    for name, value in values.items():
        assert value is not None  # `get_names` lists only variables that have a value
        budget = _MOST_ELEMENTS if name in wanted else min(shared.budget, _MOST_UNASKED_ELEMENTS)
        encoder = Encoder(budget)
        with suppress(TooLargeError, MemoryError):
            position = session.place_of_assignment(name)
            line = 0 if position is None else source.get_location(position).line
            variables[name] = {"value": encoder.encode(value), "line": line}
            shared.budget -= budget - encoder.budget
    return {name: entry for name, entry in variables.items() if not name.startswith("__")}


def _written(session: MarkingSession) -> dict[str, Any]:
    """What each new or changed file holds, by its name as seen from the script."""
    handed = {*session.job.files, *session.borrowed}
    home = os.path.join(session.folder, os.path.dirname(session.job.script))
    paths = [os.path.join(top, name) for top, _, names in os.walk(session.folder) for name in names]
    files, room = {}, 2 * session.job.limits.file_mb * 2**20
    for path in sorted(paths)[:_MOST_LISTED_FILES]:
        status = os.lstat(path)
        if status.st_mtime != UNTOUCHED or os.path.relpath(path, session.folder) not in handed:
            room -= status.st_size
            files[os.path.relpath(path, home)] = _contents(session, path) if room >= 0 else {}
    return files


def _contents(session: MarkingSession, path: str) -> dict[str, Any]:
    """Text, saved values, or a digest of the bytes."""
    with suppress(OctaveError, OSError), session.execution_context():
        with open(path, "rb") as file:
            content = file.read()
        if content.startswith((b"MATLAB", b"# Created by", b"Octave-1-")):
            return {
                "value": _encoded(session.call("load", encode_octave_string(path)), _MOST_ELEMENTS)
            }
        if path.lower().endswith(".xlsx"):
            return {
                "value": _encoded(
                    session.call("xlsread", encode_octave_string(path)), _MOST_ELEMENTS
                )
            }
        if b"\0" in content:
            return {"digest": hashlib.sha256(content).hexdigest()}
        return {"text": decode_text(content).replace("\r", "")}
    return {}
