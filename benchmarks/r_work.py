"""`clinreg grade` on a class in R, bare and knitted, against rendering its files one by one.

Usage: python -m benchmarks.r_work [EXERCISE ...] [--students N] [--baseline N] [--case CASE] [--cache DIR]
Only `--baseline` files are really rendered, and their mean time is multiplied by the size of the class.
A class is made the first time that it is needed, and kept. Its knitted pages take a few minutes to make.
"""

import os
import subprocess
import tempfile
import time
import zipfile
from pathlib import Path

from benchmarks.against_nbgrader import our_seconds
from benchmarks.classes import class_arguments, sample_class, zip_class
from benchmarks.timing import compile_bytecode, print_header, print_row

CASES = {"cleared": "Bare files", "saved": "Knitted pages"}
_KNIT_ALL = "for (file in Sys.glob('*/*.Rmd')) rmarkdown::render(file, envir = new.env(), quiet = TRUE)"


def made_r_class(cache: Path, exercise: str, students: int, knitted: bool) -> Path:
    """A folder with an ungraded `course`, the bare files as `cleared.zip`, and the pages as `saved.zip`."""
    folder = cache.resolve() / f"{exercise}-{students}-r"
    if not (folder / "cleared.zip").exists():
        files = sample_class(folder, exercise, students, "--language", "r")
        zip_class(sorted(files.glob("*/*.Rmd")), folder / "partial.zip").rename(folder / "cleared.zip")
    if knitted and not (folder / "saved.zip").exists():
        _rscript(_KNIT_ALL, folder / "files")
        zip_class(sorted(folder.glob("files/*/*.html")), folder / "partial.zip").rename(folder / "saved.zip")
    return folder


def rendering_seconds(made: Path, students: int, timed: int) -> float:
    """Each file is rendered by an R of its own, as the Knit button does."""
    with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(made / "cleared.zip") as archive:
        sources = [Path(archive.extract(name, scratch)) for name in archive.namelist()[:timed]]
        began = time.perf_counter()
        for source in sources:
            _rscript(f"rmarkdown::render('{source.name}', quiet = TRUE)", source.parent)
        return (time.perf_counter() - began) / len(sources) * students


def _rscript(code: str, folder: Path) -> None:
    subprocess.run(["Rscript", "-e", code], cwd=folder, check=True, env=os.environ | {"TZ": "UTC"})


if __name__ == "__main__":
    parser = class_arguments(__doc__)
    parser.add_argument("--case", choices=list(CASES), action="append", help="by default, both")
    parser.add_argument("--baseline", type=int, default=5, help="how many files are really rendered")
    chosen = parser.parse_args()
    if chosen.baseline < 1:
        parser.error("--baseline must be at least 1")
    cases = chosen.case or list(CASES)
    compile_bytecode()
    print_header("Exercise", f"Rendering one by one (from {chosen.baseline})", *(CASES[it] for it in cases))
    for name in chosen.exercises:
        made = made_r_class(chosen.cache, name, chosen.students, knitted="saved" in cases)
        rendering = rendering_seconds(made, chosen.students, chosen.baseline)
        ours = [our_seconds(made, name, chosen.students, case) for case in cases]
        print_row(name, f"{rendering:.0f} s", *(f"{took:.1f} s ({rendering / took:.1f}×)" for took in ours))
