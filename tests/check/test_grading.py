"""A correct submission passes in any style; an incorrect one fails with a diagnosis."""

import pytest

from support.grading import assert_verdicts

FIT = "x = [1 2 3 5]; y = [2.1 3.9 6.4 9.7]; n = 4; p = polyfit (x, y, 1); m = p(1); b = p(2);\n"
SQUARES = "for k = 1:%s, printf ('%%d %%.3f\\n', k, sqrt (k)); end"
PRIME = "for n = [7 9], if %s, printf ('%%d %s\\n', n); else, printf ('%%d %s\\n', n); end, end"
PROJECTILE = "v = 12; a = 35;\nd = v^2 * %s / 9.81;\nprintf ('%%.2f m\\n', d)"
POINTS = "x = [3 1 2]; y = [9 2 4]; t = linspace (0, 2, 50);\n"
PYRAMID = "n = 4; for k = 1:%s, disp (repmat ('*', 1, k)); end"
NONDETERMINISTIC = "a = rand; b = randi (6); tic; s = sum (1:10); t = toc;"

ASSIGNMENTS = {
    "named results": (
        FIT + 'printf ("slope = %.4f\\nintercept = %.4f\\n", m, b)',
        ("pass", FIT + "m\nb"),
        ("pass", FIT.replace(";", "\n").replace("p(1)\n", "p(1),") + "disp (m); disp (b)"),
        (
            "pass",
            (FIT + 'printf ("Exercício 2\\nDeclive: %.2f, ordenada: %e\\n", m, b)')
            .replace("\n", "\r\n")
            .encode("cp1252"),
        ),
        ("pass", FIT + 'printf ("The intercept is %g\\nThe slope is %g\\n", b, m)'),
        ("pass", FIT + 'printf ("Com %d pontos\\ny = %.3f x + %.3f\\n", n, m, b)'),
        ("pass", FIT + "printf (\"slope %f\\nintercept %f\\nr %f\\n\", m, b, corr (x', y'))"),
        ("pass", "clear all; close all; clc; tic\n" + FIT + "pause; pause (99); p\ntoc\nexit"),
        (
            "pass",
            "t = cputime;"
            + FIT
            + "disp (['m: ' num2str(m) ', b: ' num2str(b)]); printf ('%.1f s', cputime - t)",
        ),
        ("pass", "1; function show (v), printf ('%f\\n', v); end\n" + FIT + "show (m); show (b)"),
        ("pass", "for k = 1:20000, z = k, end, Z = ones (900)\n" + FIT + "format long; p"),
        ("fail swapped", FIT + 'printf ("slope = %.4f\\nintercept = %.4f\\n", b, m)'),
        ("fail", FIT + 'printf ("intercept = %.4f\\nslope = %.4f\\n", m, b)'),
        ("fail swapped", FIT + "disp (b); disp (m)"),
        ("fail line 2: b has its sign flipped", FIT + "b = -b;\ndisp ([m b])"),
        ("fail too few digits", FIT + "printf ('%.1f\\n', m, b)"),
        ("fail", FIT + "disp (m)"),
        ("fail", FIT + "m\nb\nprintf ('%f\\n', m, 2 * b)"),
        ("fail is empty", FIT),
    ),
    "one number": (
        "total = 0; for k = 1:9, total += k; end, disp (total)",
        ("pass", "s = 0, for k = 1:9, s = s + k, end"),
        ("pass", "printf ('Sum of 1 to 9: %.2f\\n', sum (1:9))"),
        ("fail", "s = 0; for k = 1:10, s = s + k, end"),
        ("fail", "disp (1:100)"),
        ("fail", "1:100"),
        ("fail", "for k = 1:100, k, end"),
        ("fail", "for k = 1:100, printf ('maybe %d\\n', k); end"),
        ("fail", "disp ('one of 43 44 45 46')"),
        ("fail off by one", "disp (46)"),
    ),
    "table": (
        "disp ('k root');" + SQUARES % 6,
        ("pass", "k = (1:6)'; [k, sqrt(k)]"),
        ("pass", "for k = 1:6, k, r = sqrt (k), end"),
        ("pass", "disp ('--- Table 1 ---'); printf ('| %d | %.2f |\\n', [1:6; sqrt(1:6)])"),
        ("fail missing its last row", SQUARES % 5),
        ("fail one row too many", SQUARES % 7),
        ("fail transposed", "disp ([1:6; sqrt(1:6)])"),
    ),
    "verdicts": (
        PRIME % ("isprime (n)", "is prime", "is not prime"),
        (
            "pass",
            "disp ('Prime or not?');" + PRIME % ("!isprime (n)", "is NOT a prime", "is a prime"),
        ),
        ("pass", PRIME % ("isprime (n)", "é primo", "não é primo")),
        ("fail word", PRIME % ("!isprime (n)", "is prime", "is not prime")),
        ("fail", "printf ('%d is not prime\\n', 7, 9)"),
        ("fail", "printf ('%d is prime\\n', 7, 9)"),
        ("fail", PRIME % ("n > 7", "is not prime", "is composite")),
    ),
    "text": (
        "disp (upper ('one two'))",
        ("pass", "printf ('Result: %s\\n', toupper ('one two'))"),
        ("fail", "disp (lower ('one two'))"),
        ("fail", "disp (upper ('one two three'))"),
    ),
    "captions": (
        "printf ('The maximum is %d\\nThe minimum is %d\\n', 9, 2)",
        ("pass", "printf ('min %d max %d', 2, 9)"),
        ("fail", "printf ('min %d max %d', 9, 2)"),
    ),
    "drawing": (
        PYRAMID % "n",
        ("pass", "printf ('*\\n**\\n***\\n****\\n')"),
        ("fail", PYRAMID % 3),
    ),
    "angles": (
        PROJECTILE % "sind (2 * a)",
        ("pass", PROJECTILE % "sin (a * pi / 90)"),
        ("fail line 2: an angle is in degrees", PROJECTILE % "sin (2 * a)"),
    ),
    "nondeterministic output": (
        NONDETERMINISTIC + "printf ('%f %d %d %f\\n', a, b, s, t)",
        ("pass", "b = randi (6); rand (3); a = rand; printf ('%f %d %d %f\\n', a, b, 55, 0)"),
        ("fail", NONDETERMINISTIC + "printf ('%f %d %d %f\\n', a, b, s - 1, t)"),
    ),
    "figures": (
        POINTS + "plot (x, y, 'o', t, t .^ 2); disp ('Done')",
        (
            "pass",
            POINTS + "plot (t', t' .^ 2, 'r--'); hold on; scatter (x, y); print -dpng a; close all",
        ),
        (
            "pass",
            POINTS
            + "hold on; for k = 1:3, plot (x(k), y(k), '*'); end, t = 0:.01:2; plot (t, t .^ 2)",
        ),
        ("fail is missing", POINTS + "plot (x, y, 'o'); plot (t, t .^ 2)"),
        ("fail x and y swapped", POINTS + "plot (y, x, 'o', t, t .^ 2)"),
        ("fail", POINTS + "t = 0:.01:2; plot (x, y, 'o', t, t .^ 2.1)"),
        ("fail nothing is drawn", "disp ('Done')"),
    ),
    "saved files": (
        "v = [1 2 3]; save v.mat v; bar (v); print -dpng v.png",
        ("pass", "w = 1:3; save -binary v.mat w; bar (w); saveas (gcf, 'v.png')"),
        (
            "fail line 1: v has wrong values",
            "v = [1 2 4]; save v.mat v; bar (1:3); print -dpng v.png",
        ),
        ("fail v.png was not written", "v = 1:3; save v.mat v; bar (v * 1)"),
        ("fail", "v = 1:3; save v.mat v; bar (v * 2); print -dpng v.png"),
    ),
    "final variables": (
        "g = 9.8; x = [2 4 9]; m = mean (x); d = x - m; top = max (x);\n"
        "total = 0; for k = 1:3, total += x(k); end",
        (
            "pass",
            "v = [2; 4; 9]; soma = sum (v); maior = max (v); desvios = v - soma / 3; clear all",
        ),
        ("fail", "x = [2 4 9]; m = 5; d = x - m; top = 9; total = 14;"),
        ("fail", "x = [2 4 9]; m = 5; d = x - m; top = 15; total = 9;"),
        ("fail m ", "x = [2 4 9]; m = 4; d = x - 5; top = 9; total = 15;"),
        ("fail", "g = 9.8;"),
    ),
}


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_submissions_are_graded_by_their_output(tmp_path, name):
    solution, *cases = ASSIGNMENTS[name]
    assert_verdicts(tmp_path, solution, cases)


