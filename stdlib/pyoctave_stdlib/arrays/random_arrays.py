"""Arrays of random numbers, and the seeding of their generators."""

import math
import os
from collections.abc import Callable, Sequence

lazy import numpy as np

from pyoctave.runtime.arguments import (
    parse_count_arg,
    parse_lenient_shape_args,
    parse_numeric_array_arg,
    parse_real_arg,
    parse_shape_args,
)
from pyoctave.runtime.builtin import builtin, declare, make_usage_error
from pyoctave.runtime.random_streams import RandomGenerators, RandomSource, RandomStream
from pyoctave.values.conversion import (
    FLOAT_CLASSES,
    INTEGER_CLASSES,
    cast,
    count_elements,
    from_ndarray,
    saturate,
    to_double_array,
    to_octave_string,
)
from pyoctave.values.errors import OctaveError, warn
from pyoctave.values.predicates import is_char, is_numeric
from pyoctave.values.types import (
    BuiltinResult,
    Cell,
    NDArray,
    Shape,
    Struct,
    Value,
    check_element_count,
)
from pyoctave_stdlib.arrays.classes import get_integer_limits
from pyoctave_stdlib.arrays.reshaping import truncate_sizes
from pyoctave_stdlib.arrays.sorting import argsort_stable
lazy from pyoctave.runtime.interpreter import Interpreter

_UNIFORM_RESOLUTION = 2**53  # a uniform number is a multiple of 1 / _STEPS
_MAX_POISSON_MEAN = 1e18
_MAX_PYTHON_SHUFFLE_SIZE = 200


def _generate_seed_key() -> list[int]:
    return np.frombuffer(os.urandom(16), "uint32").tolist()


def _parse_seed_key(name: str, seed: Value) -> list[int]:
    if is_char(seed):
        if to_octave_string(seed) != "reset":
            raise OctaveError(f"{name}: unrecognized string argument")
        return _generate_seed_key()
    words = parse_numeric_array_arg(seed, name).real.ravel("F")
    return (
        saturate(np.where(np.isfinite(words), words, 0), "uint32").tolist() or _generate_seed_key()
    )


def _access_state(
    name: str, source: RandomSource, keyword: str, seed: Value | None = None
) -> BuiltinResult:
    """Set the state of `source` from `seed`, or return it if `seed` is None."""
    if keyword in ("state", "twister"):
        if seed is None:
            return source.get_state().reshape(-1, 1)
        source.seed(_parse_seed_key(name, seed))
    elif keyword != "seed":
        raise OctaveError(f"{name}: unrecognized string argument")
    elif seed is None:
        return source.export_seed()
    else:
        number = (
            float(_parse_seed_key(name, seed)[0])
            if is_char(seed)
            else parse_real_arg(seed, f"{name}: seed")
        )
        source.seed_from_number(number)
    return None


def _parse_shape_and_class(name: str, args: Sequence[Value]) -> tuple[Shape, str]:
    class_name = "double"
    if args and type(args[-1]) is not float and is_char(args[-1]):
        args, class_name = args[:-1], to_octave_string(args[-1])
    if class_name not in FLOAT_CLASSES:
        raise OctaveError(f"{name}: unrecognized string argument")
    return parse_lenient_shape_args(args, name), class_name


def _is_state_call(args: Sequence[Value]) -> bool:
    return (
        0 < len(args) <= 2 and is_char(args[0]) and to_octave_string(args[0]) not in FLOAT_CLASSES
    )


def _format_usage(name: str, first: str = "") -> str:
    sized = f"{name} ({first}n), {name} ({first}m, n, ...)"
    return f'x = {sized}, {name} (..., "single"), {name} ("state", seed), s = {name} ("state")'


def _declare_stream(name: str, distribution: str, summary: str) -> None:
    def draw(*args: Value, interp: Interpreter) -> BuiltinResult:
        source = interp.get_state(RandomGenerators).sources[distribution]
        if distribution != "other" and (not args or (type(args[0]) is float and args == (1,))):
            return source.stream.read_next()
        if _is_state_call(args):
            return _access_state(name, source, to_octave_string(args[0]), *args[1:])
        shape, class_name = _parse_shape_and_class(name, args)
        count = math.prod(shape)
        if distribution == "other":
            data = source.generator.standard_exponential(count)
        elif distribution == "uniform" and class_name == "single":
            data = np.maximum(source.draw_words(count) % 2**24, 1) / 2**24
        else:
            data = source.stream.read_array(count)
        return cast(data.reshape(shape, order="F"), class_name)

    doc = f"{summary}: one, or an array of the size given. A seed makes them repeatable."
    declare(name, draw, f"{_format_usage(name)}\n\n{doc}\n\nExample: {name} (2, 3)")


