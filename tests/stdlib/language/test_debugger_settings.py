import os

import pytest


@pytest.mark.parametrize("name", ["debug_on_error", "debug_on_warning", "debug_on_interrupt"])
@pytest.mark.parametrize("is_terminal", [False, True])
def test_enabling_the_debugger_warns_only_at_a_terminal(octave, monkeypatch, name, is_terminal):
    monkeypatch.setattr(os, "isatty", lambda descriptor: is_terminal)
    assert octave(f"{name} (false); disp (isempty (lastwarn ()))") == "1\n"
    assert octave(f"{name} (true); disp ({name} ())") == "1\n"
    assert ("has no debugger" in octave("disp (lastwarn ())")) == is_terminal
