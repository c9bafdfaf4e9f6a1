"""Matrices: systems, norms, factorisations, eigenvalues and matrix functions."""
