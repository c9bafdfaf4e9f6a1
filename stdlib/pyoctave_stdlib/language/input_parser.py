"""`inputParser`: validating required, optional and name-value arguments."""

from collections import deque
from typing import NamedTuple
lazy from collections.abc import Sequence
lazy from typing import TypeGuard

from pyoctave.runtime.arguments import parse_string_arg
from pyoctave.runtime.builtin import builtin, make_usage_error
from pyoctave.runtime.classes import BuiltinObject, declare_class, method
from pyoctave.runtime.codegen_namespace import pack_varargin
from pyoctave.values.conversion import to_condition, to_octave_string
from pyoctave.values.dispatch import is_callable
from pyoctave.values.errors import OctaveError
from pyoctave.values.operators import not_
from pyoctave.values.predicates import is_char, is_string
from pyoctave.values.root_class import assign_property
from pyoctave.values.types import Cell, IndexOperation, Property, Struct, Value, make_empty_matrix
from pyoctave_stdlib.strings.identifiers import is_name
lazy from pyoctave.runtime.interpreter import Interpreter

_OPTION_DEFAULTS: dict[str, Value] = {
    "FunctionName": "",
    "CaseSensitive": False,
    "KeepUnmatched": False,
}
_OPTION_DEFAULTS |= {"PartialMatching": True, "StructExpand": True}
_RESULT_PROPERTIES = ("Parameters", "Results", "Unmatched", "UsingDefaults")


class ArgumentDeclaration(NamedTuple):
    """An argument declared by one of the `add` methods. `validator` is None if it has none."""

    kind: str  # "Required", "Optional", "Parameter" or "Switch"
    name: str
    default: Value
    validator: Value | None


