"""Locks a process in with two mechanisms of the Linux kernel that need no privileges.

Landlock decides which files it may open, and seccomp which system calls it may make. Both are inherited by
whatever the process starts, and neither can be undone.
"""

import ctypes
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from autograder.run.environment import clean_environment, library_folders, python_command, readable_paths
from autograder.run.syscalls import compile_filter

PR_SET_PDEATHSIG, PR_SET_SECCOMP, PR_SET_CHILD_SUBREAPER = 1, 22, 36
SECCOMP_MODE_FILTER = 2
BPF_INSTRUCTION_SIZE = 8


def why_unavailable() -> str:
    """Why notebooks cannot be confined on this system; "" when they can."""
    if sys.platform != "linux":
        return "confinement needs Linux"
    import py_landlock

    try:
        py_landlock.get_abi_version()
    except (py_landlock.LandlockError, OSError):
        return "the kernel does not offer Landlock (Linux 5.13 or later, with Landlock enabled)"
    try:
        import pyseccomp  # noqa: F401
    except (RuntimeError, OSError):
        return "the libseccomp library is not installed (the libseccomp2 package on Debian and Ubuntu)"
    return _probe()


@cache
def _probe() -> str:
    """Confines one process and sees what it can do. On some shared disks the kernel accepts rules in vain."""
    with tempfile.TemporaryDirectory() as folder:
        command = python_command("autograder.run.probe", folder)
        done = subprocess.run(command, env=clean_environment(Path(folder)), capture_output=True, check=False)
    said = (done.stdout + done.stderr).decode(errors="replace").strip().rpartition("\n")[2]
    return f"a trial of it failed ({said or 'the process was killed'})" if done.returncode else ""


def prctl(option: int, *arguments: int) -> None:
    padded = (*arguments, 0, 0, 0, 0)[:4]
    if ctypes.CDLL(None, use_errno=True).prctl(option, *map(ctypes.c_ulong, padded)) != 0:
        raise OSError(ctypes.get_errno(), f"prctl({option}) failed")


class _Program(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


class Confinement:
    """Worked out once, then entered by each child."""

    def __init__(self, hidden: list[Path], readable: Iterable[Path] = ()) -> None:
        import py_landlock
        from py_landlock import AccessFs, abi

        version = py_landlock.get_abi_version()
        everything = abi.get_supported_fs(version)
        self._handled = py_landlock.RulesetAttr()
        self._handled.handled_access_fs = everything
        self._handled.scoped = abi.get_supported_scope(version)

        read = AccessFs.READ_FILE | AccessFs.EXECUTE
        self._rules = [
            (str(path), int(read | AccessFs.READ_DIR if path.is_dir() else read))
            for path in readable_paths(hidden, readable)
        ]
        # Importing lists these folders, also when only some of their entries may be read.
        self._rules += [(folder, AccessFs.READ_DIR) for folder in library_folders() if os.path.isdir(folder)]
        self._rules.append((os.devnull, AccessFs.READ_FILE | AccessFs.WRITE_FILE))
        self._own_access = int(everything & ~(AccessFs.MAKE_CHAR | AccessFs.MAKE_BLOCK | AccessFs.MAKE_SOCK))

        program = compile_filter(signals_are_scoped=version >= abi.MIN_SCOPE_ABI)
        self._program = _Program(len(program) // BPF_INSTRUCTION_SIZE, program)

    def enter(self, own_folder: Path) -> None:
        """Confine this process for good. It can write only in `own_folder`."""
        import py_landlock
        from py_landlock.prctl import set_no_new_privs

        set_no_new_privs()
        ruleset = py_landlock.create_ruleset(self._handled)
        for path, access in (*self._rules, (str(own_folder), self._own_access)):
            try:
                descriptor = os.open(path, os.O_PATH)
            except FileNotFoundError:  # Removed since the rules were listed.
                continue
            py_landlock.add_rule(ruleset, py_landlock.PathBeneathAttr(access, descriptor))
            os.close(descriptor)
        py_landlock.restrict_self(ruleset, None)
        os.close(ruleset)
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, ctypes.addressof(self._program))
