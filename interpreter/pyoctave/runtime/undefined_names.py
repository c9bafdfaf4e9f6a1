"""Diagnostics for a name that is neither a variable nor a function."""

import os
import re
from collections.abc import Sequence
from difflib import get_close_matches
from functools import cache

MATLAB = "MATLAB"


@cache
def read_listing(file_name: str) -> dict[str, str]:
    """Return a map from each name in the data file `file_name` to its [heading]."""
    names: dict[str, str] = {}
    heading = ""
    with open(os.path.join(os.path.dirname(__file__), file_name), encoding="ascii") as file:
        for line in file:
            if line[0] == "[":
                heading = line.strip("[]\n")
            elif line[0] != "#":
                names |= dict.fromkeys(line.split(), heading)
    return names


def find_providing_package(name: str, code: str = "") -> str:
    """Return the package that has the function `name`, or `MATLAB`, or an empty string.

    Many names are common words, such as `step`. One that `code` assigns to is a variable.
    """
    package = read_listing("package_names.txt").get(name, "")
    return "" if package and re.search(rf"(?<![\w.]){name}\s*[-+*/]?=(?!=)", code) else package


def is_known_elsewhere(name: str, code: str = "", is_bare: bool = False) -> bool:
    """Return True if Octave, or a package that courses use, has the function `name`.

    A bare `sigma` or `options` is an unset variable, although a package has such a function.
    """
    if name in read_listing("octave_names.txt"):
        return True
    return not is_bare and find_providing_package(name, code) not in ("", MATLAB)


def is_file_in_octave(name: str) -> bool:
    """Return True if Octave implements `name` in an `.m` file, which affects its errors."""
    return name not in read_listing("octave_builtins.txt")


def suggest_name(
    name: str, variables: Sequence[str], functions: Sequence[str], code: str = ""
) -> str:
    """Return the note for the undefined `name`, or an empty string."""
    if find_providing_package(name, code) == MATLAB:
        return f"MATLAB has a function '{name}', but Octave does not, and nor does pyoctave"
    by_lower_case = {other.lower(): other for other in (*functions, *variables)}
    if name.lower() in by_lower_case and by_lower_case[name.lower()] != name:
        return f"did you mean '{by_lower_case[name.lower()]}'? Upper and lower case differ"
    matches = get_close_matches(name, variables, 1, 0.7) or get_close_matches(
        name, functions, 1, 0.75
    )
    return f"did you mean '{matches[0]}'?" if matches and matches[0] != name else ""
