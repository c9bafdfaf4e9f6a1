"""Drawing figures with matplotlib. Nothing outside this package and `windows` imports it."""
