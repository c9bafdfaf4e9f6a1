"""Messages that name a file hold its UTF-8 bytes, as every Octave string does."""

import pytest

from pyoctave.values.conversion import decode_octave_string

FILES = {"misnamed.m": "function other (), end", "plain.m": "1;", "broken.m": "x = (1"}


@pytest.mark.parametrize("directory", ["Prática", "Задача"])
@pytest.mark.parametrize(
    "code", ["misnamed; error (lastwarn)", "x = plain", "broken", "source absent.m"]
)
def test_a_message_names_the_directory(octave, tmp_path, directory, code):
    (tmp_path / directory).mkdir()
    for name, text in FILES.items():
        (tmp_path / directory / name).write_text(text)
    assert directory in decode_octave_string(
        octave(f"cd {directory}; try, {code}; catch e, disp (e.message), end")
    )
