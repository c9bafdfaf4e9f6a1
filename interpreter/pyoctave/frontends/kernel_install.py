"""`pyoctave kernel install`"""

import json
import sys
from argparse import ArgumentParser
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

lazy from jupyter_client.kernelspec import KernelSpecManager


def main(arguments: list[str]) -> int:
    parser = ArgumentParser("pyoctave kernel", description="Make pyoctave a Jupyter kernel.")
    parser.add_argument("action", choices=["install"])
    destination = parser.add_mutually_exclusive_group()
    destination.add_argument("--user", action="store_true", help="for this user (the default)")
    destination.add_argument("--prefix", metavar="DIR", help="under DIR/share/jupyter")
    destination.add_argument(
        "--sys-prefix",
        dest="prefix",
        action="store_const",
        const=sys.prefix,
        help="in this Python environment",
    )
    prefix = parser.parse_args(arguments).prefix
    if find_spec("ipykernel") is None:
        parser.exit(1, "error: the kernel needs the notebook extra: pip install '.[notebook]'\n")

    # With -P, a file such as `random.py` beside the notebook cannot break the kernel.
    command = [sys.executable, "-P", "-m", "pyoctave.frontends.kernel", "-f", "{connection_file}"]
    specification = {"argv": command, "display_name": "Octave (pyoctave)", "language": "octave"}
    with TemporaryDirectory() as directory:
        Path(directory).chmod(0o755)
        Path(directory, "kernel.json").write_text(json.dumps(specification, indent=2))
        try:
            manager = KernelSpecManager()
            installed = manager.install_kernel_spec(
                directory, "pyoctave", not prefix, prefix=prefix
            )
        except OSError as error:
            parser.exit(1, f"error: could not install the kernel: {error}\n")
    print(f"Installed the pyoctave kernel in {installed}")
    return 0
