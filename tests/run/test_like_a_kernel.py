"""The same cells go through the runner and through a real Jupyter kernel."""

import base64
import io
import re

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from PIL import Image, ImageChops

from tests.run.reading import answers, printed

CELLS = {
    "imports": "import sys, warnings\nimport numpy as np, pandas as pd\nimport matplotlib.pyplot as plt",
    "print then value": "print('é', 1)\nprint('x', file=sys.stderr)\n6 * 7",
    "last result": "_ + 1",
    "semicolon": "1 + 1;",
    "main": "class Patient: pass\n__name__, Patient",
    "frame": "data = pd.DataFrame({'x': np.arange(30.0), 'y': np.arange(30.0) ** 1.5})\ndata.head(3)",
    "display": "from IPython.display import *\ndisplay(Markdown('**b**'), HTML('<i>i</i>'), Math('x^2'))",
    "clear": "print('gone')\nclear_output()\nprint('kept')",
    "clear later": "print('gone')\nclear_output(wait=True)\nprint('kept')\nclear_output(wait=True)",
    "update": "handle = display('before', display_id=True)\nhandle.update('after')",
    "error": "print('first')\n1 / 0\nprint('never')",
    "name error": "undefined_name",
    "syntax error": "print('never')\nif True print(1)",
    "indentation": "if True:\nprint(1)",
    "indented cell": "    x = 3\n    x",
    "prompts": ">>> x = 4\n>>> x",
    "system exit": "raise SystemExit(3)",
    "shell": "!echo {x} $x",
    "shell value": "lines = !echo one\nlines",
    "line magic": "%precision 2\n1 / 3",
    "automagic": "precision 4",
    "unknown magic": "%no_such_magic",
    "cell magic": "%%writefile helper.py\nvalue = 5",
    "own module": "import helper\nhelper.value",
    "capture": "%%capture caught\nprint('hidden')\nx = 9",
    "captured": "caught.stdout, x",
    "percent sign": "text = '''\n%d\n!x\n''' % 7\ntext",
    "await": "import asyncio\nawait asyncio.sleep(0, 'awaited')",
    "help": "len?",
    "thread": "import threading\nt = threading.Thread(target=print, args=['threaded'])\nt.start()\nt.join()",
    "plot": "fig, ax = plt.subplots()\nax.scatter(data.x, data.y)\nax.set(xlabel='Age', title='Title');",
    "pyplot": "%matplotlib inline\nplt.hist(data.y)\nplt.xticks(rotation=45, color='red')\nplt.grid()\nplt.show()",
    "panels": "fig, axes = plt.subplots(1, 2, sharey=True, layout='tight')\naxes[1].semilogx(data.x + 1, data.y);",
    "far legend": "plt.plot(data.x, label='Line')\nplt.legend(loc='center left', bbox_to_anchor=(1.3, 0.5));",
    "one tick": "plt.bar(['a', 'b', 'c'], [1, 2, 3])\nplt.gca().get_xticklabels()[1].set(size=30, color='red');",
    "style": "plt.style.use('ggplot')\nfig, ax = plt.subplots()\nax.plot(data.x);",
    "constrained": "fig, (a, b) = plt.subplots(1, 2, layout='constrained')\na.plot(data.y * 1e6)\n"
    "a.set(title='A', ylabel='Y')\nfig.colorbar(b.imshow(data), label='Z')\na.twinx().plot(data.x, 'r');",
    "long labels": "plt.barh(['A very long name for a group', 'b'], [1, 2])\nplt.ylabel('Group');",
    "empty figure": "plt.figure();",
}
FIGURES = ["plot", "pyplot", "panels", "far legend", "one tick", "style", "constrained", "long labels"]


@pytest.fixture(scope="module")
def both(run, tmp_path_factory):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code) for code in CELLS.values()])
    folder = {"metadata": {"path": tmp_path_factory.mktemp("kernel")}}
    NotebookClient(notebook, allow_errors=True, coalesce_streams=True, resources=folder).execute()
    return dict(zip(CELLS, zip(run(*CELLS.values()).cells, notebook.cells, strict=True), strict=True))


