"""An assignment modifies only its target, however the value is shared.

Random programs are compared with a model that copies every value. In the model a row vector is a
`Row`, a cell array a list, a struct a dict and a struct array a `Records`.
"""

from copy import deepcopy

import pytest
from hypothesis import given, note, settings
from hypothesis import strategies as st

from pyoctave.values.types import Array, Cell, Struct, StructArray
from support.session import Session

NAMES = ("a", "b", "c", "d")
SETUP = "a = [1, 2, 3]; b = {[4, 5], 6:7}; c = struct('p', [8, 9]); d = a;"
MAX_REPR_LENGTH = 1500  # a value that is stored inside itself doubles each time
FUNCTIONS = """
function x = same(x), end
function x = modified(x, n), x(1) = n; end
function y = modified_twice(x, n), y = x; x(1) = -1; x(2) = -2; y(2) = n; end
function x = modified_in_loop(x, n), for k = 1:2, x(k) = n; end, end
function x = modified_in_list(varargin), varargin{1}(1) = varargin{2}; x = varargin{1}; end
function x = modified_by_eval(x, n), eval('x(1) = n;'); end
function x = with_item(x, n), x{1} = [n, n]; end
function x = with_field(x, n), x.p = [n, n]; end
"""
# Each returns its operand `#`, possibly without a copy.
ROW_IDENTITIES = (
    "#''",
    "#(:)'",
    "#(1:end)",
    "#(1, :)",
    "[#]",
    "+#",
    "reshape(#, 1, [])",
    "#(:, :)",
)
VALUE_IDENTITIES = ("#", "#", "same(#)", "{#}{1}", "(@(x) x)(#)")


class Row(list):
    pass


class Records(list):
    pass


class InapplicableStatementError(Exception):
    """A statement is not valid for the values in the model, such as in a later iteration."""


def to_model(value):
    if isinstance(value, Array):
        return Row(value.data.ravel("F").tolist())
    if isinstance(value, Struct):
        return {key: to_model(item) for key, item in value.fields.items()}
    assert isinstance(value, Cell | StructArray)
    return (list if isinstance(value, Cell) else Records)(map(to_model, value.items()))


def iterate_lvalues(container, path=(), text=""):
    """Yield each lvalue in `container`: its path, as (type, key) pairs, and its source text."""
    if type(container) is Row:
        return
    for key, item in container.items() if type(container) is dict else enumerate(container):
        form = {dict: ".{}", list: "{{{}}}", Records: "({})"}[type(container)] if path else "{}"
        inner = (
            (*path, (type(container), key)),
            text + form.format(key if type(key) is str else key + 1),
        )
        if type(container) is not Records:
            yield inner
        yield from iterate_lvalues(item, *inner)


def read_path(container, path, value_type=None):
    for expected, key in path:
        keys = container if type(container) is dict else range(len(container))
        if type(container) is not expected or key not in keys:
            raise InapplicableStatementError
        container = container[key]
    if value_type not in (None, type(container)):
        raise InapplicableStatementError
    return container


def write_path(state, path, value):
    read_path(state, path)
    if len(repr(value)) > MAX_REPR_LENGTH:
        raise InapplicableStatementError
    read_path(state, path[:-1])[path[-1][1]] = deepcopy(value)


