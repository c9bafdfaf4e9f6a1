"""Building, measuring, rearranging, reducing, sorting and searching arrays."""
