"""The example scripts reproduce the values that the two lectures publish."""

import shutil
from pathlib import Path

import pytest

from support.paths import ROOT_DIRECTORY

SCRIPTS_DIRECTORY = ROOT_DIRECTORY / "scripts"

# Each value is compared to as many digits as were published.
PUBLISHED_VALUES = {
    "height-weight": {
        "b": "-130.243 1.193",
        "r": "0.8334",
        "r2": "0.6945",
        "adjusted_r2": "0.6710",
        "variance ^ 0.5": "6.11",
        "n": "15",
        "df": "13",
        "ss_regression": "1103.49",
        "ss_residual": "485.44",
        "ss_total": "1588.93",
        "variance": "37.34",
        "F": "29.55",
        "significance": "0.0001139",
        "se": "37.556 0.220",
        "t": "-3.468 5.436",
        "p": "0.004162 0.000114",
        "limits": "-211.377 0.719 -49.109 1.668",
    },
    "england-population": {
        "b": "-441.469 0.249",
        "r": "0.995457396",
        "r2": "0.990935426",
        "adjusted_r2": "0.990287957",
        "variance ^ 0.5": "1.223482369",
        "F": "1530.47",
        "significance * 1e15": "1.05752",
        "t": "-36.948 39.121",
    },
    "newspapers": {"b": "-9339 42.9", "r": "0.968"},
    "logistics-cost": {"b": "99.83 0.022", "r": "0.956"},
    "freight-cost": {"b": "18.91 0.078", "r": "0.94"},
    "hydro-index": {"b": "159.6 -0.014", "r": "-0.914"},
}


@pytest.fixture
def run_script(octave, tmp_path):
    shutil.copytree(SCRIPTS_DIRECTORY, tmp_path, dirs_exist_ok=True)
    return lambda name: octave.run_file(tmp_path / f"{name}.m")


def test_the_first_lecture_prints_writes_and_plots_its_line(run_script, octave):
    assert run_script("regress") == "m = 2.827291\nb = 32.0253\nr = 0.933694\n"
    rows = Path("linear_out.txt").read_text().splitlines()
    assert rows[0] == "  188  606.39   42.83"
    errors = ["42.83", "16.23", "-45.80", "-7.56", "-67.69", "94.18", "-32.20"]
    assert [row.split()[2] for row in rows] == errors
    assert octave('printf("%d", numel(get(gca, "children")))') == "2"


@pytest.mark.parametrize("table", PUBLISHED_VALUES)
def test_every_published_value(run_script, octave, table):
    octave(f'data = load("tables/{table}.txt"); fit = fit_line(data(:, 1), data(:, 2));')
    for field, expected in PUBLISHED_VALUES[table].items():
        actual = map(float, octave(f'printf("%.17g ", fit.{field})').split())
        digits = [len(number.partition(".")[2]) for number in expected.split()]
        assert " ".join(f"{x:.{n}f}" for x, n in zip(actual, digits)) == expected, field


def test_the_summary_lays_out_each_table(run_script):
    lines = [" ".join(line.split()) for line in run_script("summary_table").splitlines()]
    assert sum(line.startswith("==") for line in lines) == len(PUBLISHED_VALUES)
    assert "Residual 13 485.44 37.34" in lines
    assert "Intercept -130.243 37.556 -3.468 0.004162 -211.377 -49.109" in lines


def test_confidence_and_prediction_intervals(run_script):
    assert run_script("intervals").splitlines() == [
        "t(0.975, 13) = 2.16",
        "At 170 cm: 72.6 kg, mean +/- 3.4, prediction +/- 13.6",
        "At 185 cm: 90.5 kg, mean +/- 7.5, prediction +/- 15.2",
    ]


def test_residuals(run_script):
    expected = "-1.49 7.12 -5.27 -5.04 0.96 5.77 -8.62 -1.62 8.38 0.99 4.61 -8.97 4.45 -6.75 5.48"
    assert run_script("residual_plot") == f"Residuals: {expected}\n"


def test_the_power_model(run_script):
    assert run_script("power_model").splitlines() == [
        "All rows: y = 0.41 x^1.59, r = 0.954",
        "Without three outliers: y = 0.71 x^1.48, r = 0.942",
    ]


def test_partial_correlation_is_equal_by_formula_and_by_builtin(run_script):
    simple, from_formula, from_builtin = (
        line.split()[-1] for line in run_script("partial_correlation").splitlines()
    )
    assert from_formula == from_builtin != simple
