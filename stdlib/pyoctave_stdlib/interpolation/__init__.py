"""Interpolation on grids and between scattered points, and plane geometry."""
