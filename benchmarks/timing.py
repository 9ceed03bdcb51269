"""Runs commands as a user would, and times them by the clock."""

import compileall
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

from autograder.content import PACKAGE

PROGRAMS = Path(sys.executable).parent
LOG = "benchmark.log"


def compile_bytecode() -> None:
    compileall.compile_dir(PACKAGE, quiet=1)


def start(folder: Path, program: str, *arguments: object) -> subprocess.Popen[bytes]:
    environment = os.environ | {"PATH": f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}"}
    with (folder / LOG).open("ab") as log:
        command = [str(PROGRAMS / program), *map(str, arguments)]
        return subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)


def finish(process: subprocess.Popen[bytes], folder: Path) -> None:
    if process.wait():
        sys.exit(f"{process.args!r} failed:\n{(folder / LOG).read_text(encoding='utf-8')[-2000:]}")


def seconds(folder: Path, program: str, *arguments: object) -> float:
    began = time.perf_counter()
    finish(start(folder, program, *arguments), folder)
    return time.perf_counter() - began


def seconds_and_megabytes(folder: Path, program: str, *arguments: object) -> tuple[float, float]:
    """Memory is the peak, sampled twice a second, of all the command's processes, with shared pages counted once."""
    began, peak = time.perf_counter(), 0
    process = start(folder, program, *arguments)
    while process.poll() is None:
        with suppress(psutil.Error):
            parent = psutil.Process(process.pid)
            family = [parent, *parent.children(recursive=True)]
            peak = max(peak, sum(map(_memory, family)))
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.5)
    finish(process, folder)
    return time.perf_counter() - began, peak / 1e6


def _memory(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        return int(process.memory_full_info().pss)
    return 0


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*cells: str) -> None:
    print_row(*cells)
    print_row(*["---"] * len(cells))
