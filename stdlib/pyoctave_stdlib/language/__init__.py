"""Functions that are part of the language: evaluation, errors, workspaces."""
