"""Strings: building, comparing, searching, converting, and regular expressions."""
