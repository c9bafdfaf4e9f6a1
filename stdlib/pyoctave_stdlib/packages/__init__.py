"""One directory for each of Octave's packages. A builtin declared in it belongs to that package."""
