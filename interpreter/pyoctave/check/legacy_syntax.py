"""What pyoctave runs but today's GNU Octave refuses, and how to write it so that both run it."""

import re
from collections.abc import Iterator

from pyoctave.check.constructs import calls_in
from pyoctave.check.dataflow import callee
from pyoctave.compiler.read_ahead import READ_EXHAUSTED_FUNCTION
from pyoctave.compiler.scopes import find_assigned_names, walk_own_nodes
from pyoctave.runtime.builtin import MATLAB_PACKAGE
from pyoctave.runtime.function_resolver import FunctionResolver
from pyoctave.syntax import nodes as n
from pyoctave.syntax.nodes import Block, has_end

Problem = tuple[int, str, str]  # position, rule, message

_OLD_FUNCTIONS = {
    "clearplot": "clf",
    "clg": "clf",
    "closeplot": "close",
    "replot": "drawnow",
    "oneplot": "subplot (1, 1, 1)",
    "purge_tmp_files": "nothing in its place",
    "automatic_replot": "nothing in its place",
    "gset": "title, xlabel, axis, grid or print",
    "split": "char (strsplit (text, separator))",
    "str2mat": "char",
    "toascii": "double",
    "com2str": "num2str",
    "is_bool": "islogical",
    "finite": "isfinite",
    "struct_contains": "isfield",
    "struct_elements": "fieldnames",
    "list": "a cell array, {a, b}",
    "nth": "c{n}",
    "append": "[c, {x}]",
    "reverse": "flip",
    "splice": "[c(1:k-1), new, c(k+n:end)]",
    "islist": "iscell",
    "fmod": "rem",
    "shift": "circshift",
    "polyderiv": "polyder",
    "polyinteg": "polyint",
    "create_set": "unique",
    "intersection": "intersect",
    "complement": "setdiff, with its arguments swapped",
    "dmult": "diag (a) * b",
    "betai": "betainc (x, a, b)",
    "gammai": "gammainc (x, a)",
    "cor": "corr",
    "studentize": "zscore",
    "usage": "print_usage or error",
    "sleep": "pause",
    "usleep": "pause, in seconds",
    "tmpnam": "tempname",
    "error_text": "lasterr",
} | {
    f"is_{x}": f"is{x}"
    for x in ("complex", "matrix", "scalar", "square", "struct", "symmetric", "vector")
}
_DISTRIBUTIONS = {
    "normal": ("norm", ", which takes the standard deviation rather than the variance"),
    "exponential": ("exp", ", which takes the mean rather than the rate"),
} | {
    old: (new, "")
    for old, new in zip(
        ("stdnormal", "t", "f", "chisquare", "uniform", "binomial", "poisson"),
        ("norm", "t", "f", "chi2", "unif", "bino", "poiss"),
    )
}
_OLD_FUNCTIONS |= {
    f"{old}_{form}": f"{new}{form} of the statistics package{remark}"
    for old, (new, remark) in _DISTRIBUTIONS.items()
    for form in ("pdf", "cdf", "inv", "rnd")
}
_MATLAB_FUNCTIONS = {
    "histogram": "hist",
    "contains": "! isempty (strfind (text, part))",
    "strlength": "numel",
    "sgtitle": "title",
    "xline": "line ([x, x], ylim)",
    "yline": "line (xlim, [y, y])",
    "readmatrix": "dlmread",
    "writematrix": "dlmwrite",
}
NOT_IN_OCTAVE = {*_OLD_FUNCTIONS, *_MATLAB_FUNCTIONS}
_PLOTTERS = ("plot", "plot3", "semilogx", "semilogy", "loglog", "polar")
_OLD_COLOURS, _OLD_MARKERS = dict(zip("123456", "rgbmck")), dict(zip("123456", "*+oxps"))


