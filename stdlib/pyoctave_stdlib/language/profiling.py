"""Counting and timing the calls of a user's functions."""

import sys
from collections import defaultdict
from time import perf_counter
from types import FrameType
from typing import Any

from pyoctave.runtime.arguments import parse_integer_arg, parse_real_arg, parse_string_arg
from pyoctave.runtime.builtin import builtin, make_usage_error
from pyoctave.runtime.code_unit import CodeUnit
from pyoctave.values.conversion import to_condition, to_octave_string
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_struct
from pyoctave.values.types import Struct, Value
from pyoctave_stdlib.containers.structs import build_struct_array
from pyoctave_stdlib.strings.text import make_double_row
lazy from pyoctave.runtime.interpreter import Interpreter

_FLAT_FIELDS = ("FunctionName", "TotalTime", "NumCalls", "IsRecursive", "Parents", "Children")
_TREE_FIELDS = ("Index", "SelfTime", "TotalTime", "NumCalls", "Children")


class _CallNode:
    """The calls of one function through one chain of callers."""

    __slots__ = ("call_count", "children", "is_recursive", "name", "parent_name", "self_seconds")

    def __init__(self, name: str, parent_name: str, is_recursive: bool) -> None:
        self.name, self.parent_name, self.is_recursive = name, parent_name, is_recursive
        self.call_count, self.self_seconds = 0, 0.0
        self.children: dict[str, _CallNode] = {}


class _Profiler:
    """Builds the call tree of user functions. Time in builtins counts towards their caller."""

    def __init__(self, interp: Interpreter) -> None:
        self._jit, self._jit_was_enabled = interp.jit, interp.jit.enabled
        self._running: list[tuple[FrameType, _CallNode]] = []
        self._last_event_time = 0.0
        self.is_on = False
        self.clear()

    def clear(self) -> None:
        self._root = _CallNode("", "", False)
        self._nodes: list[_CallNode] = []  # in order of creation, so parents precede their children
        self._running.clear()

    def start(self) -> None:
        if not self.is_on:
            # JIT-compiled calls raise no profile events.
            self._jit_was_enabled, self._jit.enabled, self.is_on = self._jit.enabled, False, True
            sys.setprofile(self._on_profile_event)

    def close(self) -> None:
        if self.is_on:
            sys.setprofile(None)
            self._jit.enabled, self.is_on = self._jit_was_enabled, False
            self._running.clear()

    def _charge_elapsed_time(self) -> None:
        now = perf_counter()
        if self._running:
            self._running[-1][1].self_seconds += now - self._last_event_time
        self._last_event_time = now

    def _on_profile_event(self, frame: FrameType, event: str, argument: Any) -> None:
        if event == "return" and self._running and self._running[-1][0] is frame:
            self._charge_elapsed_time()
            self._running.pop()
        elif event == "call" and isinstance(unit := frame.f_builtins.get("unit"), CodeUnit):
            symbol = frame.f_code.co_name
            if symbol != "<module>" and (function := unit.functions.get(symbol)):
                self._charge_elapsed_time()
                self._enter_function(frame, function.name)

    def _enter_function(self, frame: FrameType, name: str) -> None:
        parent = self._running[-1][1] if self._running else self._root
        if (node := parent.children.get(name)) is None:
            is_recursive = any(caller.name == name for _, caller in self._running)
            node = parent.children[name] = _CallNode(name, parent.name, is_recursive)
            self._nodes.append(node)
        node.call_count += 1
        self._running.append((frame, node))

    def make_info(self) -> Struct:
        """Return the struct of `profile ("info")`."""
        groups: defaultdict[str, list[_CallNode]] = defaultdict(list)
        for node in self._nodes:
            groups[node.name].append(node)
        indices = {name: float(index) for index, name in enumerate(groups, 1)}
        rows = [_make_flat_row(nodes, indices) for nodes in groups.values()]
        table = _make_struct_column(_FLAT_FIELDS, rows)
        return Struct({"FunctionTable": table, "Hierarchical": self._make_tree(indices)})

    def _make_tree(self, indices: dict[str, float]) -> Value:
        """Return the call tree as nested structs. `indices` has each name's row in the table."""
        rows: dict[_CallNode, tuple[Value, ...]] = {}
        totals: dict[_CallNode, float] = {}

        def make_children(node: _CallNode) -> Value:
            children = sorted(node.children.values(), key=lambda child: indices[child.name])
            return _make_struct_column(_TREE_FIELDS, [rows[child] for child in children])

        for node in reversed(self._nodes):
            totals[node] = node.self_seconds + sum(totals[x] for x in node.children.values())
            counters = node.self_seconds, totals[node], float(node.call_count)
            rows[node] = indices[node.name], *counters, make_children(node)
        return make_children(self._root)


