"""What a student's own R does with a file: knitting it, making a script of it, or running it in Jupyter."""

import json
import os
import re
import subprocess
from contextlib import contextmanager
from unittest import mock

import nbformat
from nbclient import NotebookClient

from autograder.r.parts import markdown_parts

SERVE = """
input <- file("stdin", "r")
while (length(line <- readLines(input, 1))) {
  said <- tryCatch({ eval(str2lang(line)); "" }, error = conditionMessage)
  cat("\\nDONE", gsub("\\n", " ", said), "\\n")
  flush(stdout())
}"""


class Knitter:
    """One R does them all, since starting it takes longer than a file."""

    def __init__(self, rscript="Rscript"):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
        self.process = subprocess.Popen([rscript, "-e", SERVE], env=os.environ | {"TZ": "UTC"}, **pipes)

    def knit(self, path):
        self._do(f"rmarkdown::render({json.dumps(str(path))}, envir = new.env(), quiet = TRUE)")
        return path.with_suffix(".html").read_text(encoding="utf-8")

    def purl(self, path):
        paths = ", ".join(json.dumps(str(each)) for each in (path, path.with_suffix(".R")))
        self._do(f"knitr::purl({paths}, documentation = 2, quiet = TRUE)")
        return path.with_suffix(".R").read_text(encoding="utf-8")

    def _do(self, call):
        print(call, file=self.process.stdin, flush=True)
        said = next(line for line in self.process.stdout if line.startswith("DONE"))
        assert said.split() == ["DONE"], said


def as_quarto(document):
    return re.sub(r"\{r ([\w-]+)\}", r"{r}\n#| label: \1", document).replace("`r ", "`{r} ")


@contextmanager
def r_kernel(folder):
    """Gives a function from a document to a notebook that has run its chunks. It needs the .Rmd in `folder`."""
    (folder / "kernels" / "ir").mkdir(parents=True)
    command = ["R", "--no-echo", "-e", "IRkernel::main()", "--args", "{connection_file}"]
    spec = {"argv": command, "language": "R", "display_name": "R"}
    (folder / "kernels" / "ir" / "kernel.json").write_text(json.dumps(spec), encoding="utf-8")
    metadata = {"kernelspec": {"name": "ir", "display_name": "R"}}
    client = NotebookClient(nbformat.v4.new_notebook(metadata=metadata))

    def run(document):
        make = {"code": nbformat.v4.new_code_cell}
        cells = [make.get(it.kind, nbformat.v4.new_markdown_cell)(it.text) for it in markdown_parts(document)]
        cells.append(nbformat.v4.new_code_cell("rm(list = ls())"))
        client.nb = notebook = nbformat.v4.new_notebook(cells=cells, metadata=metadata)
        for at, cell in enumerate(notebook.cells):
            client.execute_cell(cell, at, execution_count=client.code_cells_executed + 1)
        notebook.cells.pop()
        return notebook

    with mock.patch.dict(os.environ, JUPYTER_PATH=str(folder)), client.setup_kernel(cwd=str(folder)):
        client.reset_execution_trackers()
        yield run
