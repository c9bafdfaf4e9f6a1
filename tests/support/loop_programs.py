"""Random programs that exercise the constructs that the JIT compiles, and its guards."""

from random import Random

SCALARS = ["a", "b", "c", "d"]
VECTORS = ["u", "v", "w"]
MATRICES = ["A", "B"]
NUMBERS = ["0", "1", "2", "3", "-1", "0.5", "2.5", "-0.25", "7", "1e3", "pi", "0.1"]
EDGE_CASE_NUMBERS = ["NaN", "Inf", "-0", "true", "false", "'x'", "1e308", "[]"]
UNARY_FUNCTIONS = (
    "sin cos exp sqrt abs floor ceil round fix log atan tanh sign double isnan".split()
)
REDUCTIONS = "sum prod max min mean norm numel length any all sumsq isempty median".split()

PRELUDE = """1;
function r = twice(x)
  r = x + x;
end
function [low, high] = ordered(x, y)
  low = x; high = y;
  if nargin < 2, high = 0; end
  if any(low > high), t = low; low = high; high = t; end
end
function x = bumped(x, k)
  x(k) = x(1) + 1;
end
function r = depth(k)
  if k <= 0 || k > 6, r = 1; return; end
  r = depth(k - 1) + k;
end
function y = table_of(f, n)
  for k = 1:n
    y(k) = f(k);
  end
end
function p = point(x, y)
  p.x = x; p.y = y;
end
function r = checked(x)
  if x < -0.5, error('own:id', 'too small'); end
  r = x;
end
function r = counted(x)
  persistent calls = 0;
  calls++; r = sqrt(x) + calls;
end
function r = tally(x)
  global G
  G = G + 1; r = x + G;
end
"""
INITIALIZATION = """global G
G = 0; rand('state', 1); randn('state', 1);
a = 1; b = 2.5; c = -3; d = 0; u = [1 2 3]; v = [0.5 -1 4]; w = [3; 1; 2];
A = [2 1 0; 1 3 1; 0 1 4]; B = [1 2 3; 4 5 6; 7 8 10] / 3; m = [true false true];
t = 'hello'; s.x = 1; s.y = [1 2 3]; q = point(1, 2); long = sin(1:300); keep = {};
S = struct('x', {1, 2, 3}, 'v', {[1 2 3], [4 5 6], [7 8 9]}, 'n', {'ab', 'c', []}); S0 = S;
E = eye(3); span = 1:4; z = 0.5 - 2i; V = reshape(1:27, 3, 3, 3); V0 = V;
I = uint8([200 3 90; 0 255 7; 1 2 3]); I0 = I; n = int16(-7); Z = [1i 2 3-1i];
C = {2, -1, 0.5}; W = {'ab', 'c', 'def'};
f = @(x) x .* b + 1; g = @(x, y) f(x) - y; h = @cos;
"""
PRINT_ERROR = "printf('%s at %d:%d\\n', err.message, err.stack(1).line, err.stack(1).column);"
STATE = """{a, b, c, d, u, v, w, A, B, m, t, s, q, long, grown, pile, keep, rand, randn, ...
    S, S0, z, V, V0, G, I, I0, n, Z}"""