def _make_flat_row(nodes: list[_CallNode], indices: dict[str, float]) -> tuple[Value, ...]:
    """Return the values of `_FLAT_FIELDS` for the `nodes` of one function."""
    parents = {indices[node.parent_name] for node in nodes if node.parent_name}
    children = {indices[name] for node in nodes for name in node.children}
    return (
        nodes[0].name,
        sum(node.self_seconds for node in nodes),
        float(sum(node.call_count for node in nodes)),
        any(node.is_recursive for node in nodes),
        make_double_row(sorted(parents)),
        make_double_row(sorted(children)),
    )


def _make_struct_column(keys: tuple[str, ...], rows: list[tuple[Value, ...]]) -> Value:
    return build_struct_array(keys, rows, (len(rows), 1))


@builtin
def profile(action: Value, *, interp: Interpreter) -> Struct | None:
    """profile on, profile off, profile resume, profile clear, data = profile ("info")

    Count and time the calls of your own functions. `profshow` shows the result. Builtins count
    towards the function that calls them, and code runs more slowly while the profiler is on.

    Example: profile on; profile ("status"), profile off
    """
    profiler = interp.get_state(_Profiler)
    match parse_string_arg(action, "profile: OPTION"):
        case "on" | "resume":
            profiler.start()
        case "off":
            profiler.close()
        case "clear":
            profiler.clear()
        case "status":
            return Struct({"ProfilerStatus": "on" if profiler.is_on else "off"})
        case "info":
            return profiler.make_info()
        case _:
            raise make_usage_error("profile")
    return None


@builtin
def profshow(data: Value | None = None, count: Value = 20.0, *, interp: Interpreter) -> None:
    """profshow (), profshow (n), profshow (data, n)

    Show the `n` functions that took longest while `profile` was on.

    Example: function f (), end; profile on; f (); profile off; profshow (5)
    """
    if not isinstance(data, Struct):
        data, count = interp.get_state(_Profiler).make_info(), count if data is None else data
    table = data.fields.get("FunctionTable")
    if not is_struct(table) or not set(_FLAT_FIELDS[:4]) <= set(table.keys):
        raise OctaveError('profshow: DATA must come from profile ("info")')
    rows = [
        (
            parse_real_arg(row.fields["TotalTime"], "profshow: TotalTime"),
            index,
            to_octave_string(row.fields["FunctionName"]),
            row.fields,
        )
        for index, row in enumerate(table.items(), 1)
    ]
    total = sum(row[0] for row in rows) or 1
    rows = sorted(rows, reverse=True)[: parse_integer_arg(count, "profshow: N", 1)]
    width = max([len("Function"), *(len(row[2]) for row in rows)])
    heading = f"   # {'Function':>{width}} Attr     Time (s)   Time (%)        Calls"
    interp.stdout.write(f"{heading}\n{'-' * len(heading)}\n")
    for seconds, index, name, fields in rows:
        mark = "R" if to_condition(fields["IsRecursive"]) else ""
        columns = f"{seconds:12.3f} {100 * seconds / total:10.2f} {fields['NumCalls']:12.0f}"
        interp.stdout.write(f"{index:4} {name:>{width}} {mark:>4} {columns}\n")
