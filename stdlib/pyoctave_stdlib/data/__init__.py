"""Reading and writing whole data files."""
