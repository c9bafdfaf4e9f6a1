"""Directories of the repository that tests read."""

from pathlib import Path

TESTS_DIRECTORY = Path(__file__).resolve().parent.parent
ROOT_DIRECTORY = TESTS_DIRECTORY.parent
DOCS_DIRECTORY = ROOT_DIRECTORY / "docs"
