"""Seeded random Octave programs. `generate_program(seed)` is deterministic.

A program assigns a few variables, then runs statements on them and prints each result or error.
Programs terminate quickly, use no files, and assign every variable that they read.
"""

import random
import re

INTEGERS = ("int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64")
SHAPES = (
    *[(1, 1)] * 5,
    *[(1, 3), (3, 1), (2, 2), (2, 3), (3, 3)] * 2,
    *[(1, 2), (2, 1), (3, 2), (1, 4), (2, 2, 2), (1, 1, 3), (1, 3, 2), (2, 1, 1, 2)],
    *[(0, 0), (0, 0), (1, 0), (0, 1), (0, 3), (2, 0), (0, 2, 2)],
)
FORMATS = (
    *["short"] * 8,
    *["long"] * 4,
    *["short e", "long e", "short g", "long g", "short eng", "long eng", "bank", "rat", "hex"],
    *["bit", "compact", "compact", "long compact", "uppercase", "short e uppercase"],
)
SETTINGS = (
    *[f"output_precision ({digits})" for digits in (1, 2, 3, 4, 7, 8, 10, 12, 15)],
    *["fixed_point_format (true)"] * 3,
    *["format ('+')", "print_empty_dimensions (false)", "split_long_rows (false)"],
    *["struct_levels_to_print (1)", "print_struct_array_contents (true)"],
)
RESET = (
    "format; fixed_point_format (false); print_empty_dimensions (true); split_long_rows (true);"
    " struct_levels_to_print (2); print_struct_array_contents (false);"
)
ELEMENTWISE = ("+", "-", ".*", "./", ".\\", "==", "!=", "<", "<=", ">", ">=", "&", "|")
MAYBE_EMPTY = ("[]", "1:0", "zeros(0, 3)", "false", "2:end", "1:2:end")
NAMES = ("a", "b", "c")


