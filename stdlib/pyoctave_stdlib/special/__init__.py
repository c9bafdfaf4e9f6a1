"""Special functions, and the functions of whole numbers."""
