"""Indexed assignment is in place and appends reallocate geometrically, so loops are linear."""

import pytest

from pyoctave.values import copy_on_write

APPEND_COUNT = 300
LOOPS = {
    "row": ("x = [];", "x(end+1) = k;"),
    "column": ("x = [0; 0];", "x(end+1) = k;"),
    "column by two subscripts": ("x = zeros(0, 1);", "x(end+1, 1) = k;"),
    "columns of a matrix": ("x = [];", "x(:, end+1) = [k; k];"),
    "cell": ("x = {};", "x{end+1} = k;"),
    "cell by parentheses": ("x = {};", "x(end+1) = {k};"),
    "struct array by field": ("x = struct('p', {});", "x(end+1).p = k;"),
    "struct array": ("x = struct('p', {});", "x(k) = struct('p', k);"),
    "char": ("x = '';", "x(end+1) = 'a';"),
    "integers": ("x = int32([]);", "x(k) = k;"),
    "complex": ("x = [];", "x(k) = k * 1i;"),
    "inside a struct": ("x.p = [];", "x.p(end+1) = k;"),
    "inside a cell": ("x = {[]};", "x{1}(end+1) = k;"),
}


@pytest.mark.parametrize("in_function", [False, True])
@pytest.mark.parametrize("loop_name", LOOPS)
def test_appends_rarely_reallocate(octave, monkeypatch, loop_name, in_function):
    buffers, claim = [], copy_on_write._record_ownership

    def record_buffer(value):
        buffers.append(value.buffer.ctypes.data)
        claim(value)

    monkeypatch.setattr(copy_on_write, "_record_ownership", record_buffer)
    start, step = LOOPS[loop_name]
    code = f"{start} for k = 1:{APPEND_COUNT}, {step} end"
    octave(f"function f(), {code}, end, f()" if in_function else code)
    reallocation_count = sum(old != new for old, new in zip(buffers, buffers[1:]))
    assert 0 < reallocation_count < 15
