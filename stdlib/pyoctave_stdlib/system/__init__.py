"""Clocks, dates, files, directories and other programs."""