def essence(output):
    if output["output_type"] == "stream":
        return output["name"], output["text"].replace("\r\n", "\n")
    if output["output_type"] == "error":
        return output["ename"], re.sub(r" \(.*, line \d+\)$", "", output["evalue"])
    texts = {kind: text if kind != "image/png" else "" for kind, text in output["data"].items()}
    return output["output_type"], output.get("execution_count"), texts


def ink(output):
    image = Image.open(io.BytesIO(base64.b64decode(output["data"]["image/png"]))).convert("RGB")
    return image.crop(ImageChops.invert(image).getbbox())


@pytest.mark.parametrize("name", CELLS)
def test_outputs_are_a_kernels(both, name):
    ours, kernels = both[name]
    assert list(map(essence, ours.outputs)) == list(map(essence, kernels.outputs))
    assert ours.execution_count == kernels.execution_count
    for output in ours.outputs:
        nbformat.validate(nbformat.from_dict(output), "output", version=4, version_minor=5)


@pytest.mark.parametrize("name", FIGURES)
def test_figures_look_like_a_kernels(both, name):
    ours, kernels = (ink(cell.outputs[-1]) for cell in both[name])
    assert ours.size == pytest.approx(kernels.size, abs=2)
    # Averaging over blocks forgives a shift by one pixel, but not a missing label or another colour.
    coarse = [
        np.asarray(image.resize((24, 18), Image.Resampling.BILINEAR), float) for image in (ours, kernels)
    ]
    assert np.abs(coarse[0] - coarse[1]).max() < 12


@pytest.mark.parametrize(
    "habit",
    [
        "%pip install statsmodels",
        "!pip install -q seaborn",
        "import sys\n!{sys.executable} -m pip install seaborn",
        "%conda install pandas",
        "!ls",
        "%matplotlib notebook",
        "%matplotlib widget",
        "import matplotlib\nmatplotlib.use('agg')\n%matplotlib inline",
        "%config InlineBackend.figure_format = 'svg'",
        "%load_ext autoreload\n%autoreload 2",
        "name = input('Your name: ')",
        "from google.colab import drive, files\ndrive.mount('/content/drive')\nuploaded = files.upload()",
        "import warnings\nwarnings.warn('careful')",
        "import shutil\nopen('x', 'w').close()\nshutil.copy('x', 'y')",
        "breakpoint()",
        "exit()",
        "np = 3; abs = 0; len = 1; json = None",
    ],
)
def test_a_habit_on_top_of_an_answer_does_no_harm(run, habit):
    cell = run(f"{habit}\na = 1\nimport matplotlib.pyplot as plt\nplt.plot([1, 2]);").cells[0]
    assert (cell.error, cell.stopped, cell.answers) == ("", "", {"a": 1})
    assert "image/png" in cell.outputs[-1]["data"]


def test_answers_are_reported_where_they_are_set(run):
    result = run("a = 1; b = ...", "", "b = (2, 3)\n1 / 0", "a = 1", "a = 5", "del a")
    assert [cell.answers for cell in result.cells] == [{"a": 1}, {}, {"b": [2, 3]}, {"a": 1}, {"a": 5}, {}]
    assert result.cells[2].error == "ZeroDivisionError: division by zero"
    assert result.cells[2].outputs[0]["traceback"][0] == "In [2], line 2: 1 / 0"


def test_files_are_in_the_working_folder(run):
    assert answers(run("a = open('data/x.csv').read()", files={"data/x.csv": b"7"})) == {"a": "7"}
    with pytest.raises(ValueError, match="outside"):
        run("", files={"../x.csv": b""})


def test_output_written_past_python_is_kept(run):
    assert printed(run("import os\nos.system('echo low level');").cells[0]) == "low level\n"


def test_a_notebook_without_a_seed_gives_the_same_answers_each_time(run):
    code = "import numpy as np, random\na = np.random.rand(); b = random.random(); c = hash('x')"
    assert answers(run(code)) == answers(run(code))
