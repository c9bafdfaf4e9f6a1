"""The pdf, cdf, inv and rnd functions of each named distribution, under new and old names."""

from collections.abc import Callable, Sequence

lazy import numpy as np

from pyoctave.runtime.arguments import parse_shape_args
from pyoctave.runtime.builtin import declare, make_usage_error
from pyoctave.runtime.interpreter import Interpreter
from pyoctave.values.conversion import to_double_array, to_ndarray, to_octave_string
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_char, is_complex, is_numeric_or_logical
from pyoctave.values.types import NDArray, Value
from pyoctave_stdlib.elementary.elementwise import match_argument_precision
from pyoctave_stdlib.statistics.distribution_formulas import DISTRIBUTIONS, Distribution

type ParameterConverter = Callable[..., Sequence[NDArray | np.float64]]

_SUMMARIES = {
    "pdf": "The density at X of",
    "cdf": 'The probability of X or less, or with "upper" of more than X, in',
    "inv": "The value whose cumulative probability is X in",
    "rnd": "Random numbers from",
}


def _keep_parameters(*parameters: NDArray) -> Sequence[NDArray]:
    return parameters


# Octave 2.1's name for each distribution, and the conversion to the current parameters.
LEGACY_DISTRIBUTIONS: dict[str, tuple[Distribution, ParameterConverter]] = {
    "normal": (
        DISTRIBUTIONS["norm"]._replace(parameters=("mu", "variance")),
        lambda mu, variance: (mu, np.sqrt(variance)),
    ),
    "stdnormal": (
        DISTRIBUTIONS["norm"]._replace(
            title="standard normal", parameters=(), defaults=(), example=""
        ),
        lambda: (np.float64(0), np.float64(1)),
    ),
    "exponential": (DISTRIBUTIONS["exp"]._replace(parameters=("rate",)), lambda rate: (1 / rate,)),
    "t": (DISTRIBUTIONS["t"], _keep_parameters),
    "f": (DISTRIBUTIONS["f"], _keep_parameters),
    "chisquare": (DISTRIBUTIONS["chi2"], _keep_parameters),
    "uniform": (DISTRIBUTIONS["unif"], _keep_parameters),
    "binomial": (DISTRIBUTIONS["bino"], _keep_parameters),
    "poisson": (DISTRIBUTIONS["poiss"], _keep_parameters),
}


def _parse_common_size_args(
    name: str, labels: Sequence[str], values: Sequence[Value]
) -> list[NDArray | np.float64]:
    """Return `values` in double precision, as arrays of one shape or NumPy scalars."""
    scalars: list[NDArray | np.float64] = [np.float64(x) for x in values if type(x) is float]
    if len(scalars) == len(values):
        return scalars
    label_list = ", ".join(labels).upper()
    if any(not is_numeric_or_logical(value) or is_complex(value) for value in values):
        raise OctaveError(f"{name}: {label_list} must be real numbers")
    arrays = [to_double_array(value) for value in values]
    if len({data.shape for data in arrays if data.size != 1}) > 1:
        raise OctaveError(f"{name}: {label_list} must be of common size or scalars")
    return [data[0, 0] if data.size == 1 else data for data in arrays]


def _make_evaluator(
    name: str, distribution: Distribution, kind: str, convert_parameters: ParameterConverter
) -> Callable[..., NDArray]:
    def evaluate(x: Value, *args: Value) -> NDArray:
        formula = getattr(distribution, kind)
        if (
            kind == "cdf"
            and args
            and is_char(args[-1])
            and to_octave_string(args[-1]).lower() == "upper"
        ):
            formula, args = distribution.upper_tail, args[:-1]
        args += tuple(map(float, distribution.defaults[len(args) :]))
        if len(args) != len(distribution.parameters):
            raise make_usage_error(name)
        points, *raw_parameters = _parse_common_size_args(
            name, ("x", *distribution.parameters), (x, *args)
        )
        parameters = convert_parameters(*raw_parameters)
        is_in_domain = (points >= 0) & (points <= 1) if kind == "inv" else points == points
        result = np.where(
            is_in_domain & distribution.is_valid(*parameters), formula(points, *parameters), np.nan
        )
        return match_argument_precision(result, x, *args)

    return evaluate


def _make_sampler(
    name: str, distribution: Distribution, convert_parameters: ParameterConverter
) -> Callable[..., NDArray]:
    count = len(distribution.parameters)

    def sample(*args: Value, interp: Interpreter) -> NDArray:
        if len(args) < count:
            raise make_usage_error(name)
        parameters = convert_parameters(
            *_parse_common_size_args(name, distribution.parameters, args[:count])
        )
        parameter_shape = np.broadcast(*parameters).shape
        shape = parse_shape_args(args[count:], name) if args[count:] else parameter_shape or (1, 1)
        if parameter_shape not in ((), shape):
            raise OctaveError(f"{name}: the parameters must be scalars or of the size asked for")
        is_normal = distribution.pdf is DISTRIBUTIONS["norm"].pdf
        draws = to_ndarray(interp.call("randn" if is_normal else "rand", *map(float, shape)))
        if is_normal:
            mean, deviation = parameters
            offsets = deviation * draws
            result = mean + offsets
        else:
            result = distribution.inv(draws, *parameters)
        return match_argument_precision(
            np.where(distribution.is_valid(*parameters), result, np.nan), *args[:count]
        )

    return sample


def _declare_distribution(
    prefix: str,
    distribution: Distribution,
    convert_parameters: ParameterConverter,
    package: str = "",
) -> None:
    for kind, summary in _SUMMARIES.items():
        name = prefix + kind
        if kind == "rnd":
            function = _make_sampler(name, distribution, convert_parameters)
            form, example = (
                (*distribution.parameters, "rows", "columns"),
                (distribution.example, "1, 5"),
            )
        else:
            function = _make_evaluator(name, distribution, kind, convert_parameters)
            form, example = (
                ("x", *distribution.parameters),
                ("0.5" if kind == "inv" else "2", distribution.example),
            )
        doc = f"y = {name} ({', '.join(form)})\n\n{summary} the {distribution.title} distribution."
        doc += f"\n\nExample: {name} ({', '.join(filter(None, example))})"
        declare(name, function, doc, package)


for _prefix, _distribution in DISTRIBUTIONS.items():
    _declare_distribution(_prefix, _distribution, _keep_parameters, "statistics")
for _prefix, (_distribution, _convert_parameters) in LEGACY_DISTRIBUTIONS.items():
    _declare_distribution(f"{_prefix}_", _distribution, _convert_parameters)
