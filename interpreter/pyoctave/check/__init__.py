"""Marking submissions against a solution, and reading code for mistakes without running it."""
