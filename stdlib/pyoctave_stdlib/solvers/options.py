"""The structs of options that the solvers take."""

from collections.abc import Iterable, Sequence
from math import inf

from pyoctave.runtime.arguments import is_given, parse_real_arg, parse_string_arg
from pyoctave.runtime.builtin import builtin, make_usage_error
from pyoctave.runtime.interpreter import Interpreter
from pyoctave.values.conversion import count_elements, to_numeric_array, to_octave_string
from pyoctave.values.errors import OctaveError, warn
from pyoctave.values.predicates import is_array, is_char
from pyoctave.values.types import (
    EPSILON,
    BuiltinResult,
    Struct,
    Value,
    make_default_struct,
    make_empty_matrix,
)

_SEARCH_DEFAULTS = {"Display": "notify", "FunValCheck": "off"}
_ITERATION_DEFAULTS = {"MaxFunEvals": None, "MaxIter": 400.0, "OutputFcn": None}
_TOLERANCE_DEFAULTS = {"TolFun": 1e-6, "TolX": 1e-6, "TypicalX": None}
_DIFFERENCE_DEFAULTS = {"FunValCheck": "off", "FinDiffType": "forward"}
_DEFAULTS: dict[str, dict[str, Value | None]] = {
    "fzero": {
        **_SEARCH_DEFAULTS,
        **_ITERATION_DEFAULTS,
        "MaxFunEvals": inf,
        "MaxIter": inf,
        "TolX": EPSILON,
    },
    "fminbnd": {
        **_SEARCH_DEFAULTS,
        **_ITERATION_DEFAULTS,
        "MaxFunEvals": 500.0,
        "MaxIter": 500.0,
        "TolX": 1e-4,
    },
    "fminsearch": {
        **_SEARCH_DEFAULTS,
        **_ITERATION_DEFAULTS,
        "MaxIter": None,
        "TolFun": 1e-4,
        "TolX": 1e-4,
    },
    "fminunc": {
        "AutoScaling": "off",
        **_DIFFERENCE_DEFAULTS,
        "GradObj": "off",
        **_ITERATION_DEFAULTS,
        **_TOLERANCE_DEFAULTS,
    },
    "fsolve": {
        "AutoScaling": "off",
        "ComplexEqn": "off",
        **_DIFFERENCE_DEFAULTS,
        "Jacobian": "off",
        **_ITERATION_DEFAULTS,
        "Updating": "off",
        **_TOLERANCE_DEFAULTS,
    },
    "lsqnonneg": {"MaxIter": 1e5},
    "qp": {"MaxIter": 200.0, "TolX": EPSILON**0.5},
}
_OPTIMIZER_NAMES = sorted({name for options in _DEFAULTS.values() for name in options})
_ODE_NAMES = (
    "AbsTol BDF Events InitialSlope InitialStep JConstant JPattern Jacobian MStateDependence Mass "
    "MassSingular MaxOrder MaxStep MvPattern NonNegative NormControl OutputFcn OutputSel Refine "
    "RelTol Stats Vectorized"
)
_LISTING_TITLES = {"lsode_options": "LSODE", "quad_options": "Quad"}


def _get_nonempty_fields(struct: Struct) -> dict[str, Value]:
    return {name: value for name, value in struct.fields.items() if count_elements(value)}


class SolverOptions:
    """The `options` of one call, merged over the defaults of `solver`. Empty fields are ignored."""

    def __init__(self, solver: str, options: Value | None = None) -> None:
        self.solver, self._values = solver, _DEFAULTS.get(solver, {})
        if solver == "fminunc":  # Octave works to tighter tolerances than it reports
            self._values = self._values | {"TolFun": 1e-7, "TolX": 1e-7}
        if is_given(options) and not isinstance(options, Struct):
            raise OctaveError(f"{solver}: OPTIONS must be a structure")
        self._explicit = _get_nonempty_fields(options) if isinstance(options, Struct) else {}
        self._values = self._values | self._explicit

    def is_set(self, name: str) -> bool:
        return name in self._explicit

    def get(self, name: str) -> Value | None:
        return self._values.get(name)

    def get_number(self, name: str, default: float = inf) -> float:
        value = self._values.get(name)
        return default if value is None else parse_real_arg(value, f"{self.solver}: {name}")

    def get_keyword(self, name: str) -> str:
        return parse_string_arg(self._values.get(name) or "", f"{self.solver}: {name}").lower()

    def is_on(self, name: str) -> bool:
        return self.get_keyword(name) == "on"


def make_default_options(solver: str) -> Struct:
    """Return the struct that `optimset (solver)` returns."""
    defaults = _DEFAULTS[solver].items()
    return Struct(
        {name: make_empty_matrix() if value is None else value for name, value in defaults}
    )


def _expand_option_name(function_name: str, name: str, known_names: Sequence[str]) -> str:
    """Return the one of `known_names` that starts with `name`, ignoring case."""
    matches = [candidate for candidate in known_names if candidate.lower().startswith(name.lower())]
    matches = [candidate for candidate in matches if len(candidate) == len(name)] or matches
    if len(matches) > 1:
        raise OctaveError(f"{function_name}: ambiguous option: '{name}' ({', '.join(matches)})")
    if not matches and function_name == "odeset":
        warn(f'odeset: unknown option "{name}"', "Octave:invalid-input-arg")
    elif not matches:
        warn(f"{function_name}: unrecognized option: '{name}'")
    return matches[0] if matches else name


