"""A syntax tree to one Python module, with a Python function for the script and each function."""

import warnings
from collections.abc import Container

from pyoctave.compiler.code_writer import ModuleWriter, format_tuple, mangle_name
from pyoctave.compiler.compiled_module import SCRIPT_SYMBOL, CompiledModule, FunctionInfo
from pyoctave.compiler.read_ahead import mark_read_ahead_loops
from pyoctave.compiler.scopes import (
    ARGUMENT_COUNT_NAMES,
    Scope,
    find_assigned_names,
    find_function_variables,
    find_referenced_names,
    needs_workspace,
    walk_own_nodes,
)
from pyoctave.compiler.statements import BodyCompiler, format_signature
from pyoctave.syntax import nodes as n
from pyoctave.syntax.nodes import Block
from pyoctave.syntax.source import ParseError, Source
from pyoctave.values.errors import OctaveError

type EnclosingScopes = list[tuple[str, set[str]]]  # function symbols and variables, outermost first


def compile_block(
    source: Source, block: Block, builtins: Container[str], fragment_of: str | None = None
) -> CompiledModule:
    """Compile a script, or else a fragment of a loop in the function named `fragment_of`."""
    if fragment_of is None and "feof" in source.text:
        mark_read_ahead_loops(block)
    module = ModuleWriter()
    variables = find_referenced_names(block) if fragment_of is not None else set()
    variables = {name for name in variables if name not in builtins} | find_assigned_names(block)
    body = BodyCompiler(module, source, fragment_of or "", Scope(frozenset(variables), True), True)
    body.in_outer_loop = body.is_repeated = fragment_of is not None

    def define_function(function: n.Function) -> None:
        symbol = _emit_function(module, source, function, builtins, [])
        body.out.add_line(function.pos, f"unit.define_function({symbol!r})")

    body.define_function = define_function
    body.emit_block(block)
    return _finish_module(module, body, bool(block) and isinstance(block[0], n.Function))


def compile_expression(source: Source, block: Block, nout: int) -> CompiledModule:
    """Compile a script that returns `nout` values of the one expression in `block`."""
    statements = [node for node in block if isinstance(node, n.ExpressionStatement)]
    if len(block) > 1 or len(statements) < len(block):
        raise OctaveError("eval: invalid use of statement list")
    module = ModuleWriter()
    body = BodyCompiler(
        module, source, "", Scope(frozenset(find_assigned_names(block)), True), True
    )
    results = body.compile_results(statements[0].expression, nout) if statements else "()"
    body.out.add_line(block[0].pos if block else 0, f"return to_value_list({results})")
    return _finish_module(module, body, False)


def _finish_module(
    module: ModuleWriter, body: BodyCompiler, is_function_file: bool
) -> CompiledModule:
    _emit_workspace_function(module, SCRIPT_SYMBOL, body, 0)
    text, line_offsets = module.render_text()
    try:
        with warnings.catch_warnings(action="ignore"):
            code = compile(text, "<octave>", "exec")
    except SyntaxError as error:
        if "too many" not in error.msg:
            raise
        reason = "this expression is nested deeper than the limit"
        raise ParseError(body.source, line_offsets[error.lineno or 0], reason) from None
    return CompiledModule(
        code,
        line_offsets,
        module.function_names,
        list(module.links.values()),
        [mangle_name(name) for name in module.variables],
        module.outermost_loops,
        sorted(module.statement_offsets),
        module.functions,
        is_function_file,
    )


def _emit_workspace_function(
    module: ModuleWriter, symbol: str, body: BodyCompiler, offset: int
) -> None:
    module.function_names[symbol] = body.function_name
    with module.open_block(offset, f"def {symbol}()"):
        module.add_line(offset, body.format_global_declaration())
        module.extend(body.inner_functions)
        module.extend(body.out)


