"""LLVM IR as text, written through Python's operators. Known integers and flags are folded."""

import operator
import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

EXACT_FUNCTIONS = ("fabs", "sqrt", "floor", "ceil", "trunc", "round", "copysign")


class Operand:
    type = ""

    def __init__(self, code: Code, text: str, known: Any = None) -> None:
        self.code, self.text, self.known = code, text, known

    def __str__(self) -> str:
        return f"{self.type} {self.text}"

    def __bool__(self) -> bool:
        raise TypeError("the value of a register is not known while compiling")


class Flag(Operand):
    type = "i1"

    def __and__(self, other: Flag) -> Flag:
        if self.known is not None:
            return other if self.known else self
        if other.known is not None:
            return other & self
        return self.code.emit(Flag, f"and {self}, {other.text}")

    def __or__(self, other: Flag) -> Flag:
        if self.known is not None:
            return self if self.known else other
        if other.known is not None:
            return other | self
        return self.code.emit(Flag, f"or {self}, {other.text}")

    def __invert__(self) -> Flag:
        if self.known is not None:
            return self.code.flag(not self.known)
        return self.code.emit(Flag, f"xor {self}, true")

    def choose(self, yes: Any, no: Any) -> Any:
        yes, no = self.code.operand(yes), self.code.operand(no)
        if self.known is not None or yes.text == no.text:
            return yes if self.known else no
        return self.code.emit(type(yes), f"select {self}, {yes}, {no}")

    def real(self) -> Real:
        return self.choose(1.0, 0.0)


def _integer_method(instruction: str, fold: Callable[[int, int], Any], identity: Any = None) -> Any:
    def method(self: Int, other: Int | int) -> Any:
        right = self.code.operand(other)
        if self.known is not None and right.known is not None:
            return self.code.operand(fold(self.known, right.known))
        if identity is not None and right.known == identity:
            return self
        kind = Flag if instruction.startswith("icmp") else Int
        return self.code.emit(kind, f"{instruction} {self}, {right.text}")

    return method


class Int(Operand):
    """A 64-bit integer, or an address."""

    type = "i64"

    __add__ = _integer_method("add", operator.add, 0)
    __sub__ = _integer_method("sub", operator.sub, 0)
    __mul__ = _integer_method("mul", operator.mul, 1)
    __and__ = _integer_method("and", operator.and_)
    __rshift__ = _integer_method("ashr", operator.rshift)
    __lt__ = _integer_method("icmp slt", operator.lt)
    __le__ = _integer_method("icmp sle", operator.le)
    __gt__ = _integer_method("icmp sgt", operator.gt)
    __ge__ = _integer_method("icmp sge", operator.ge)
    eq = _integer_method("icmp eq", operator.eq)
    ne = _integer_method("icmp ne", operator.ne)
    below = _integer_method("icmp ult", lambda a, b: 0 <= a < b)

    def max(self, other: Int | int) -> Int:
        return (self > other).choose(self, other)

    def real(self) -> Real:
        if self.known is not None:
            return self.code.real(float(self.known))
        return self.code.emit(Real, f"sitofp {self} to double")

    def pointer(self) -> Pointer:
        return self.code.emit(Pointer, f"inttoptr {self} to ptr")


def _real_method(instruction: str) -> Any:
    def method(self: Real, other: Real | float) -> Any:
        kind = Flag if instruction.startswith("fcmp") else Real
        return self.code.emit(kind, f"{instruction} {self}, {self.code.operand(other).text}")

    return method


class Real(Operand):
    type = "double"

    __add__ = _real_method("fadd")
    __sub__ = _real_method("fsub")
    __mul__ = _real_method("fmul")
    __truediv__ = _real_method("fdiv")
    __lt__ = _real_method("fcmp olt")
    __le__ = _real_method("fcmp ole")
    __gt__ = _real_method("fcmp ogt")
    __ge__ = _real_method("fcmp oge")
    eq = _real_method("fcmp oeq")
    ne = _real_method("fcmp une")

    def __neg__(self) -> Real:
        if self.known is not None:
            return self.code.real(-self.known)
        return self.code.emit(Real, f"fneg {self}")

    def __abs__(self) -> Real:
        return self.apply("fabs")

    def apply(self, c_name: str, *more: Real) -> Real:
        """Call the C library. Only exact functions may become instructions."""
        name = f"llvm.{c_name}.f64" if c_name in EXACT_FUNCTIONS else c_name
        return self.code.call(Real, name, self, *more)

    def is_whole(self) -> Flag:
        if self.known is not None:
            return self.code.flag(self.known.is_integer())
        return self.truncated().real().eq(self)

    def truncated(self) -> Int:
        """Some integer, which equals this number if any does."""
        if self.known is not None and abs(self.known) < 2**53:
            return self.code.integer(int(self.known))
        return self.code.emit(Int, f"freeze {self.code.emit(Int, f'fptosi {self} to i64')}")

    def integer(self) -> Int:
        """This number, guarded to be whole and small enough for exact arithmetic."""
        whole = self.truncated()
        if whole.known is None:
            self.code.guard(whole.real().eq(self) & (whole + 2**53).below(2**54))
        else:
            self.code.guard(self.is_whole())
        return whole


class Pointer(Operand):
    type = "ptr"

    def word(self, number: int) -> Pointer:
        return self.code.emit(Pointer, f"getelementptr i64, {self}, i64 {number}")

    def load(self, kind: Any = Int) -> Any:
        return self.code.emit(kind, f"load {kind.type}, {self}")

    def store(self, value: Any) -> None:
        self.code.add(f"store {self.code.operand(value)}, {self}")

    def address(self) -> Int:
        return self.code.emit(Int, f"ptrtoint {self} to i64")


