"""Formatted input and output, and open files."""