def test_named_variables_earn_partial_credit_even_after_a_timeout(tmp_path):
    toml = """
    limits.seconds = 0.5
    checks = [{variable = "A", points = 2, hint = "Rows first."}, {variable = "s", tolerance = 0.1}]
    """
    cases = [
        ("pass", "A = [1 2; 3 4]; s = 10.5;"),
        ("fail line 1: A is transposed", "A = [1 3; 2 4]; s = 10;"),
        ("fail under another name", "A = [1 2; 3 4]; total = 10;"),
        ("timeout line 3", "A = [1 2; 3 4];\nk = 0;\nwhile k >= 0\n  k += 1;\nend"),
        ("timeout line 2", "k = 0;\nwhile true\n  try, k = k + 1, end\nend"),
    ]
    actual = assert_verdicts(tmp_path, "A = [1 2; 3 4]; s = sum (A(:));", cases, toml=toml)
    assert [actual[f"s{n}"]["score"] for n in range(5)] == [3, 1, 2, 2, 0]
    assert "Hint: Rows first." in (tmp_path / "out/feedback/s1.txt").read_text()


def test_calls_and_rules(tmp_path):
    toml = """
    checks = [{call = "factorial (4)"}, {call = "factorial (11)", hidden = true}]
    rules.forbidden = ["prod", "while", "gamma"]
    """
    function = "function f = factorial (n)\n %s\nend"
    loop = "f = 1; for k = 2:n, f *= k; end"
    cases = [
        ("pass", function % "if n < 2, f = 1; else f = n * factorial (n - 1); end"),
        ("pass", "disp (3)\n" + function % ("prod = 1; " + loop)),
        ("fail hidden call", function % "f = 24;"),
        ("error does not define", "x = 1;"),
        ("fail line 2: 'prod' is not allowed", function % "f = prod (1:n);"),
        ("fail 'prod' is not allowed", function % "f = feval (['pr' 'od'], 1:n);"),
        ("fail 'gamma' is not allowed", function % "f = eval (['gam' 'ma (n + 1)']);"),
        ("fail 'gamma' is not allowed", function % "f = cellfun ('gamma', {n + 1});"),
        ("fail 'prod' is not allowed", function % "f = builtin ('prod', 1:n);"),
        ("fail 'while' is not allowed", function % "f = 1; eval ('while n, f *= n--; end');"),
    ]
    assert_verdicts(tmp_path, function % loop, cases, toml=toml)
    feedback = (tmp_path / "out/feedback/s2.txt").read_text()
    assert "11" not in feedback and "39916800" not in feedback


def test_hidden_input_detects_a_hard_coded_answer_and_is_not_disclosed(tmp_path):
    toml = 'input = "3"\nrules.required = ["for"]\ndata = [{input = "1234", hidden = true}]'
    solution = "n = input ('n? '); s = 0; for k = 1:n, s += k; end, disp (s)"
    cases = [
        ("pass", solution.replace("n? ", "Give 1 number: ")),
        ("fail not on hidden data", "for k = 1, disp (6); end"),
        ("fail 'for' must be used", "disp (sum (1:input ('')))"),
        ("error hidden data", solution + "; if n > 3, error ('%d', n); end"),
    ]
    assert_verdicts(tmp_path, solution, cases, toml=toml)
    feedback = [path.read_text() for path in (tmp_path / "out/feedback").iterdir()]
    assert "1234" not in "".join(feedback) + (tmp_path / "out/grades.csv").read_text()