class Module:
    def __init__(self) -> None:
        self.definitions: dict[str, str] = {}
        self.declarations: dict[str, str] = {}

    def constant_bytes(self, data: bytes) -> str:
        name = f"bytes{len(self.definitions)}"
        body = "".join(f"\\{byte:02X}" for byte in data)
        self.definitions[name] = f'@{name} = private constant [{len(data)} x i8] c"{body}"'
        return f"@{name}"

    def text(self) -> str:
        declared = [
            text for name, text in self.declarations.items() if name not in self.definitions
        ]
        return "\n".join([*declared, *self.definitions.values()])


class Code:
    """One function. A guard that fails jumps to the label `failure`."""

    def __init__(self, module: Module, name: str) -> None:
        self.module, self.name = module, name
        self.env = Pointer(self, "%env")
        self.failure = "bail"
        self.guards = 0
        self.lines: list[str] = []
        self._prologue: list[str] = []
        self._parameters = [str(self.env)]
        self._names = 0

    def _fresh(self, prefix: str) -> str:
        self._names += 1
        return f"{prefix}{self._names}"

    def integer(self, value: int) -> Int:
        return Int(self, str(value), value)

    def real(self, value: float) -> Real:
        return Real(self, f"0x{struct.pack('>d', value).hex()}", value)

    def flag(self, value: bool) -> Flag:
        return Flag(self, str(value).lower(), value)

    def operand(self, value: Any) -> Any:
        if isinstance(value, Operand):
            return value
        if isinstance(value, bool):
            return self.flag(value)
        return self.real(value) if isinstance(value, float) else self.integer(value)

    def parameter(self, kind: Any) -> Any:
        value = kind(self, self._fresh("%p"))
        self._parameters.append(str(value))
        return value

    @property
    def _has_jumped(self) -> bool:
        return bool(self.lines) and self.lines[-1].startswith(("br ", "ret "))

    def add(self, instruction: str) -> None:
        if self._has_jumped:
            self.lines.append(f"{self.label()}:")
        self.lines.append(instruction)

    def emit(self, kind: Any, instruction: str) -> Any:
        name = self._fresh("%v")
        self.add(f"{name} = {instruction}")
        return kind(self, name)

    def call(self, kind: Any, name: str, *args: Any) -> Any:
        """`kind` is None for no result. An argument may be raw text such as "i32 1"."""
        texts = [arg if isinstance(arg, str) else str(self.operand(arg)) for arg in args]
        result = kind.type if kind else "void"
        types = ", ".join(text.partition(" ")[0] for text in texts)
        plain = "" if name.startswith("llvm.") else " nobuiltin nounwind"
        self.module.declarations[name] = f"declare {result} @{name}({types}){plain}"
        instruction = f"call {result} @{name}({', '.join(texts)})"
        return self.emit(kind, instruction) if kind else self.add(instruction)

    def words(self, count: int) -> Pointer:
        """Stack memory that starts as zeros."""
        name = self._fresh("%m")
        self._prologue.append(f"{name} = alloca [{count} x i64]")
        self._prologue.append(f"store [{count} x i64] zeroinitializer, ptr {name}")
        return Pointer(self, name)

    def cell(self, initial: Any) -> Cell:
        return Cell(self, self.operand(initial))

    def label(self) -> str:
        return self._fresh("b")

    def start(self, label: str) -> None:
        """Begin a block, which the code before falls into."""
        if not self._has_jumped:
            self.jump(label)
        self.lines.append(f"{label}:")

    def jump(self, label: str) -> None:
        self.add(f"br label %{label}")

    def branch(self, flag: Flag, yes: str, no: str) -> None:
        self.add(f"br {flag}, label %{yes}, label %{no}")

    def leave(self, value: Any) -> None:
        self.add(f"ret {self.operand(value)}")

    def jump_if(self, flag: Flag, label: str) -> None:
        if flag.known is not False:
            onward = self.label()
            self.branch(flag, label, onward)
            self.start(onward)

    def guard(self, flag: Flag) -> None:
        if flag.known is not True:
            onward = self.label()
            self.guards += 1
            self.branch(flag, onward, self.failure)
            self.start(onward)

    @contextmanager
    def when(self, flag: Flag) -> Iterator[None]:
        onward = self.label()
        self.jump_if(~flag, onward)
        yield
        self.start(onward)

    @contextmanager
    def repeat(self, count: Int) -> Iterator[Int]:
        """Run the body for each number from 0 up to `count`."""
        if count.known == 1:
            yield self.integer(0)
            return
        counter, top, done = self.cell(0), self.label(), self.label()
        self.start(top)
        number = counter.get()
        self.jump_if(number >= count, done)
        yield number
        counter.set(number + 1)
        self.jump(top)
        self.start(done)

    def finish(self, result: Any, exported: bool = False) -> None:
        linkage = "" if exported else "internal "
        header = f"define {linkage}{result.type} @{self.name}({', '.join(self._parameters)})"
        body = "\n".join([*self._prologue, *self.lines])
        self.module.definitions[self.name] = f"{header} nounwind {{\nentry:\n{body}\n}}"


class Cell:
    """A variable of the generated code."""

    def __init__(self, code: Code, initial: Operand) -> None:
        self._kind, self._pointer = type(initial), code.words(1)
        self.set(initial)

    def get(self) -> Any:
        return self._pointer.load(self._kind)

    def set(self, value: Any) -> None:
        self._pointer.store(value)