class LoopGenerator:
    def __init__(self, random):
        self.random = random
        self.counters = []

    def choose(self, *choices):
        choice = self.random.choice(choices)
        return choice() if callable(choice) else choice

    def make_subscript(self):
        if self.random.random() < 0.03:
            return self.choose("0", "4", "1.5", "5", "a", "true")
        return self.choose("1", "2", "3", "end", *self.counters, *self.counters)

    def make_subscript_vector(self):
        return self.choose(
            ":", "1:3", "2:3", "[3 1 2]", "m", "end:-1:1", "1:2", self.make_subscript, "v > 0"
        )

    def make_scalar(self, depth=3):
        if depth <= 0:
            if self.random.random() < 0.03:
                return self.choose(*EDGE_CASE_NUMBERS)
            return self.choose(*NUMBERS, *SCALARS, *SCALARS, *self.counters, "s.x", "q.y", "G")
        x, y = self.make_scalar(depth - 1), self.make_scalar(self.random.randrange(depth))
        vector = self.choose(*VECTORS, "long", "s.y", "t", "m")
        return self.choose(
            lambda: f"({x} {self.choose('+', '-', '*', '/', '+', '-', '^', '.*')} {y})",
            lambda: f"({x} {self.choose('+', '-', '*')} {y})",
            lambda: f"({x} {self.choose('<', '>=', '==', '!=', '&&', '||', '&', '|')} {y})",
            lambda: (
                f"{self.choose(*UNARY_FUNCTIONS, 'twice', 'depth', 'f', 'h', 'checked', '-', '!')}("
                f"{x})"
            ),
            lambda: (
                f"{self.choose('mod', 'rem', 'max', 'min', 'atan2', 'g', 'xor', 'hypot')}({x}, {y})"
            ),
            lambda: f"{vector}({self.make_subscript()})",
            lambda: f"{self.choose('gamma', 'sind', 'isprime', 'class', 'single', 'num2str')}({x})",
            lambda: f"V({self.make_subscript()}, {self.make_subscript()}, {self.make_subscript()})",
            lambda: self.choose("abs(z)", f"imag(z * {x})", f"counted({x})", f"feval(f, {x})"),
            lambda: self.choose("norm(v, inf)", f"inv({x})", "isalpha(t(1))", "upper(t(end))"),
            lambda: self.choose("S(#).x", "S(#).v(2)", "C{#}", "numel(W{#})", "sum([S.x])").replace(
                "#", self.make_subscript()
            ),
            lambda: f"{self.choose(*MATRICES)}({self.make_subscript()}, {self.make_subscript()})",
            lambda: f"{self.choose(*REDUCTIONS)}({self.make_vector(depth - 1)})",
            lambda: self.choose(
                "rand",
                "randi(6)",
                "randi([2, 9])",
                "randi(a)",
                "randi([-3 3])",
                "randn",
                "(u * w)",
                "(w' * w)",
                "dot(u, v)",
                "size(A, 2)",
                "tally(1)",
            ),
            x,
        )

    def make_vector(self, depth=2):
        if depth <= 0:
            return self.choose("u", "v", "w'", "s.y", "(1:3)", "m", "A(2, :)", "[a b c]")
        x, y, k = self.make_vector(depth - 1), self.make_vector(depth - 1), self.make_scalar(1)
        return self.choose(
            lambda: f"({x} {self.choose('+', '-', '.*', './', '>', '==', '&', '.^')} {y})",
            lambda: f"({x} {self.choose('+', '*', '/', '.^', '<', '-')} {k})",
            lambda: f"({k} {self.choose('*', '-', './', '.^')} {x})",
            lambda: f"({x} .^ {self.choose('2', '3', '-1', '0.5', '4', '0', '1')})",
            lambda: (
                f"{self.choose(*UNARY_FUNCTIONS, 'twice', 'f', 'fliplr', 'cumsum', 'sort', '-')}("
                f"{x})"
            ),
            lambda: f"{self.choose(*VECTORS, 't', 'A', 'long')}({self.make_subscript_vector()})",
            lambda: (
                f"{self.choose(*MATRICES)}({self.make_subscript()}, {self.make_subscript_vector()})"
            ),
            lambda: f"({x} * {self.make_matrix(1)})",
            lambda: f"{self.choose('flip', 'unique', 'diag', 'polyder', 'diff', 'full')}({x})",
            lambda: f"({self.make_matrix(1)} {self.choose('*', '*', chr(92))} w)'",
            lambda: f"[{k}, {self.make_scalar(1)}, {self.make_scalar(0)}]",
            lambda: f"{self.choose('sum', 'max', 'mean', 'any')}({self.make_matrix(1)})",
            lambda: f"{self.choose('cross', 'max', 'mod', 'g')}({x}, {y})",
            lambda: self.choose(f"bumped({x}, 2)", "table_of(f, 3)", "rand(1, 3)", "zeros(1, 3)"),
            lambda: self.choose(f"find({x})", f"(0:0.1:{k})", "(B' * w)'", "sum(A, 2)'", "size(u)"),
        )

    def make_matrix(self, depth=2):
        if depth <= 0:
            return self.choose("A", "B", "B'", "eye(3)", "ones(3)", "(w * u)")
        x, y = self.make_matrix(depth - 1), self.make_matrix(depth - 1)
        return self.choose(
            lambda: f"({x} {self.choose('+', '-', '*', '.*', '*')} {y})",
            lambda: f"({self.make_scalar(1)} * {x})",
            lambda: f"({x} + {self.make_vector(1)})",
            lambda: f"[{self.make_vector(1)}; {self.make_vector(0)}; {self.make_vector(0)}]",
            lambda: f"A({self.make_subscript_vector()}, {self.make_subscript_vector()})",
            x,
        )

    def make_assignment(self):
        scalar, vector = self.choose(*SCALARS), self.choose(*VECTORS[:2], "s.y")
        matrix, sign = self.choose(*MATRICES), self.choose(*"+-*/")
        return self.choose(
            lambda: f"{scalar} = {self.make_scalar()};",
            lambda: f"{scalar} {self.choose('+=', '-=', '*=')} {self.make_scalar(2)};",
            lambda: self.choose(
                f"{scalar}++;", f"s.x = {self.make_scalar(2)};", "q = point(a, b);"
            ),
            lambda: f"{vector} = {self.make_vector()};",
            lambda: (
                f"S({self.make_subscript()}).{self.choose('x =', 'x +=', 'v(2) =')} "
                f"{self.make_scalar(1)};"
            ),
            lambda: f"S({self.make_subscript()}).v = S(1).v + {self.make_vector(1)};",
            lambda: self.choose("e = S(1); S(1) = S(2); S(2) = e;", "t = [t W{2}];", "S(3).n = t;"),
            lambda: (
                f"{self.choose(vector, 'long', 'm', 't')}({self.make_subscript()}) = "
                f"{self.make_scalar(2)};"
            ),
            lambda: (
                f"{vector}({self.make_subscript_vector()}) {self.choose('=', '+=')} "
                f"{self.make_vector(1)};"
            ),
            lambda: (
                f"{matrix}({self.make_subscript()}, {self.make_subscript()}) = "
                f"{self.make_scalar(2)};"
            ),
            lambda: f"{matrix}({self.make_subscript()}, :) = {self.make_vector()};",
            lambda: (
                f"{matrix}({self.make_subscript_vector()}, {self.make_subscript()}) = "
                f"{self.choose('w', 'a', 'u')};"
            ),
            lambda: f"{matrix} = {self.make_matrix()};",
            "u(randi(3)) += rand;",
            lambda: (
                f"I({self.make_subscript()}, 2) = I({self.make_subscript()}) {sign} "
                f"{self.make_scalar(1)};"
            ),
            lambda: f"n = {self.choose('n', 'abs(n)', 'int16(a)')} {sign} {self.make_scalar(1)};",
            lambda: self.choose(
                "u(2) = n;", "a = double(I(n + 8));", "b = I(1) > n;", "d = size(I, 2);"
            ),
            lambda: (
                f"Z({self.make_subscript()}) {self.choose('=', '+=')} {self.choose('exp(z)', 'a')};"
            ),
            lambda: (
                f"z = {self.choose('z', 'z ^ 2', '-z', 'conj(z) ^ 3', 'a')} {sign} "
                + f"{self.choose('z', '2i', '(b + c * 1i)', self.make_scalar(1))};"
            ),
            lambda: (
                f"V({self.make_subscript()}, {self.choose(':', self.make_subscript)}, "
                f"{self.make_subscript()}) = a;"
            ),
            lambda: self.choose("B = V(:, :, 2);", "V(:, :, 1) = A;", "w = A \\ w;", "A = B \\ A;"),
            lambda: (
                f"{self.choose('long', 'grown', 't')}({self.choose(self.make_subscript, '1:2')}) = "
                "[];"
            ),
            lambda: f"[c, u({self.make_subscript()})] = max({self.make_vector(1)});",
            lambda: f"[{scalar}, s.x] = ordered({self.make_scalar(1)}, {self.make_scalar(1)});",
            lambda: (
                f"[{scalar}, where] = {self.choose('max', 'min', 'size')}({self.make_vector(1)});"
            ),
            lambda: self.choose(
                "[u, v] = deal(v, u);", "u = v;", "copy = long;", "r = s;", "B = A;"
            ),
            lambda: self.choose("grown(end + 1) = a;", "long(end + 1) = b;", "long = [long, c];"),
            lambda: self.choose("t = [t, 'ab'];", "t = [t t(1)];", "t(2) = char(65 + numel(u));"),
            lambda: self.choose(
                "pile = [pile; u];", "pile(end + 1, :) = v;", "long = long(1:end - 1);"
            ),
            lambda: (
                f"n = {self.choose('mod', 'idivide')}(n - 7, {self.choose('3', 'n', 'a', 'i')});"
            ),
            lambda: self.choose("E = eye(3);", "E = 2 * eye(3);", "E = A;", "B = E * A;", "E"),
            lambda: (
                f"E({self.make_subscript()}, {self.make_subscript()}) {self.choose('=', '+=')} a;"
            ),
            lambda: self.choose("E([1 2], :) = E([2 1], :);", "E(i) = b;", "A(1, :) = E(1, :);"),
            lambda: (
                f"fresh = E({self.choose(':', '1:2', '[2 1 3]', '2')}, {self.choose(':', '1:2')})"
            ),
            lambda: (
                f"span = linspace({self.make_scalar(1)}, {self.choose('-a', 'b', '0')}, i + 2);"
            ),
            lambda: self.choose("B = A(:, 2:i) * A(2:i, :);", "c = u(2:i) * w(2:i);", "B = A * E;"),
            lambda: f"fresh = {self.choose('u(2:i)', 'A(2:i, 2:i)', 'w(2:i)')}; fresh(fresh > a)",
            lambda: (
                f"fresh = {self.choose('find', 'u', 'w', 'A')}(A(2:i, {self.choose('1', '2:i')}) > "
                "a)"
            ),
            lambda: f"span = {self.choose('1:3', '2:i', '0:0.3:i', 'i:-1:1', 'a:a + 2.5', 'u')};",
            lambda: self.choose("span(2) = b;", "span = [span, 1];", "a = sum(span);", "span"),
            lambda: self.choose("u = 1:3;", "fresh = span;", "d = numel(find(A > a, 2));"),
            lambda: self.choose("u = randi(6, 1, 3);", "A = randi([-4 3], 3);", "w = rand(3, 1);"),
            lambda: self.choose("keep{end + 1} = long;", "keep{end + 1} = s;", "keep{1} = u;"),
            lambda: self.choose(
                f"printf('%.17g\\n', {self.make_scalar(1)});", scalar, "eval('a = a + 1;');"
            ),
            lambda: self.choose(
                "f = @(x) x + a;", f"{scalar} = {self.make_vector(1)};", "clear d; d = 1;"
            ),
            lambda: f"fresh = {self.choose(self.make_scalar, self.make_vector, self.make_matrix)};",
        )

    def make_block(self, depth):
        return "\n".join(self.make_statement(depth) for _ in range(self.random.randint(1, 3)))

    def make_loop(self, depth):
        counter = "ijkl"[len(self.counters)]
        outer = self.choose("1", *self.counters)
        values = self.choose(
            "1:3", "1:3", "3:-1:1", f"{outer} + 1:3", "[2 1 3]", "1:0.5:2", "1:numel(u)"
        )
        self.counters.append(counter)
        body = self.make_block(depth - 1)
        self.counters.pop()
        return self.choose(
            *[f"for {counter} = {values}\n{body}\nend"] * 3,
            f"{counter} = 0;\nwhile {counter} < 3\n{counter}++;\n{body}\nend",
            f"{counter} = 0;\ndo\n{counter} += 1;\n{body}\nuntil {counter} >= 3",
        )

    def make_statement(self, depth):
        if depth <= 0 or self.random.random() < 0.7:
            return self.make_assignment()
        test = self.choose(self.make_scalar(2), self.make_scalar(2), self.make_vector(1))
        return self.choose(
            lambda: self.make_loop(depth),
            lambda: (
                f"if {test}\n{self.make_block(depth - 1)}\nelse\n{self.make_block(depth - 1)}\nend"
            ),
            lambda: f"if {test}, {self.choose('break', 'continue')}; end",
            lambda: (
                f"switch {test}\ncase {{1, 'x'}}\n{self.make_block(0)}\notherwise\n"
                f"{self.make_block(0)}\nend"
            ),
            lambda: f"try\n{self.make_block(depth - 1)}\ncatch err\ndisp(err.message);\nend",
        )


def generate_loop(random, result_name, in_function):
    """Return code that initializes the variables, runs a loop and stores them in `result_name`."""
    loop = LoopGenerator(random).make_loop(3)
    code = f"{INITIALIZATION}grown = []; pile = [];\ntry\n{loop}\n"
    code += f"catch err\n{PRINT_ERROR}\nend\n"
    code += f"try\nstate = {STATE};\ncatch\nstate = 0;\nend\n"
    if in_function:
        # These statements would give the function a dynamic workspace.
        for statement in ("global G\n", "eval('a = a + 1;');", "clear d;"):
            code = code.replace(statement, "")
        code = f"function state = in_function()\n{code}end\nstate = in_function();\n"
    return f"{code}{result_name} = state;\n"


def generate_program(seed):
    """Return a script with three independent loops, of which the last is in a function."""
    random = Random(seed)
    loops = [generate_loop(random, f"state{index}", index == 2) for index in range(3)]
    return PRELUDE + "".join(loops)
