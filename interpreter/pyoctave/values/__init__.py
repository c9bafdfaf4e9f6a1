"""Octave values and what can be done with them without an interpreter."""
