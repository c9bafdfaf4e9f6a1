"""Source text to a `CompiledModule`. A cache hit imports neither parser nor code generator."""

from collections.abc import Container

from pyoctave import cache
from pyoctave.compiler.compiled_module import CompiledModule, FunctionInfo
from pyoctave.syntax.source import Source
lazy from pyoctave.compiler.module import compile_block, compile_expression
lazy from pyoctave.syntax.parser import parse


def compile_source(source: Source, builtins: Container[str], nout: int = 0) -> CompiledModule:
    """Compile `source`. If `nout` > 0, it is one expression, whose values the script returns."""
    if nout:
        return compile_expression(source, parse(source), nout)
    return compile_block(source, parse(source), builtins)


def compile_cached(source: Source, builtins: Container[str]) -> CompiledModule:
    """Compile `source` through the disk cache, keyed by its text and the compiler's version."""
    version = cache.get_source_version("syntax", "compiler")
    key = f"{version}\n{source.text}".encode(errors="surrogatepass")
    if fields := cache.load(key):
        compiled = CompiledModule(*fields)
        return compiled._replace(functions=list(map(FunctionInfo._make, compiled.functions)))
    compiled = compile_source(source, builtins)
    functions = list(map(tuple, compiled.functions))  # `marshal` rejects tuple subclasses
    cache.store(key, (*compiled[:-2], functions, compiled.is_function_file))
    return compiled
