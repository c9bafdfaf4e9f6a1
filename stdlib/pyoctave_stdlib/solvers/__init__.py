"""Zeros, minima, integrals and differential equations."""
