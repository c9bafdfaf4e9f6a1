"""LLVM IR to a function that Python can call. Object code is cached on disk."""

import ctypes
from collections.abc import Callable
from functools import cache as once
from typing import Any

lazy import llvmlite.binding as llvm

from pyoctave import cache
from pyoctave.jit import blas, linear_systems
from pyoctave.jit.loops import ENTRY

# A `PYFUNCTYPE` call keeps the interpreter lock, and raises whatever exception is left pending.
_SIGNATURE = ctypes.PYFUNCTYPE(ctypes.c_int64, ctypes.c_void_p)
_PYTHON_FUNCTIONS = ("PyObject_CallNoArgs", "PyLong_AsSsize_t", "Py_DecRef")


class UnavailableError(Exception):
    """llvmlite is not installed or does not load, or the system forbids executable memory."""


@once
def _llvm() -> Any:
    try:
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        llvm.get_host_cpu_features()
        llvm.check_jit_execution()
    except (ImportError, OSError, RuntimeError, MemoryError) as error:
        raise UnavailableError(repr(error)) from error
    for name in _PYTHON_FUNCTIONS:
        llvm.add_symbol(name, ctypes.cast(getattr(ctypes.pythonapi, name), ctypes.c_void_p).value)
    return llvm


def _machine() -> Any:
    llvm = _llvm()
    return llvm.Target.from_default_triple().create_target_machine(
        cpu=llvm.get_host_cpu_name(),
        features=llvm.get_host_cpu_features().flatten(),
        opt=1,
        jit=True,
    )


def _object_code(text: str, vectorises: bool) -> bytes:
    llvm, machine = _llvm(), _machine()
    module = llvm.parse_assembly(text)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    options = llvm.create_pipeline_tuning_options(3 if vectorises else 1)
    options.loop_vectorization, options.loop_unrolling = vectorises, False
    builder = llvm.create_pass_builder(machine, options)
    if vectorises:
        passes = builder.getModulePassManager()
    else:
        # On scalars and short arrays, more passes than these cost more time than they save.
        passes = llvm.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
    passes.run(module, builder)
    return machine.emit_object(module)


def load(text: str, vectorises: bool) -> Callable[[int], int]:
    llvm = _llvm()
    processor = llvm.get_host_cpu_features().flatten()
    key = f"{llvm.llvm_version_info} {processor} {vectorises}\n{text}".encode()
    code = cache.load(key)
    if code is None:
        code = _object_code(text, vectorises)
        cache.store(key, code)
    for prefix, library in (("@blas_", blas), ("@lapack_", linear_systems)):
        for name, address in library.addresses().items() if prefix in text else ():
            llvm.add_symbol(name, address)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    function: Any = _SIGNATURE(engine.get_function_address(ENTRY))
    function.engine = engine  # the code lives as long as its engine
    return function
