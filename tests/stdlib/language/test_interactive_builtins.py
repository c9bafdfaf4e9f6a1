"""Builtins that read standard input or end the session, which a recorded program cannot do."""

import pytest

from pyoctave.runtime.interpreter import Exit


@pytest.mark.parametrize(("code", "expected"), [("quit", 0), ("quit (3)", 3), ("exit (2)", 2)])
def test_quit_ends_the_session_with_its_status(octave, code, expected):
    with pytest.raises(Exit) as ending:
        octave(code)
    assert ending.value.status == expected


def test_kbhit_returns_the_first_character_of_a_line(octave):
    octave.lines += ["yes", ""]
    octave("immediate = kbhit (1); letter = kbhit (); enter = kbhit (); at_end = kbhit ();")
    keys = [octave[name] for name in ("immediate", "letter", "enter", "at_end")]
    assert keys == ["", "y", "\n", ""]
