"""Write the name-to-module index and docs/functions.md from the declarations: `make index`."""

import os
import pkgutil
import re
from importlib import import_module
from pathlib import Path

import pyoctave_stdlib
from pyoctave.runtime.builtin import Declaration, declarations, method_declarations

INDEX = Path(pyoctave_stdlib.__file__).with_name("index.py")
PAGE = Path(__file__).resolve().parent.parent / "docs" / "functions.md"
PREFIX = "pyoctave_stdlib."

_TITLES = {"io": "Input and output"}
_PREFACE = """# Functions

`help NAME` gives a function's call forms and an example.
[differences.md](differences.md) says what is missing.
`make index` writes this page from the library's docstrings.
"""


def load_declarations() -> dict[str, Declaration]:
    """Import the whole library, and return its declarations in the order of their names."""
    for module in pkgutil.walk_packages(pyoctave_stdlib.__path__, PREFIX):
        import_module(module.name)
    return dict(sorted((method_declarations | declarations).items()))


def build_tables() -> dict[str, dict[str, str]]:
    found = load_declarations().items()
    return {
        "MODULES": {name: item.module.removeprefix(PREFIX) for name, item in found},
        "PACKAGES": {name: item.package for name, item in found if item.package},
    }


def index_text() -> str:
    text = '"""The module and the package of each builtin. `make index` writes this file."""\n'
    for table_name, table in build_tables().items():
        rows = "".join(f'    "{name}": "{entry}",\n' for name, entry in table.items())
        text += f"\n{table_name}: dict[str, str] = {{\n{rows}}}\n"
    return text


def summary(doc: str) -> str:
    """The first sentence after the call forms, as Markdown that shows the same text."""
    paragraph = " ".join("".join(doc.strip().split("\n\n")[1:2]).split())
    sentence = re.split(r"(?<=[^.]\.) (?=[A-Z`\"])", paragraph)[0]
    return re.sub(r"`[^`]*`|([*_<|\\])", lambda mark: "\\" * bool(mark[1]) + mark[0], sentence)


def page_text() -> str:
    """A section for each library directory. Names with the same summary share a line."""
    topics: dict[str, dict[str, list[str]]] = {}
    for name, item in sorted(load_declarations().items(), key=lambda pair: pair[0].lower()):
        topic = re.match(r"(packages\.)?\w+", item.module.removeprefix(PREFIX))[0]
        package = {"": "", "matlab": " *MATLAB*"}.get(item.package, f" *{item.package} package*")
        lines = topics.setdefault(topic, {})
        lines.setdefault(summary(item.doc) + package, []).append(f"`{name}`")
    titles = {topic: re.sub(r"[._]", " ", topic).capitalize() for topic in sorted(topics)} | _TITLES
    links = (f"[{title}](#{title.lower().replace(' ', '-')})" for title in titles.values())
    text = f"{_PREFACE}\n{', '.join(links)}\n"
    for topic, title in titles.items():
        text += f"\n## {title}\n\n{import_module(PREFIX + topic).__doc__}\n\n"
        text += "".join(f"- {', '.join(names)}: {line}\n" for line, names in topics[topic].items())
    return text


def write(file: Path, text: str) -> None:
    """A running interpreter never sees half a file."""
    scratch = file.with_suffix(f".{os.getpid()}")
    scratch.write_text(text, encoding="utf-8")
    scratch.replace(file)


if __name__ == "__main__":
    write(INDEX, index_text())
    write(PAGE, page_text())
