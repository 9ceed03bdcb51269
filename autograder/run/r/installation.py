"""Finds this computer's R, and what a confined process needs in order to use it."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from autograder.run.job import CannotRun

_VARIABLES = ("R_HOME", "R_SHARE_DIR", "R_INCLUDE_DIR", "R_DOC_DIR", "LD_LIBRARY_PATH")
_FONTS = ("/etc/fonts", "/usr/share/fontconfig", "/var/cache/fontconfig")
_QUESTION = (
    f"writeLines(c('', Sys.getenv(c{_VARIABLES!r}), paste(.libPaths(), collapse = ':'), "
    "system.file(package = 'jsonlite')))"
)
# R seldom collects in a fork, so it keeps taking new memory. Huge pages make that cheaper.
_MALLOC = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=4194304"}
_INSTALL = "Install R with the packages rmarkdown and ggplot2, and grade again."


@dataclass(frozen=True)
class Installation:
    environment: dict[str, str]
    folders: list[str]


@cache
def find_r() -> Installation:
    """Raises `CannotRun` if R code cannot be run here."""
    if sys.platform != "linux":
        raise CannotRun(
            "R code can be run only on Linux.", "Grade on Linux, in WSL 2 or in a Linux container."
        )
    if not (rscript := shutil.which("Rscript")):
        raise CannotRun("R is not installed on this computer.", _INSTALL)
    # Not the instructor's .Rprofile: one in the current folder might be a student's.
    command = [rscript, "--no-init-file", "--default-packages=NULL", "-e", _QUESTION]
    done = subprocess.run(command, cwd="/", capture_output=True, stdin=subprocess.DEVNULL, check=False)
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise CannotRun(f"{rscript} does not start ({said}).", _INSTALL)
    *values, libraries, jsonlite = os.fsdecode(done.stdout).split("\n")[-len(_VARIABLES) - 3 : -1]
    environment = dict(zip(_VARIABLES, values, strict=True)) | _MALLOC | {"R_LIBS": libraries, "TZ": "UTC"}
    home = Path(environment["R_HOME"])
    if not library_in(home).is_file():
        raise CannotRun(
            f"The R in {home} was built without its shared library, libR.so.",
            "Install your system's R, or conda-forge's, and grade again.",
        )
    if not jsonlite:
        raise CannotRun("R's package jsonlite, which comes with rmarkdown, is not installed.", _INSTALL)
    folders = [str(home), environment["R_SHARE_DIR"], *libraries.split(":"), *_FONTS]
    if (prefix := home.parents[1]).joinpath("conda-meta").is_dir():  # Its libraries and fonts are its own.
        folders += [str(prefix / part) for part in ("bin", "lib", "fonts", "etc/fonts", "share/fontconfig")]
    return Installation(environment, folders)


def library_in(home: Path) -> Path:
    return home / "lib" / "libR.so"
