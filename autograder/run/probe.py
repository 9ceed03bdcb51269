"""A process that confines itself, and then checks that it can do what a notebook needs and no more."""

import importlib.util
import socket
import sys
from collections.abc import Callable
from pathlib import Path

from autograder.run.confine import Confinement

_LIBRARIES = ("numpy", "pandas", "matplotlib", "statsmodels")


def main(folder: str) -> None:
    own, secret = Path(folder, "own"), Path(folder, "secret")
    own.mkdir()
    secret.write_bytes(b"secret")
    specs = filter(None, map(importlib.util.find_spec, _LIBRARIES))
    libraries = [Path(spec.origin) for spec in specs if spec.origin]
    Confinement([Path(folder)]).enter(own)
    for library in libraries:
        if _is_refused(library.read_bytes):
            sys.exit(
                f"notebooks could not read {library.parent}; install clinreg on Linux's own disk, not a shared one"
            )
    if _is_refused((own / "file").touch):
        sys.exit(f"notebooks could not write in {own.parents[1]}; set TMPDIR to a folder on Linux's own disk")
    if not _is_refused(secret.read_bytes) or not _is_refused(lambda: secret.write_bytes(b"")):
        sys.exit("notebooks could open files that are not theirs")
    if not _is_refused(socket.socket):
        sys.exit("notebooks could use the network")


def _is_refused(action: Callable[[], object]) -> bool:
    try:
        action()
    except OSError:
        return True
    return False
