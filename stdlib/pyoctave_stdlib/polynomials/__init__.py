"""Polynomials, whole and piecewise: arithmetic, roots, fitting and splines."""
