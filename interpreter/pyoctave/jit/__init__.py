"""Machine code for hot loops and functions."""