class StatementGenerator:
    """Each `make_` method returns a statement and the function that applies it to the model."""

    def __init__(self, random):
        self.random = random
        self.numbers = iter(range(100, 10**6))

    def choose_lvalue(self, state, value_type=None):
        candidates = [
            p for p in iterate_lvalues(state) if value_type in (None, type(read_path(state, p[0])))
        ]
        if not candidates:
            raise InapplicableStatementError
        return self.random.choice(candidates)

    def make_copy(self, state):
        (target, left), (source, right) = self.choose_lvalue(state), self.choose_lvalue(state)
        value_type = type(read_path(state, source))
        form = self.random.choice(VALUE_IDENTITIES + ROW_IDENTITIES * (value_type is Row))
        text = f"{left} = {form.replace('#', right)};"
        return text, lambda s: write_path(s, target, read_path(s, source, value_type))

    def make_container(self, state):
        (target, left), (source, right) = self.choose_lvalue(state), self.choose_lvalue(state)
        form, build = self.random.choice(
            (
                ("{#, #}", lambda x: [x, deepcopy(x)]),
                ("struct('p', {#})", lambda x: {"p": x}),
                ("struct('p', {#, #})", lambda x: Records([{"p": x}, {"p": deepcopy(x)}])),
            )
        )
        text = f"{left} = {form.replace('#', right)};"
        return text, lambda s: write_path(s, target, build(read_path(s, source)))

    def make_literal(self, state):
        (target, left), n = self.choose_lvalue(state), next(self.numbers)
        text = self.random.choice((f"[{n}, {n + 1}]", f"{n}:{n + 1}"))
        return f"{left} = {text};", lambda s: write_path(s, target, Row([n, n + 1]))

    def make_assignment(self, state):
        (target, left), n = self.choose_lvalue(state, Row), next(self.numbers)
        text, change = self.random.choice(
            (
                ("#(1) = N;", lambda x: [n, *x[1:]]),
                ("#(1, 2) = N;", lambda x: [x[0], n, *x[2:]]),
                ("#(end) += N;", lambda x: [*x[:-1], x[-1] + n]),
                ("#(end+1) = N;", lambda x: [*x, n]),
                ("#(end+1) = N; #(1) = [];", lambda x: [*x[1:], n]),
                ("#(1, :) = #(end:-1:1);", lambda x: x[::-1]),
                ("#(end:-1:1) = #;", lambda x: x[::-1]),
                ("# += N;", lambda x: [item + n for item in x]),
                ("for e = #, #(end) = e; #(2) = N; end", lambda x: [x[0], n, *x[2:]]),
            )
        )
        text = text.replace("#", left).replace("N", str(n))
        return text, lambda s: write_path(s, target, Row(change(read_path(s, target, Row))))

    def make_append(self, state):
        value_type = self.random.choice((list, Records))
        (target, left), (source, right) = (
            self.choose_lvalue(state, value_type),
            self.choose_lvalue(state),
        )

        def change(s):
            item = read_path(s, source) if value_type is list else {"p": read_path(s, source)}
            write_path(s, target, value_type([*read_path(s, target, value_type), deepcopy(item)]))

        return f"{left}{'{end+1}' if value_type is list else '(end+1).p'} = {right};", change

    def make_call(self, state):
        n = next(self.numbers)
        function, value_type, change = self.random.choice(
            (
                ("modified", Row, lambda x: Row([n, *x[1:]])),
                ("modified_in_list", Row, lambda x: Row([n, *x[1:]])),
                ("modified_by_eval", Row, lambda x: Row([n, *x[1:]])),
                ("modified_twice", Row, lambda x: Row([x[0], n, *x[2:]])),
                ("modified_in_loop", Row, lambda x: Row([n, n, *x[2:]])),
                ("with_item", list, lambda x: [Row([n, n]), *x[1:]]),
                ("with_field", dict, lambda x: {"p": Row([n, n])}),
            )
        )
        (target, left), (source, right) = (
            self.choose_lvalue(state),
            self.choose_lvalue(state, value_type),
        )
        text = f"{left} = {function}({right}, {n});"
        return text, lambda s: write_path(s, target, change(read_path(s, source, value_type)))

    def make_closure(self, state):
        (source, right), name = self.choose_lvalue(state), self.random.choice(NAMES)
        handle = f"f{next(self.numbers)}"
        between, change_between = self.make_assignment(state)

        def change(s):
            captured = deepcopy(read_path(s, source))
            change_between(s)
            s[name] = captured

        return f"{handle} = @() {right}; {between}\n{name} = {handle}();", change

    def make_loop(self, state):
        body, changes = self.make_block(deepcopy(state), 3, nested=True)

        def change(s):
            for step in changes * 3:
                step(s)

        return f"for turn = 1:3\n{body}\nend", change

    def make_block(self, state, length, nested=False):
        makers = [self.make_copy, self.make_assignment] * 3 + [
            self.make_container,
            self.make_literal,
            self.make_append,
            self.make_call,
        ]
        makers += [self.make_call, self.make_closure] + [self.make_loop] * (not nested)
        texts, changes = [], []
        while len(texts) < length:
            try:
                text, change = self.random.choice(makers)(state)
                change(trial := deepcopy(state))
            except InapplicableStatementError:
                continue
            state.update(trial)
            texts.append(text)
            changes.append(change)
        return "\n".join(texts), changes


def create_initial_state():
    state = {"a": Row([1, 2, 3]), "b": [Row([4, 5]), Row([6, 7])], "c": {"p": Row([8, 9])}}
    return state | {"d": Row([1, 2, 3])}, SETUP


SCOPES = {
    "script": "{setup}\n{body}",
    "function": "function [a, b, c, d] = trial()\n{setup}\n{body}\nend\n[a, b, c, d] = trial();",
    "parameters": (
        "function [a, b, c, d] = trial(a, b, c, d)\n{body}\nend\n{setup}\n"
        "kept = {{a, b, c, d}}; [a, b, c, d] = trial(a, b, c, d);"
    ),
    "unshared arguments": (
        "function [a, b, c, d] = trial(a, b, c, d)\n{body}\nend\n"
        "function [a, b, c, d, kept] = caller()\n{setup} d = a + 0;\n"
        "[w, x, y, z] = trial(a, b, c, d); kept = {{a, b, c, d}};\n"
        "a = w; b = x; c = y; d = z;\nend\n"
        "[a, b, c, d, kept] = caller();"
    ),
}


@pytest.mark.parametrize("scope", SCOPES)
@settings(max_examples=60)
@given(random=st.randoms(use_true_random=False), statement_count=st.integers(1, 20))
def test_programs_agree_with_a_model_that_copies_everything(scope, random, statement_count):
    state, setup = create_initial_state()
    body, _ = StatementGenerator(random).make_block(state, statement_count)
    code = SCOPES[scope].format(setup=setup, body=body)
    note(code)
    octave = Session()
    octave(FUNCTIONS)
    octave(code)
    assert {name: to_model(octave[name]) for name in NAMES} == state
    if "kept" in code:
        assert to_model(octave["kept"]) == list(create_initial_state()[0].values())
