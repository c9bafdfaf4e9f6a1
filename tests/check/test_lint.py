import json

import pytest

from pyoctave.check.lint import lint
from pyoctave.syntax.source import Source
from support.grading import run_in_directory


def lint_code(tmp_path, code):
    return lint(Source(code, str(tmp_path / "work.m")))


@pytest.mark.parametrize(
    ("code", "rule", "expected_text"),
    [
        ("x = (1", "syntax", "no closing"),
        ("total = 1; disp (totl + total)", "undefined", "did you mean 'total'"),
        ("for k = 1:3, s = s + k; end", "undefined", "before it is given a value"),
        ("x = 1;", "unused", "'x'"),
        ("sum = 1; disp (sum)", "shadowed", "'sum'"),
        ("if (x = 1) disp (x); end", "assignment-in-condition", "=="),
        ("x = 2; disp (1 < x < 3)", "chained-comparison", "&&"),
        ("f = fopen ('a'); fgetl (f)", "unclosed-file", "fclose (f)"),
        ("function other ()\nend", "function-name", "'work'"),
        ("[a, b] = fscanf (0, '%i%f', 2)", "scanf-size", '"C"'),
        ("2 ** 3", "old-syntax", "^"),
        ("2 <> 3", "old-syntax", "!="),
        ("disp (‘a’ – 1)", "old-syntax", "write"),
        ("clearplot", "old-function", "clf"),
        ("normal_cdf (1, 0, 4)", "old-function", "standard deviation"),
        ("values ([1 1 2])", "old-function", "unique"),
        ("plot (1, 2, '@33')", "old-plot-format", "'bo'"),
        ("round (pi, 2)", "matlab-only", "10^n"),
        ("x(:, end+1) = 1", "matlab-only", "x = [];"),
        ("f ();\nfunction f ()\nend", "matlab-only", "move it up"),
        ("tinv (0.9, 3)", "package", "pkg load statistics"),
        (
            "a = fscanf (0, '%f', 'C'); while !feof (0), a\na = fscanf (0, '%f', 'C'); end",
            "read-ahead",
            "last row",
        ),
    ],
)
def test_each_case_triggers_only_its_rule(tmp_path, code, rule, expected_text):
    actual = lint_code(tmp_path, code)
    assert {finding.rule for finding in actual} == {rule}
    assert expected_text in actual[0].message


@pytest.mark.parametrize(
    "code",
    [
        "for i = 1:3, if i > 1, disp (last); end, last = i; end",
        "f = @(t) t + 1; t = 2; f (t)",
        "load data; disp (anything)",
        "f = fopen ('a'); fclose (f); f = fopen ('b'); fclose ('all');",
        "list = {1}; plot (list{1}, 2, 'r^;run 1;')",
        "m = containers.Map (); values (m)",
        "pkg load statistics\ntinv (0.9, 3)",
        "try, error ('a'); catch problem, disp (problem.message); end",
        "function y = work (x)\ny = half (x);\nend\nfunction y = half (x)\ny = x / 2;\nend",
    ],
)
def test_valid_code_has_no_findings(tmp_path, code):
    assert lint_code(tmp_path, code) == []


def test_the_command_reports_locations_as_text_or_json(tmp_path):
    (tmp_path / "a.m").write_bytes("% ação\r\ndisp (2 ** 3)".encode("cp1252"))
    text = run_in_directory(tmp_path, "lint", "a.m")
    assert text.returncode == 1 and text.stdout.startswith("a.m:2:9: warning: ")
    both = run_in_directory(tmp_path, "lint", "--json", "a.m", "absent.m")
    assert [(f["line"], f["column"]) for f in json.loads(both.stdout)] == [(2, 9)]
    assert both.returncode == 2 and "absent.m" in both.stderr