def _merge_options(
    function_name: str, base: Struct, args: Sequence[Value], known_names: Sequence[str]
) -> Struct:
    """Return `base` updated with `args`: up to two structs, then name-value pairs."""
    fields, rest = dict(base.fields), list(args)
    if rest and isinstance(rest[0], Struct):
        fields, rest = fields | rest[0].fields, rest[1:]
    if rest and isinstance(rest[0], Struct):
        overrides = rest[0].fields if function_name == "odeset" else _get_nonempty_fields(rest[0])
        rest[:1] = [item for pair in overrides.items() for item in pair]
    if len(rest) % 2 or not all(map(is_char, rest[::2])):
        raise make_usage_error(function_name)
    for name, value in zip(rest[::2], rest[1::2]):
        fields[_expand_option_name(function_name, to_octave_string(name), known_names)] = value
    return Struct(fields)


@builtin
def optimset(*args: Value, interp: Interpreter, nout: int) -> BuiltinResult:
    """options = optimset (name, value, ...), optimset (old, name, value, ...), optimset (solver)

    Options for `fzero`, `fsolve` and the minimizers, or the defaults of the solver named.

    Example: options = optimset ("TolX", 1e-8, "MaxIter", 50)
    """
    if not args and nout == 0:
        listing = "".join(f"  {name}\n" for name in _OPTIMIZER_NAMES)
        interp.stdout.write(f"\nAll possible optimization options:\n\n{listing}\n")
        return None
    if len(args) == 1 and is_char(args[0]):
        if to_octave_string(args[0]) not in _DEFAULTS:
            raise OctaveError(f"optimset: no defaults for function '{to_octave_string(args[0])}'")
        return make_default_options(to_octave_string(args[0]))
    base = Struct({}) if args else make_default_struct(_OPTIMIZER_NAMES)
    return _merge_options("optimset", base, args, _OPTIMIZER_NAMES)


def _get_option(options: Struct, name: str, default: Value | None) -> Value:
    return _get_nonempty_fields(options).get(
        name, make_empty_matrix() if default is None else default
    )


@builtin
def optimget(options: Value, name: Value, default: Value | None = None) -> BuiltinResult:
    """value = optimget (options, name), optimget (options, name, default)

    One option from a struct made by `optimset`, or DEFAULT if it is not set.

    Example: optimget (optimset ("TolX", 1e-8), "TolX")
    """
    if not isinstance(options, Struct) or not is_char(name):
        raise make_usage_error("optimget")
    return _get_option(
        options, _expand_option_name("optimget", to_octave_string(name), _OPTIMIZER_NAMES), default
    )


@builtin
def odeset(*args: Value) -> BuiltinResult:
    """options = odeset (name, value, ...), odeset (old, name, value, ...), odeset (old, new)

    Options for `ode45`, `ode23` and `ode23s`, such as "RelTol", "AbsTol", "MaxStep" and "Events".
    "JConstant", "JPattern", "MvPattern" and "Vectorized" are hints that cannot change a solution.
    "BDF", "InitialSlope" and "MaxOrder" belong to other methods, and "Jacobian" to `ode23s`.

    Example: options = odeset ("RelTol", 1e-6);
    """
    known_names = _ODE_NAMES.split()
    return _merge_options("odeset", make_default_struct(known_names), args, known_names)


@builtin
def odeget(options: Value, name: Value, default: Value | None = None) -> BuiltinResult:
    """value = odeget (options, name), odeget (options, name, default)

    One option from a struct made by `odeset`, or DEFAULT if it is not set.

    Example: odeget (odeset ("RelTol", 1e-6), "RelTol")
    """
    if not isinstance(options, Struct) or not is_char(name):
        raise make_usage_error("odeget")
    if to_octave_string(name) in options.fields or default is not None:
        return _get_option(options, to_octave_string(name), default)
    message = f'odeget: Unrecognized property name "{to_octave_string(name)}".'
    raise OctaveError(message, "Octave:odeget:InvalidPropName")


def _find_matching_key(function_name: str, name: Value, keys: Iterable[str]) -> str:
    """Return the one of `keys` whose words start with the words of `name`."""
    words = parse_string_arg(name, f"{function_name}: OPT").lower().split()
    matches = [key for key in keys if all(map(str.startswith, key.split(), words))]
    if len(matches) != 1:
        raise OctaveError(f"{function_name}: no match for '{' '.join(words)}'")
    return matches[0]


def access_persistent_option(
    function_name: str,
    values: dict[str, Value],
    name: Value | None,
    value: Value | None,
    interp: Interpreter,
) -> Value | None:
    """Set the option `name` in `values`. Return it if `value` is None; list all if `name` is."""
    if name is None:
        interp.stdout.write(f"\nOptions for {_LISTING_TITLES[function_name]} include:\n\n")
        interp.stdout.write(f"  {'keyword':50}  value\n  {'-------':50}  -----\n")
        for key, item in values.items():
            text = (
                item if is_char(item) else " ".join(f"{x:g}" for x in to_numeric_array(item).flat)
            )
            interp.stdout.write(f"  {key:50}  {text}\n")
        interp.stdout.write("\n")
        return None
    key = _find_matching_key(function_name, name, values)
    if value is None:
        return values[key]
    if not is_array(value) or not count_elements(value) or is_char(value) != is_char(values[key]):
        raise OctaveError(f"{function_name}: invalid value for '{key}'")
    values[key] = value
    return None
