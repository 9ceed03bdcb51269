"""Runs the teacher's own notebooks and saves them with their outputs, as a student's editor would.

Nothing here is confined, and one shell serves many notebooks, so it is never used for work that was handed in.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from autograder.notebooks.layout import notebook_text
from autograder.run.environment import clean_environment, python_command
from autograder.run.job import Limits, RunnerFault, usable_cores

_LEAST_FOR_A_CORE = 15


def run_and_save(paths: Sequence[Path]) -> None:
    workers = min(usable_cores(), -(-len(paths) // _LEAST_FOR_A_CORE))
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        started = []
        for number in range(workers):
            share = Path(folder, f"{number}.json")
            share.write_text(
                json.dumps([str(path.resolve()) for path in paths[number::workers]]), encoding="ascii"
            )
            process = subprocess.Popen(
                python_command("autograder.run.saving", str(share)),
                cwd=folder,
                env=clean_environment(Path(folder)),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=stack.enter_context(share.with_suffix(".log").open("wb")),
            )
            started.append((stack.enter_context(process), share.with_suffix(".log")))
            stack.callback(process.kill)
        for process, log in started:
            if process.wait():
                last_line = log.read_text(encoding="utf-8", errors="replace").strip().rpartition("\n")[2]
                raise RunnerFault(
                    f"The notebooks could not be run: {last_line}", "Check the exercise's code."
                )


def main(share: str) -> None:
    import gc

    from autograder.run.shell import make_shell
    from autograder.run.warmup import load_libraries

    shell = make_shell()
    load_libraries(shell)
    gc.freeze()
    streams = sys.stdout, sys.stderr
    for path in map(Path, json.loads(Path(share).read_bytes())):
        notebook = json.loads(path.read_bytes())
        shell.capture(Limits(), before_statement=lambda: None)
        for count, cell in enumerate((cell for cell in notebook["cells"] if cell["cell_type"] == "code"), 1):
            shell.execute(cell["source"])
            cell |= {
                "execution_count": count,
                "outputs": [_whole(output, count) for output in shell.outputs.take()],
            }
        sys.stdout, sys.stderr = streams
        path.write_text(notebook_text(notebook), encoding="utf-8")
        shell.reset()


def _whole(output: dict, count: int) -> dict:
    counted = {"execution_count": count} if output["output_type"] == "execute_result" else {}
    return output | counted | ({"metadata": {}} if "data" in output else {})