@declare_class(
    "inputParser",
    is_handle=True,
    properties=dict.fromkeys(_OPTION_DEFAULTS, Property())
    | dict.fromkeys(_RESULT_PROPERTIES, Property(is_read_only=True)),
)
class InputParser(BuiltinObject):
    """A handle object. `fields` holds the options, and the results of the last `parse`."""

    __slots__ = ("_declarations",)

    def __init__(self, interp: Interpreter) -> None:
        super().__init__(interp)
        self._declarations: list[ArgumentDeclaration] = []
        self.fields |= {**_OPTION_DEFAULTS, "Parameters": pack_varargin(())}
        self.fields |= {
            "Results": Struct({}),
            "Unmatched": Struct({}),
            "UsingDefaults": pack_varargin(()),
        }

    @method("subsasgn")
    def set_option(self, steps: Sequence[IndexOperation], value: Value) -> Value:
        name = steps[0][1]
        if len(steps) == 1 and steps[0][0] == "." and name in _OPTION_DEFAULTS:
            is_text = name == "FunctionName"
            value = (
                parse_string_arg(value, f"inputParser: {name}") if is_text else to_condition(value)
            )
        return assign_property(self, steps, value)

    @method("disp")
    def format_summary(self) -> str:
        text = "inputParser object with properties:\n\n"
        for name in _OPTION_DEFAULTS:
            value = self.fields[name]
            value_text = f'"{value}"' if name == "FunctionName" else str(value).lower()
            text += f"   {name:<15} : {value_text}\n"
        names = ", ".join(sorted(declaration.name for declaration in self._declarations))
        return f"{text}\nDefined parameters:\n\n   {{{names}}}\n"

    def _get_declarations(self, *kinds: str) -> list[ArgumentDeclaration]:
        """Return the declarations of each of `kinds`, in that order."""
        return [
            declaration
            for kind in kinds
            for declaration in self._declarations
            if declaration.kind == kind
        ]

    def _normalize_name(self, name: str) -> str:
        return name if self.fields["CaseSensitive"] else name.lower()

    def _add_declaration(
        self, kind: str, name: Value, default: Value, validator: Value | None
    ) -> None:
        function_name = f"inputParser.add{kind}"
        if not is_string(name) or not is_name(to_octave_string(name)):
            raise OctaveError(f"{function_name}: NAME is an invalid identifier")
        name = to_octave_string(name)
        if any(
            self._normalize_name(name) == self._normalize_name(other.name)
            for other in self._declarations
        ):
            raise OctaveError(f"{function_name}: argname '{name}' has already been declared")
        self._declarations.append(ArgumentDeclaration(kind, name, default, validator))
        self.fields["Parameters"] = pack_varargin(
            sorted(other.name for other in self._declarations)
        )

    @method("addRequired")
    def add_required(self, name: Value, validator: Value | None = None) -> None:
        """addRequired (parser, name, check)

        Declare an argument that must be given.

        Example: p = inputParser (); addRequired (p, "x")
        """
        if self._get_declarations("Optional", "Parameter", "Switch"):
            reason = "can't have a Required argument after Optional, Parameter, or Switch"
            raise OctaveError(f"inputParser.addRequired: {reason}")
        self._add_declaration("Required", name, make_empty_matrix(), validator)

    @method("addOptional")
    def add_optional(self, name: Value, default: Value, validator: Value | None = None) -> None:
        """addOptional (parser, name, default, check)

        Declare an argument that may be left out.

        Example: p = inputParser (); addOptional (p, "n", 1)
        """
        if self._get_declarations("Parameter", "Switch"):
            reason = "can't have Optional arguments after Parameter or Switch"
            raise OctaveError(f"inputParser.Optional: {reason}")
        self._add_declaration("Optional", name, default, validator)

    @method("addParameter", "addParamValue")
    def add_parameter(self, name: Value, default: Value, *extra_args: Value) -> None:
        """addParameter (parser, name, default, check), addParamValue (parser, ...)

        Declare a named option.

        Example: p = inputParser (); addParameter (p, "tol", 1e-6)
        """
        function_name = "inputParser.addParameter"
        if len(extra_args) > 3:
            raise make_usage_error("addParameter")
        if len(extra_args) % 2 and not is_callable(extra_args[0]):
            raise OctaveError(f"{function_name}: VALIDATOR must be a function handle")
        if len(extra_args) >= 2:  # Octave validates PartialMatchPriority, and then ignores it
            if (
                not is_string(extra_args[-2])
                or to_octave_string(extra_args[-2]).lower() != "partialmatchpriority"
            ):
                raise OctaveError(f"{function_name}: unrecognized option")
            constraints = Cell.of(["numeric"]), Cell.of(["positive", "integer"])
            self.interp.call(
                "validateattributes",
                extra_args[-1],
                *constraints,
                function_name,
                "PartialMatchPriority",
                nout=0,
            )
        self._add_declaration(
            "Parameter", name, default, extra_args[0] if len(extra_args) % 2 else None
        )

    @method("addSwitch")
    def add_switch(self, name: Value) -> None:
        """addSwitch (parser, name)

        Declare an option that is true if named.

        Example: p = inputParser (); addSwitch (p, "verbose")
        """
        self._add_declaration("Switch", name, False, None)

    def _make_error(self, message: str) -> OctaveError:
        function_name = self.fields["FunctionName"]
        return OctaveError(f"{function_name}: {message}" if function_name else message)

    def _is_valid(self, declaration: ArgumentDeclaration, value: Value) -> bool:
        """Return True unless the validator of `declaration` returns false or raises for `value`."""
        if declaration.validator is None:
            return True
        try:
            result = self.interp.resolve_function(declaration.validator).call(0, value)
            return result is None or not to_condition(not_(result))
        except OctaveError as error:
            if error.is_interpreter_error:
                raise
            return False

    def _validate_argument(self, declaration: ArgumentDeclaration, value: Value) -> Value:
        """Return `value`, or raise an error if the validator of `declaration` rejects it."""
        if declaration.validator is None or self._is_valid(declaration, value):
            return value
        validator_text = self.interp.resolve_function(declaration.validator).text
        detail = f'.  Checked with "{validator_text}"'
        if declaration.kind == "Optional":
            detail = f"\nValidation function: @{validator_text.removeprefix('@')}"
        raise self._make_error(f"failed validation of '{declaration.name}'{detail}")

    def _find_declaration(self, name: str) -> ArgumentDeclaration | None:
        """Return the parameter, or else the switch, that `name` matches in full or as a prefix."""
        key = self._normalize_name(name)
        for kind in ("Parameter", "Switch"):
            matches = [
                x for x in self._get_declarations(kind) if self._normalize_name(x.name) == key
            ]
            if not matches and self.fields["PartialMatching"] and name:
                matches = [
                    x
                    for x in self._get_declarations(kind)
                    if self._normalize_name(x.name).startswith(key)
                ]
            if len(matches) > 1:
                names = ", ".join(f"'{declaration.name}'" for declaration in matches)
                raise self._make_error(f"argument '{name}' matches more than one {kind}: {names}.")
            if matches:
                return matches[0]
        return None

    def _is_expandable_struct(self, value: Value) -> TypeGuard[Struct]:
        return bool(self.fields["StructExpand"]) and isinstance(value, Struct)

    def _is_start_of_options(
        self, declaration: ArgumentDeclaration, remaining_args: deque[Value]
    ) -> bool:
        """Return True if `remaining_args` start with an option, not the value of `declaration`."""
        value = remaining_args[0]
        option = self._find_declaration(to_octave_string(value)) if is_string(value) else None
        if option and (option.kind == "Switch" or len(remaining_args) > 1):
            return True
        return (is_char(value) or self._is_expandable_struct(value)) and not self._is_valid(
            declaration, value
        )

    def _parse_options(
        self, remaining_args: deque[Value], results: dict[str, Value]
    ) -> dict[str, Value]:
        """Consume `remaining_args` into `results`, and return the unmatched name-value pairs."""
        unmatched = {}
        while remaining_args:
            item = remaining_args.popleft()
            if self._is_expandable_struct(item):
                remaining_args.extendleft(
                    reversed([x for pair in item.fields.items() for x in pair])
                )
                continue
            if not is_string(item):
                raise self._make_error("Parameter or Switch name must be a string")
            name = to_octave_string(item)
            declaration = self._find_declaration(name)
            if declaration is None:
                if not (self.fields["KeepUnmatched"] and remaining_args):
                    raise self._make_error(
                        f"argument '{name}' is not a declared parameter or switch"
                    )
                unmatched[name] = remaining_args.popleft()
            elif declaration.kind == "Switch":
                results[declaration.name] = True
            elif remaining_args:
                results[declaration.name] = self._validate_argument(
                    declaration, remaining_args.popleft()
                )
            else:
                raise self._make_error(f"no value for parameter '{name}'")
        return unmatched

    @method("parse")
    def parse(self, *args: Value) -> None:
        """parse (parser, ...)

        Check arguments, and put them in `parser.Results`.

        Example: p = inputParser (); parse (p)
        """
        remaining_args, required = deque(args), self._get_declarations("Required")
        if len(args) < len(required):
            function_name = self.fields["FunctionName"] or "inputParser.parse"
            raise OctaveError(f"{function_name}: not enough input arguments")
        results = {x.name: self._validate_argument(x, remaining_args.popleft()) for x in required}
        for declaration in self._get_declarations("Optional"):
            if not remaining_args or self._is_start_of_options(declaration, remaining_args):
                break
            results[declaration.name] = self._validate_argument(
                declaration, remaining_args.popleft()
            )
        unmatched = self._parse_options(remaining_args, results)
        optional_declarations = self._get_declarations("Optional", "Parameter", "Switch")
        defaults = {x.name: x.default for x in optional_declarations if x.name not in results}
        self.fields |= {
            "Results": Struct(dict(sorted((results | defaults).items()))),
            "Unmatched": Struct(unmatched),
            "UsingDefaults": pack_varargin(list(defaults)),
        }


@builtin("inputParser")
def input_parser(*, interp: Interpreter) -> InputParser:
    """parser = inputParser ()

    An object that checks a function's arguments. Declare them with `addRequired`, `addOptional`,
    `addParameter` and `addSwitch`, call `parse`, and read `Results`.

    Example: p = inputParser (); p.addParameter ("tol", 1e-6); p.parse ("tol", 0.1); p.Results.tol
    """
    return InputParser(interp)
