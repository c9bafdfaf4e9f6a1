"""Extracts the examples from the pages under `docs/`."""

import re

from support.paths import DOCS_DIRECTORY


def find_code_blocks(page, language):
    """Return the text of each fenced block of `language` in the file `page`."""
    text = (DOCS_DIRECTORY / page).read_text()
    blocks = re.findall(rf"^```{language}\n(.*?)^```", text, re.S | re.M)
    assert blocks, f"{page} has no {language} block"
    return blocks


def parse_transcript(transcript, prompt):
    """Yield the command after each `prompt` in `transcript`, with its expected output."""
    for entry in re.split(rf"(?m)^{re.escape(prompt)}", transcript)[1:]:
        command, output = re.fullmatch(r"(.*\n(?:\.\. .*\n)*)((?s:.*))", entry).groups()
        yield re.sub(r"(?m)^\.\. ", "", command), output
