"""The command line, the REPL, the Python API and the notebook kernel."""