_declare_stream("rand", "uniform", "Random numbers spread evenly between 0 and 1")
_declare_stream("randn", "normal", "Normal random numbers with mean 0 and variance 1")
_declare_stream("rande", "other", "Exponential random numbers with mean 1")


def _sample_gamma(source: RandomSource, order: NDArray) -> NDArray:
    valid = (order > 0) & np.isfinite(order)
    return np.where(valid, source.generator.standard_gamma(np.where(valid, order, 1)), np.nan)


def _sample_poisson(source: RandomSource, mean: NDArray) -> NDArray:
    valid = (mean >= 0) & (mean < _MAX_POISSON_MEAN)
    return np.where(valid, source.generator.poisson(np.where(valid, mean, 0)), np.nan)


def _declare_family(
    name: str, sample: Callable[[RandomSource, NDArray], NDArray], summary: str
) -> None:
    def draw(*args: Value, interp: Interpreter) -> BuiltinResult:
        source = interp.get_state(RandomGenerators).sources["other"]
        if _is_state_call(args):
            return _access_state(name, source, to_octave_string(args[0]), *args[1:])
        if not args:
            raise OctaveError(f"{name}: insufficient arguments")
        parameter = parse_numeric_array_arg(args[0], name).real.astype(float)
        shape, class_name = _parse_shape_and_class(name, args[1:])
        if not all(map(is_char, args[1:])):
            if parameter.size != 1 and parameter.shape != shape:
                raise OctaveError(f"{name}: mismatch in argument size")
            parameter = np.broadcast_to(parameter, shape)
        return cast(sample(source, parameter), class_name)

    declare(name, draw, f"{_format_usage(name, 'a, ')}\n\n{summary}.\n\nExample: {name} (4, 2, 3)")


_declare_family("randg", _sample_gamma, "Gamma random numbers of shape `a` and scale 1")
_declare_family("randp", _sample_poisson, "Poisson random numbers with mean `a`")


def _sample_integers(stream: RandomStream, span: int, count: int) -> NDArray:
    """Return `count` unbiased integers below `span`, by rejection sampling from equal bins.

    As in Octave, the batch is large enough that a second one is very rarely needed.
    """
    bin_width = _UNIFORM_RESOLUTION // span
    acceptance_rate = bin_width * span / _UNIFORM_RESOLUTION
    batch_size = math.ceil(
        count / acceptance_rate + 10 * math.sqrt(count * (1 - acceptance_rate) / acceptance_rate)
    )
    while True:
        numbers = np.floor(stream.read_array(batch_size) * _UNIFORM_RESOLUTION / bin_width)
        if len(accepted := numbers[numbers < span]) >= count:
            return accepted[:count]


def parse_integer_bounds(bounds: Value) -> tuple[int, int]:
    """Return the inclusive limits from `bounds`, which is IMAX or [IMIN, IMAX]."""
    limits = to_double_array(bounds).real.ravel("F").tolist() if is_numeric(bounds) else []
    if not limits or not all(limit.is_integer() or math.isinf(limit) for limit in limits):
        raise OctaveError("randi: IMIN and IMAX must be integer bounds")
    low, high = limits[:2] if len(limits) > 1 else (1, limits[0])
    if low > high:
        raise OctaveError(f"randi: require {'IMIN <= IMAX' if len(limits) > 1 else 'IMAX >= 1'}")
    if max(-low, high) >= _UNIFORM_RESOLUTION:
        raise OctaveError("randi: IMIN and IMAX must be smaller than flintmax()")
    if high - low >= _UNIFORM_RESOLUTION - 1:
        raise OctaveError("randi: integer range must be smaller than flintmax()-1")
    return int(low), int(high)


def _check_class_range(class_name: str, low: int, high: int) -> None:
    if class_name not in (*FLOAT_CLASSES, *INTEGER_CLASSES):
        raise OctaveError(f"randi: unknown requested output CLASS '{class_name}'")
    class_min, class_max = (
        get_integer_limits(class_name) if class_name in INTEGER_CLASSES else (-(2**24), 2**24)
    )
    if class_name != "double" and (high > class_max or low < class_min):
        reason = f"integer {'IMAX' if high > class_max else 'IMIN'} exceeds requested type"
        warn(f"randi: {reason}.  Values might be truncated to requested type.")