def _emit_function(
    module: ModuleWriter,
    source: Source,
    node: n.Function,
    builtins: Container[str],
    enclosing: EnclosingScopes,
) -> str:
    symbol = module.allocate_symbol("function")
    params = [parameter.name for parameter in node.params]
    variables = find_function_variables(node)
    shared = {
        name: owner_symbol
        for owner_symbol, names in reversed(enclosing)
        for name in (find_referenced_names(node.body) & names) - {*params, *node.outputs}
    }
    is_dynamic = bool(enclosing) or needs_workspace(node, variables, builtins)
    parent = enclosing[-1][0] if enclosing else ""
    module.functions.append(
        FunctionInfo(node.name, symbol, node.pos, params, node.outputs, is_dynamic, parent, shared)
    )
    if not is_dynamic:
        _emit_static_function(module, source, symbol, node, variables)
        return symbol
    body = BodyCompiler(
        module, source, node.name, Scope(frozenset(variables | {*shared}), True), True
    )
    body.is_repeated = body.owns_workspace = True
    visible = variables | {
        name for name in find_referenced_names(node.body) if name not in builtins
    }

    def define_function(inner: n.Function) -> None:
        _emit_function(module, source, inner, builtins, [*enclosing, (symbol, visible - {*shared})])

    body.define_function = define_function
    body.emit_defaults(node.params)
    body.emit_block(node.body)
    _emit_workspace_function(module, symbol, body, node.pos)
    return symbol


def _emit_static_function(
    module: ModuleWriter, source: Source, symbol: str, node: n.Function, variables: set[str]
) -> None:
    offset, params = node.pos, [parameter.name for parameter in node.params]
    argument_counts = find_referenced_names(node.body) & {*ARGUMENT_COUNT_NAMES}
    body = BodyCompiler(
        module, source, node.name, Scope(frozenset(variables | argument_counts), False), False
    )
    body.is_repeated = True
    body.local_argument_counts = argument_counts - variables
    body.return_statement = _format_return(node.outputs)
    out = body.out
    has_varargout = node.outputs[-1:] == ["varargout"]
    body.emit_prologue(
        offset, node.params, None if has_varargout else len(node.outputs), argument_counts
    )
    named_slots = [mangle_name(name) for name in params if name != "~"]
    is_recursive = any(
        isinstance(x, n.Name) and x.name == node.name for x in walk_own_nodes(node.body)
    )
    if is_recursive and len(named_slots) == len(params) and "varargin" not in params:
        jit_call = f"(result := unit.call_jit({offset}, nout, {format_tuple(named_slots)}))"
        countdown_expired = module.emit_hotness_check(offset, offset)
        out.add_line(offset, f"if {countdown_expired} and {jit_call} is not None: return result")
    if named_slots and _has_indexed_assignment(node.body):
        # CPython passes borrowed references, so the reference count would hide a shared array.
        out.add_line(offset, f"[{', '.join(named_slots)}] = tuple([{', '.join(named_slots)}])")
    if unbound := sorted(variables - {*params} - argument_counts):
        out.add_line(offset, " = ".join([*map(mangle_name, unbound), "None"]))
    out.add_line(offset, "if interp.calls_left == 0: raise_recursion_error()")
    out.add_line(offset, "interp.calls_left -= 1")
    with out.open_block(offset, "try"):
        body.emit_defaults(node.params)
        body.emit_block(node.body)
        out.add_line(-1, body.return_statement)
    out.add_line(offset, "finally: interp.calls_left += 1")
    module.function_names[symbol] = node.name
    with module.open_block(offset, format_signature(symbol, params)):
        module.extend(body.inner_functions)
        module.extend(out)


def _has_indexed_assignment(body: Block) -> bool:
    for node in walk_own_nodes(body):
        if isinstance(node, (n.Assign, n.Increment)):
            if not isinstance(node.target, n.Name):
                return True
        elif isinstance(node, (n.MultiAssign, n.For)) and any(
            isinstance(target, n.Index | n.Field) for target in node.targets
        ):
            return True
    return False


def _format_return(outputs: list[str]) -> str:
    if not outputs:
        return "return"
    slots = list(map(mangle_name, outputs))
    slow_path = f"collect_outputs(nout, {format_tuple(slots)}, {outputs!r})"
    if outputs[0] == "varargout":
        return f"return {slow_path}"
    return f"return {slots[0]} if nout < 2 and {slots[0]} is not None else {slow_path}"