class ValueGenerator:
    """Generates the source text of values."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.draw_integer = self.random.randint
        self.has_handles = False

    def choose(self, *choices):
        return self.random.choice(choices)

    def draw_bool(self, probability):
        return self.random.random() < probability

    def make_small_number(self):
        if self.draw_bool(0.05):
            return self.choose("NaN", "Inf", "-Inf", "200", "-0")
        return self.choose("0", "1", "2", "3", "-1", "-2", "7", "0.5", "2.5", "-1.25", "100")

    def make_number_generator(self):
        """Return a generator of numbers that share a magnitude, sign and integrality."""
        size, width = (
            self.choose(0, 0, 1, 2, self.draw_integer(-7, 12)),
            self.choose(0, 1, 1, 2, 5),
        )
        is_integer, signs = self.draw_bool(0.35), self.choose("+", "+-")

        def number():
            if self.draw_bool(0.1):
                return self.choose("0", "0", "0", "-0", "1", "NaN", "Inf", "-Inf", "NA")
            if self.draw_bool(0.01):
                return self.choose("1e100", "1e-100", "99999.5", "0.99999999", "1e15", "-1e-320")
            exponent = size + self.draw_integer(-width, width)
            value = self.choose(1, 9.99999, *[self.random.uniform(1, 10)] * 8) * 10.0**exponent
            text = f"{value:.0f}" if is_integer else f"{value:.{self.choose(3, 6, 17)}g}"
            return self.choose(*signs).strip("+") + text

        return number

    def make_literal(self, shape, item, brackets="[]"):
        rows, columns = shape[:2]
        if len(shape) == 2 and rows and columns:
            text = "; ".join(", ".join(item() for _ in range(columns)) for _ in range(rows))
            return text if shape == (1, 1) and brackets == "[]" else text.join(brackets)
        sizes = ", ".join(map(str, shape))
        if 0 in shape:
            return f"{'zeros' if brackets == '[]' else 'cell'}({sizes})"
        count = 1
        for size in shape:
            count *= size
        return f"reshape({self.make_literal((1, count), item, brackets)}, {sizes})"

    def make_array(self, shape, number):
        real = self.make_literal(shape, number)
        kind = self.choose(*"ddddddsiilczZ")
        if kind == "s":
            return f"single({real})"
        if kind == "i":
            return f"{self.choose(*INTEGERS)}({real})"
        if kind == "l":
            return f"logical({self.make_literal(shape, lambda: self.choose('0', '1'))})"
        if kind == "c":
            return f"char({self.make_literal(shape, lambda: str(self.draw_integer(97, 104)))})"
        if kind in "zZ":
            text = f"complex({real}, {self.make_literal(shape, number)})"
            if (
                number == self.make_small_number
            ):  # the sign of a NaN that arithmetic makes is not defined
                text = text.replace("NaN", "4").replace("Inf", "5")
            return f"single({text})" if kind == "Z" and self.draw_bool(0.4) else text
        return real

    def make_range(self):
        start = self.choose("0", "1", "1", "-2", "0.5", "98", "-0.001", "1e5")
        step = self.choose("1", "1", "2", "-1", "0.25", "0.1", "-30", "1000", "0.001")
        return f"({start}:{step}:{start} + {self.choose(-1, 0, 1, 2, 2, 3, 3.5, 4, 11)} * {step})"

    def make_special_matrix(self, number):
        return self.choose(
            self.make_range(),
            self.make_range(),
            "(1:3)",
            f"eye({self.choose('2', '3', '2, 3')})",
            f"diag({self.make_literal((1, self.draw_integer(2, 3)), number)})",
            "eye(3)(:, [2, 3, 1])",
            self.choose("'abc'", "''", "[]", "'x'"),
        )

    def make_cell(self, shape, number, depth):
        return self.make_literal(
            shape, lambda: self.make_value(number, depth - 1, self.choose((1, 1), None)), "{}"
        )

    def make_struct(self, shape, number, depth):
        names = self.choose("p", "p", "pq", "qp")
        fields = ", ".join(f"'{name}', {self.make_cell(shape, number, depth)}" for name in names)
        return f"struct({fields})"

    def make_value(self, number=None, depth=1, shape=None, container_probability=0.2):
        number = number or self.make_small_number
        if shape is None and self.draw_bool(0.12):
            return self.make_special_matrix(number)
        if self.has_handles and self.draw_bool(0.03):
            return self.choose("@sin", "(@(t) t + 1)")
        shape = shape or self.choose(*SHAPES)
        if depth > 0 and self.draw_bool(container_probability):
            return self.choose(self.make_cell, self.make_struct)(shape, number, depth)
        return self.make_array(shape, number)


class ProgramGenerator(ValueGenerator):
    """`generate_KIND` returns the variable values and the statements of a program of that kind."""

    def choose_name(self):
        return self.choose(*NAMES)

    def make_subscript(self):
        if self.draw_bool(0.04):
            return self.choose("0", "-1", "1.5", "[1, 0]", "NaN", "{1}", "2i", "':'", "0:1")
        return self.choose(
            *["1", "1", "1", "2", "2", "3", "5", ":", ":", ":", "end", "end", "end+1"],
            *["1:2", "2:-1:1", "2:end", "1:2:end", "[1, 1]", "[2; 1]", "[1, 3]", "[1, 2; 2, 1]"],
            *["[]", "1:0", "zeros(0, 3)", "true", "false", "[true, false]", "[false; true; true]"],
            *["logical([1, 0; 0, 1])", "int8(2)", "single([1, 2])", "ones(1, 1, 2)"],
        )

    def make_subscripts(self):
        parts = [self.make_subscript() for _ in range(self.choose(1, 1, 1, 2, 2, 2, 3))]
        if (
            len(parts) == 3
        ):  # whether Octave accepts a store to an empty block of pages is unspecified
            parts = ["2" if part in MAYBE_EMPTY else part for part in parts]
        return ", ".join(parts)

    def make_scalar_subscripts(self):
        return self.choose("1", "1", "2", "3", "end", "end+1", "1, 1", "2, 1", "1, 2")

    def make_index_chain(self, subscripts):
        steps = []
        for _ in range(self.choose(1, 2, 2, 3)):
            inside = subscripts()
            steps.append(self.choose(f"({inside})", f"{{{inside}}}", ".p", ".p", ".q", ".('r')"))
        return "".join(steps)

    def make_rvalue(self):
        return self.choose_name() + self.make_index_chain(
            self.choose(self.make_subscripts, *[self.make_scalar_subscripts] * 7)
        )

    def make_lvalue(self):
        """Each step selects one element. Octave's errors for other targets are unspecified."""
        steps = self.make_index_chain(self.make_scalar_subscripts)
        steps = re.sub("(?<=..)end", "2", steps)
        steps = re.sub(r"(?<![\d)]\))\.(?=[pq][.({]|\('r'\).)", "(1).", steps)
        return self.choose_name() + re.sub(r"(?<=[\dd]\))(?=[({])", ".p", steps)

    def assign_undefined(self, steps, source):
        """`end` is left out: on an undefined variable it is an error only in Octave."""
        return f"clear u; u{steps.replace('end', '2')} = {source}"

    def print_result(self, expression):
        return f"r = {expression}, disp(typeinfo(r))"

    def generate_display(self):
        self.has_handles = True
        setting = (
            self.choose(*SETTINGS) if self.draw_bool(0.2) else f"format {self.choose(*FORMATS)}"
        )
        wide = (self.draw_integer(1, 2), self.draw_integer(5, 24))
        values = [
            self.make_value(self.make_number_generator(), 0),
            self.make_value(self.make_number_generator(), 3, container_probability=0.35),
        ]
        values.append(self.make_array(self.choose((1, 1), wide), self.make_number_generator()))
        return values, [f"{setting};", "a", "b", "c", f"disp({self.choose_name()})", RESET]

    def generate_text(self):
        calls = (
            *["num2str(#)"] * 4,
            *["num2str(#, 3)", "num2str(#, 10)", "num2str(#, '%8.2f')", "num2str(#, '%g ')"],
            *["int2str(#)", "mat2str(#)", "mat2str(#, 4)", "mat2str(#, 'class')"],
        )
        values = [
            self.make_array(self.choose(*SHAPES), self.make_number_generator()) for _ in NAMES
        ]
        values = [value.replace("char", "") for value in values]
        return values, [f"r = {self.choose(*calls).replace('#', name)}, size(r)" for name in NAMES]

    def make_operation(self):
        left, right = self.choose_name(), self.choose(*NAMES, *NAMES, self.make_small_number())
        return self.choose(
            *[f"{left} {self.choose(*ELEMENTWISE)} {right}"] * 5,
            f"{right} {self.choose('*', '*', '&&', '||')} {left}",
            (
                f"{left}{self.choose(' .^', ' .^', '(:, :) ^')} "
                f"{self.choose('2', '3', '0', 'int8(2)')}"
            ),
            f"{left} / {self.make_array((1, 1), self.make_small_number)}",
            f"{self.choose('-', '!', '+')}{left}",
            left + self.choose("'", ".'"),
        )

    def generate_operators(self):
        shape = self.choose(*SHAPES)
        values = [
            self.make_value(shape=self.choose(shape, None), container_probability=0.04)
            for _ in NAMES
        ]
        statements = [self.print_result(self.make_operation()) for _ in range(3)]
        update = self.choose("+=", "-=", ".*=", "./=", "*=", "|=")
        return values, [*statements, f"r = a; r {update} {self.choose_name()}, disp(typeinfo(r))"]

    def generate_ranges(self):
        values = [
            self.make_value(shape=self.choose(*[(1, 1)] * 9, (0, 0)), container_probability=0.02)
            for _ in NAMES
        ]
        step = self.choose("b", "2", "-1", "0.5")
        return values, [
            self.print_result("a:c"),
            self.print_result(f"a:{step}:{self.choose('c', '3')}"),
        ]

    def generate_concatenation(self):
        shape, container_probability = self.choose(*SHAPES), self.choose(0, 0, 0.3, 0.9)
        values = [
            self.make_value(
                shape=self.choose(shape, None), container_probability=container_probability
            )
            for _ in NAMES
        ]
        forms = ["[#, #]", "[#; #]"] * 2 + ["[#, #, #]", "[#; #; #]", "[#, #; #, #]", "[#; #, #]"]
        forms += ["[#]", "{#, #}", "{#; #, #}"]
        operands = [*NAMES * 3, "[]"]
        # Octave's treatment of structs, or of complex numbers, among other kinds is unspecified.
        if any(value.startswith("struct") for value in values):
            shapes = [shape for shape in SHAPES if len(shape) == 2 and 0 not in shape]
            values = [
                self.make_struct(self.choose(*shapes, (0, 0)), self.make_small_number, 1)
                for _ in NAMES
            ]
            operands.pop()
        elif any(value.startswith(("char", "'")) for value in values):
            values = [self.make_range() if "complex" in value else value for value in values]
        elif any("complex(zeros" in value for value in values):
            values = [value.replace("complex", "plus") for value in values]
        elif not any("complex" in value for value in values):
            forms.append("cat(3, #, #)")
        statements = []
        for _ in range(3):
            text = self.choose(*forms)
            while "#" in text:
                text = text.replace("#", self.choose(*operands), 1)
            statements.append(self.print_result(text))
        return values, statements

    def generate_indexing(self):
        values = [self.make_value() for _ in NAMES]
        return values, [self.print_result(f"{name}({self.make_subscripts()})") for name in NAMES]

    def generate_assignment(self):
        values = [self.make_value(), self.make_value(), self.make_value(shape=(1, 1))]
        statements = []
        for name, value in zip("ab", values):
            # Octave can hang on other subscripts of a diagonal matrix.
            make_subscripts = (
                self.make_scalar_subscripts
                if value.startswith(("eye", "diag"))
                else self.make_subscripts
            )
            source = self.choose("c", "c", "c", "b", "[]", "[]", "5", "[4, 5]", f"{name}(1)")
            statements.append(f"{name}({make_subscripts()}) = {source}, disp(typeinfo({name}))")
        return values, [
            *statements,
            self.assign_undefined(f"({self.make_subscripts()})", self.choose_name()),
        ]

    def generate_containers(self):
        shapes = ((1, 1), (1, 1), (1, 2), (2, 2), (0, 0))
        values = [
            self.make_value(None, 2, self.choose(*shapes), container_probability=0.85)
            for _ in NAMES
        ]
        source = self.choose("5", "5", "'text'", "[]", "{7}", "struct('p', 8)", "c")
        list_index = self.choose("{1:2}", "(1:2).p", ".p", "(2:3).r", ".p{1:2}")
        return values, [
            f"r = {{{self.make_rvalue()}}}",
            f"r = {self.make_rvalue()}",
            f"{self.make_lvalue()} = {source}",
            self.choose(
                f"[{self.choose_name()}{list_index}] = deal(4)",
                "# = 5; # += 1".replace("#", self.make_lvalue().replace("end+1", "2")),
                self.assign_undefined(self.make_lvalue()[1:], source),
            ),
        ]

    def make_scalar_expression(self, depth=2):
        """Return a real expression in the variables that `generate_loops` defines."""
        if depth == 0 or self.draw_bool(0.25):
            return self.choose(
                *["k", "k", "s", "t", "2", "0.5", "3", "-1"],
                *["v(1)", "v(end)", "v(mod(k, 3) + 1)", "m(2, mod(k, 2) + 1)", "numel(v)"],
            )
        x, y = self.make_scalar_expression(depth - 1), self.make_scalar_expression(depth - 1)
        return self.choose(
            *[f"({x} {self.choose('+', '-', '*', '/', '+', '<', '==')} {y})"] * 6,
            f"{self.choose('abs', 'floor', 'round', 'f', '-', 'sign')}({x})",
            f"{self.choose('max', 'min')}({x} + 0, {y} + 0)",
            self.choose(f"sqrt(abs({x}))", f"({x})^2", f"mod({x} + 0, 7)", "sum(v)"),
        )

    def make_condition(self):
        test = (
            f"{self.make_scalar_expression(1)} {self.choose('<', '>', '==', '!=', '>=')} "
            f"{self.make_scalar_expression(1)}"
        )
        return (
            f"{test} {self.choose('&&', '||')} {self.make_condition()}"
            if self.draw_bool(0.25)
            else test
        )

    def make_statement(self, depth):
        if depth and self.draw_bool(0.35):
            body, other = self.make_statements(depth - 1), self.make_statements(depth - 1)
            return self.choose(
                f"if {self.make_condition()}, {body} else, {other} end,",
                f"if {self.make_condition()}, {self.choose('break', 'continue')}; end,",
                f"switch mod(k, 3), case 0, {body} case {{1, 5}}, {other} end,",
                f"for j{depth} = 1:{self.draw_integer(0, 3)}, {body} t += j{depth}; end,",
                f"try, {body} s = v(k); catch, {other} end,",
            )
        value = self.make_scalar_expression()
        return self.choose(
            *[f"s = {value};", f"t = {value};", f"s += {value};", "t++;"] * 2,
            f"v({self.choose('1', '2', 'end', 'end+1', 'mod(k, 5) + 1')}) = {value};",
            f"m({self.choose('1', '2', 'end')}, {self.choose('1', '2', ':')}) = {value};",
            self.choose(f"v = v * 0.5 + {value};", "w = v; w(1) = k; s = v(1) + w(1);"),
            self.choose("m(1, :) = m(2, :) - v(1:2);", "m = m';", "v(1:2) = v([2, 1]);"),
            self.choose(f"printf('%g\\n', {value});", f"q.total = {value}; t = q.total;"),
        )

    def make_statements(self, depth):
        return " ".join(self.make_statement(depth) for _ in range(self.draw_integer(1, 3)))

    def generate_loops(self):
        count, body = self.draw_integer(0, 25), self.make_statements(2)
        loop = self.choose(
            f"for k = 1:{count}, {body} end",
            f"for k = {count}:-2:1, {body} end",
            f"for k = [3, 1, 2], {body} end",
            f"while k < {count}, k++; {body} end",
            f"do, k++; {body} until k > {count}",
        )
        start = "k = 0; s = 1; t = 0.25; v = [1, 2, 3]; m = [1, 2; 3, 4]; f = @(x) x / 2 + 1;"
        return [self.make_value(), self.make_value(), self.make_value(container_probability=0)], [
            f"{start} {loop}",
            "k, s, t, v, m",
            "for x = a, x, end",
            "if b, disp('true'), else, disp('false'), end",
            "switch c, case 1, disp(1), case 'abc', disp(2), case {2, 'x'}, disp(3), end",
        ]


KINDS = (
    *["display", "display", "text", "operators", "operators", "ranges", "concatenation"],
    *["indexing", "assignment", "assignment", "containers", "loops"],
)


def generate_program(seed: int, kind: str | None = None) -> str:
    """Return the program for `seed`. `kind`, one of `KINDS`, defaults to a function of `seed`."""
    values, statements = getattr(
        ProgramGenerator(seed), f"generate_{kind or KINDS[seed % len(KINDS)]}"
    )()
    lines = [f"{name} = {value};" for name, value in zip(NAMES, values)] + [
        "warning('off', 'backtrace');"
    ]
    for number, statement in enumerate(statements, 1):
        lines += [f"disp('-- {number}');", "try", f"  {statement}", "catch err"]
        lines += ["  disp(['error: ', err.message, ' [', err.identifier, ']']);", "end"]
    return "\n".join(lines) + "\n"