def _modern_format(text: str) -> str:
    """Empty unless `text` is a plot format of Octave 2.1."""
    style, semicolon, key = text.partition(";")
    found = re.fullmatch(r"(-?)(@?)([L#]?)([-*+ox.^]?)([1-6]?)([1-6]?)([-@*+ox.^L#]*)", style)
    if not found or not re.search(r"[@L#1-6]", style):
        return ""
    if "L" in style or "#" in style:
        return "stairs" if "L" in style else "bar"
    colour, point = found[5], found[6]
    marker = _OLD_MARKERS.get(point) or re.sub(r"[^*+ox.^]", "", style) or "+" * ("@" in style)
    line = "-" if "-" in style or not marker else ""
    return f"'{_OLD_COLOURS.get(colour, '')}{marker}{line}{semicolon}{key}'"


def _package_of(name: str) -> str:
    """The package that Octave must load for a function that is always there in pyoctave."""
    package = FunctionResolver.builtin_packages.get(name, "")
    return "" if package == MATLAB_PACKAGE else package


def old_forms(tree: Block, own_functions: set[str]) -> Iterator[Problem]:
    calls = {id(node): node for node in calls_in(tree) if node.name not in own_functions}
    names = {x.name for x in n.walk(tree) if isinstance(x, n.Name | n.Command)}
    may_have_maps = "containers" in names or any(isinstance(x, n.Function) for x in tree)
    for node in calls.values():
        if node.name in _OLD_FUNCTIONS:
            advice = _OLD_FUNCTIONS[node.name]
            yield node.pos, "old-function", f"Octave no longer has '{node.name}'; use {advice}"
        elif node.name in _MATLAB_FUNCTIONS:
            advice = _MATLAB_FUNCTIONS[node.name]
            yield node.pos, "matlab-only", f"Octave does not have '{node.name}'; use {advice}"
        elif node.name == "values" and not may_have_maps:
            yield node.pos, "old-function", "Octave no longer has 'values' of an array; use unique"
        elif "pkg" not in names and (package := _package_of(node.name)):
            yield node.pos, "package", f"Octave has '{node.name}' only after: pkg load {package}"
        elif node.name == "gplot" and isinstance(node, n.Command):
            yield node.pos, "old-function", "Octave no longer has the 'gplot' command; use plot"
        elif node.name == READ_EXHAUSTED_FUNCTION:
            message = "Octave loses the last row in this loop, or fails; test the read's count"
            yield node.pos, "read-ahead", f"{message} instead of feof"
    for call in n.walk(tree):
        if isinstance(call, n.Index) and id(call.base) in calls:
            yield from _old_call(call, callee(call))
    yield from _matlab_order(tree)


def _old_call(call: n.Index, name: str) -> Iterator[Problem]:
    if name == "round" and len(call.args) == 2:
        yield call.pos, "matlab-only", "Octave's round has no digits; use round (x * 10^n) / 10^n"
    for before, arg in zip(call.args, call.args[1:]) if name in _PLOTTERS else ():
        if not isinstance(arg, n.String) or isinstance(before, n.String):
            continue
        if modern := _modern_format(arg.value):
            yield arg.pos, "old-plot-format", f"Octave no longer reads '{arg.value}'; use {modern}"


def _matlab_order(tree: Block) -> Iterator[Problem]:
    """What a script uses before it exists."""
    is_script = not (tree and isinstance(tree[0], n.Function))
    later = {node.name: node.pos for node in tree if is_script and isinstance(node, n.Function)}
    variables, assigned = find_assigned_names(tree), set[str]()
    for node in walk_own_nodes(tree):
        if (
            isinstance(node, n.Name)
            and node.name not in variables
            and node.pos < later.get(node.name, 0)
        ):
            del later[node.name]
            message = f"Octave needs '{node.name}' defined before this call; move it up"
            yield node.pos, "matlab-only", f"{message}, after a line with just 1;"
        elif isinstance(node, n.Assign | n.MultiAssign | n.For | n.Declare):
            target = node.target if isinstance(node, n.Assign) else None
            if (
                isinstance(target, n.Index)
                and (name := callee(target))
                and name not in assigned
                and has_end(target.args)
            ):
                message = f"Octave needs '{name}' to exist before 'end' is used; start with"
                yield target.pos, "matlab-only", f"{message} {name} = [];"
            heading = node._replace(body=[]) if isinstance(node, n.For) else node
            assigned |= find_assigned_names([heading])
