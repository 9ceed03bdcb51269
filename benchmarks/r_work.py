"""`clinreg grade` on a class in R, bare and knitted, against rendering its files one by one.

Usage: python -m benchmarks.r_work [EXERCISE ...] [--students N] [--cache DIR]
Making a class renders every file, and that time is kept with it.
"""

import os
import shutil
import subprocess
import time
from pathlib import Path

from benchmarks.against_nbgrader import our_seconds
from benchmarks.classes import class_arguments, sample_class, zip_class
from benchmarks.timing import compile_bytecode, print_header, print_row


def made_r_class(cache: Path, exercise: str, students: int) -> Path:
    """A folder with an ungraded `course`, the pages as `saved.zip`, and the bare files as `cleared.zip`."""
    folder = cache.resolve() / f"{exercise}-{students}-r"
    if (folder / "rendering").exists():
        return folder
    files = sample_class(folder, exercise, students, "--language", "r")
    sources = sorted(files.glob("*/*.Rmd"))
    began = time.perf_counter()
    for source in sources:
        render = f"rmarkdown::render('{source.name}', quiet = TRUE)"
        subprocess.run(
            ["Rscript", "-e", render], cwd=source.parent, check=True, env=os.environ | {"TZ": "UTC"}
        )
    took = time.perf_counter() - began
    zip_class(sources, folder / "cleared.zip")
    zip_class([source.with_suffix(".html") for source in sources], folder / "saved.zip")
    shutil.rmtree(files)
    (folder / "rendering").write_text(str(took), encoding="utf-8")
    return folder


if __name__ == "__main__":
    chosen = class_arguments(__doc__).parse_args()
    compile_bytecode()
    print_header("Exercise", "Rendering one by one", "Bare files", "Times as fast", "Knitted pages")
    for name in chosen.exercises:
        made = made_r_class(chosen.cache, name, chosen.students)
        rendering = float((made / "rendering").read_text(encoding="utf-8"))
        bare, knitted = (our_seconds(made, name, chosen.students, case) for case in ("cleared", "saved"))
        print_row(name, f"{rendering:.0f} s", f"{bare:.1f} s", f"{rendering / bare:.1f}", f"{knitted:.1f} s")
