"""Showing values, and turning numbers into text."""
