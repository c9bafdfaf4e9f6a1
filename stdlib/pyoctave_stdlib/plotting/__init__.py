"""The commands that build figures."""