@builtin
def randi(bounds: Value, *sizes: Value, interp: Interpreter) -> BuiltinResult:
    """k = randi (imax), randi ([imin, imax]), randi (..., m, n, ...), randi (..., class)

    Random integers from 1, or `imin`, to `imax`: one, or an array of the size given.

    Example: randi (6, 1, 10)
    """
    stream = interp.get_state(RandomGenerators).uniform
    if type(bounds) is float and not sizes and 1 <= bounds <= 2**32 and bounds.is_integer():
        # `_sample_integers` for one number: a power of two takes one draw, and any other span two.
        bin_width, remainder = divmod(_UNIFORM_RESOLUTION, bounds)
        while True:
            first = stream.read_next()
            for draw in (first, stream.read_next()) if remainder else (first,):
                if (number := draw * _UNIFORM_RESOLUTION / bin_width // 1) < bounds:
                    return number + 1
    low, high = parse_integer_bounds(bounds)
    class_name = "double"
    if sizes and is_char(sizes[-1]):
        sizes, class_name = sizes[:-1], to_octave_string(sizes[-1])
        _check_class_range(class_name, low, high)
    shape = parse_shape_args(truncate_sizes(sizes), "randi")
    numbers = _sample_integers(stream, high - low + 1, math.prod(shape)) + low
    return cast(numbers.reshape(shape, order="F"), class_name)


def _apply_swaps(partners: NDArray) -> NDArray:
    """Return the first elements of 0, 1, 2... after swapping each index i with `partners[i]`."""
    count = len(partners)
    steps = argsort_stable(partners)
    targets = partners[steps]
    # The element that a step swaps out came from the last step whose partner was that index.
    is_swap = (targets < count) & (targets != steps)
    sources = np.arange(count)
    sources[targets[is_swap]] = steps[is_swap]
    while not np.array_equal(resolved := sources[sources], sources):
        sources = resolved
    # A step gets what the previous step with the same partner swapped out, or the original element.
    result = partners.copy()
    repeats = np.flatnonzero(targets[1:] == targets[:-1])
    result[steps[repeats + 1]] = sources[steps[repeats]]
    return result


@builtin
def randperm(n: Value, m: Value | None = None, *, interp: Interpreter) -> BuiltinResult:
    """p = randperm (n), randperm (n, m)

    The integers from 1 to `n` in random order, or just the first `m` of them.

    Example: randperm (5)
    """
    total = parse_count_arg(n)
    count = total if m is None else parse_count_arg(m)
    if min(total, count) < 0:
        raise OctaveError("randperm: M and N must be non-negative")
    if count > total:
        raise OctaveError("randperm: M must be less than or equal to N")
    if total >= 2**63:
        raise MemoryError
    indices = np.arange(check_element_count((count,)))
    draws = interp.get_state(RandomGenerators).uniform.read_array(count)
    partners = (indices + np.floor(draws * (float(total) - indices))).astype(int)
    if max(count, total // 8) > _MAX_PYTHON_SHUFFLE_SIZE:
        return _apply_swaps(partners) + 1.0
    permutation = list(range(total))
    for index, partner in enumerate(partners.tolist()):
        permutation[index], permutation[partner] = permutation[partner], permutation[index]
    return np.array(permutation[:count], float) + 1


def _restore_settings(generators: RandomGenerators, settings: Struct) -> None:
    if not {"Type", "Seed", "State"} <= set(settings.keys):
        raise OctaveError('rng: input structure requires "Type", "Seed", "State" fields"')
    if not isinstance(states := settings.fields["State"], Cell):
        raise OctaveError("rng: State must be a cell array, as rng gives it")
    for source, state in zip(generators.sources.values(), states.items()):
        source.seed(_parse_seed_key("rng", state))


@builtin
def rng(
    seed: Value | None = None, class_name: Value = "twister", *, interp: Interpreter, nout: int = 0
) -> BuiltinResult:
    """rng (seed), rng ("default"), rng ("shuffle"), rng (..., "twister"), s = rng, rng (s)

    Seed the random number generators, or give their settings so that they can be restored.

    Example: rng (42); rand ()
    """
    generators, settings = interp.get_state(RandomGenerators), None
    if nout or seed is None:
        sources = generators.sources["uniform"], generators.sources["normal"]
        states = Cell.of(from_ndarray(source.get_state().reshape(-1, 1)) for source in sources)
        settings = Struct({"Type": "twister", "Seed": "Not applicable", "State": states})
    if not is_char(class_name):
        raise OctaveError("rng: GENERATOR must be a string")
    if to_octave_string(class_name) not in ("twister", "v5uniform", "v5normal"):
        raise OctaveError(f'rng: unknown random number generator "{to_octave_string(class_name)}"')
    if isinstance(seed, Struct):
        _restore_settings(generators, seed)
    elif seed in ("default", "shuffle"):
        generators.seed_all(0 if seed == "default" else _generate_seed_key()[0])
    elif is_numeric(seed) and count_elements(seed) == 1 and parse_real_arg(seed, "rng: SEED") >= 0:
        generators.seed_all(_parse_seed_key("rng", seed)[0])
    elif seed is not None:
        raise make_usage_error("rng")
    return settings
