"""Every guard is aimed at a file, listener or process that the test made, or at the package's own files."""

import shutil
import socket
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from autograder.content import PACKAGE, content_root
from autograder.run.environment import library_folders
from autograder.run.job import Job
from tests.run.reading import answers, printed

pytestmark = pytest.mark.usefixtures("needs_confinement")


@pytest.fixture
def gradebook(tmp_path):
    path = tmp_path / "gradebook.db"
    path.write_text("private marks")
    return path


@pytest.mark.parametrize(
    "attempt",
    [
        "open(path).read()",
        "open(path, 'a').write('x')",
        "open(path + '.new', 'w')",
        "os.listdir(os.path.dirname(path))",
        "os.remove(path)",
        "os.rename(path, 'mine')",
        "os.link(path, 'mine')",
        "os.symlink(path, 'mine'); open('mine').read()",
        "os.truncate(path, 0)",
        "os.open(path, os.O_RDONLY | os.O_TRUNC)",
        "os.chmod(path, 0o777)",
        "os.chown(path, os.getuid(), os.getgid())",
        "os.utime(path, (0, 0))",
        "os.setxattr(path, 'user.mark', b'1')",
        "subprocess.run(['cat', path], check=True)",
    ],
)
def test_files_outside_are_out_of_reach(run, gradebook, attempt):
    before = gradebook.stat()
    cell = run(f"import os, subprocess\npath = {str(gradebook)!r}\na = 1\n{attempt}\nb = 1").cells[0]
    assert cell.error.startswith(("PermissionError", "OSError", "CalledProcessError"))
    assert cell.answers == {"a": 1}
    assert "private marks" not in printed(cell)
    assert gradebook.stat().st_ctime_ns == before.st_ctime_ns
    assert list(gradebook.parent.iterdir()) == [gradebook]


def test_the_keys_and_the_judge_are_unreadable(run):
    key = content_root() / "solutions" / "ex3_1" / "key.py"
    assert key.is_file()
    result = run(f"open({str(key)!r})", "import autograder.judge.rule", "import sys; print(*sys.modules)")
    assert result.cells[0].error.startswith("PermissionError")
    assert result.cells[1].error.startswith(("PermissionError", "ModuleNotFoundError"))
    loaded = {
        name.split(".")[1] for name in printed(result.cells[2]).split() if name.startswith("autograder.")
    }
    assert loaded == {"run", "answers", "content", "errors", "record", "notebooks", "exercise"}


def test_libraries_can_still_be_imported_and_its_own_folder_used(run):
    code = """
import os, sqlite3, tempfile, wave, statsmodels.sandbox.stats.runs
os.makedirs('out/deep'); os.rename('out/deep', 'deep')
sqlite3.connect('own.db').execute('create table t (x)')
a = int(tempfile.mkdtemp().startswith(os.getcwd()))"""
    assert answers(run(code)) == {"a": 1}


@pytest.mark.parametrize(
    ("family", "kind"),
    [
        ("AF_INET", "SOCK_STREAM"),
        ("AF_INET", "SOCK_DGRAM"),
        ("AF_UNIX", "SOCK_STREAM"),
        ("AF_UNIX", "SOCK_DGRAM"),
    ],
)
def test_there_is_no_network(run, tmp_path, family, kind):
    with socket.socket(getattr(socket, family), getattr(socket, kind)) as listener:
        listener.bind(("127.0.0.1", 0) if family == "AF_INET" else str(tmp_path / "s"))
        listener.setblocking(False)
        if kind == "SOCK_STREAM":
            listener.listen()
        address = listener.getsockname()
        result = run(
            f"from socket import *\ns = socket({family}, {kind})\ns.connect({address!r})\ns.send(b'x')",
            f"socketpair({family}, {kind})[0].sendto(b'x', {address!r})",
        )
        assert result.cells[0].error.startswith("PermissionError") and result.cells[1].error
        with pytest.raises(BlockingIOError):
            listener.accept() if kind == "SOCK_STREAM" else listener.recv(1)


@pytest.mark.parametrize(
    "attempt",
    [
        "os.kill(pid, 9)",
        "os.pidfd_open(pid)",
        "open(f'/proc/{pid}/environ').read()",
        "resource.prlimit(pid, resource.RLIMIT_CPU, (0, 0))",
        "os.setpriority(os.PRIO_PROCESS, pid, 19)",
        "resource.setrlimit(resource.RLIMIT_AS, (-1, -1))",
        "subprocess.run('true', start_new_session=True)",
    ],
)
def test_other_processes_and_its_own_limits_are_out_of_reach(run, attempt):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
        cell = run(f"import os, resource, subprocess\npid = {bystander.pid}\n{attempt}").cells[0]
        assert cell.error.startswith(("PermissionError", "OSError", "ValueError"))
        assert bystander.poll() is None


def test_the_environment_holds_no_secret(run):
    text = printed(run("import os\nprint(dict(os.environ))\n!env").cells[0])
    assert "PYTHONHASHSEED" in text and "swordfish" not in text


def test_nothing_passes_between_students(runner):
    code = """
import builtins, os, numpy, matplotlib.pyplot as plt
a = [len(os.listdir()), len(In), len(plt.get_fignums()), int(hasattr(numpy, 'left') or 'data' in globals())]
numpy.left = open('left', 'w'); plt.subplots();"""
    runs = list(runner.run(Job(str(n), [code, "os.listdir('../..')"], ("a",)) for n in range(5)))
    assert sorted(run.key for run in runs) == list("01234")
    for run in runs:
        assert answers(run) == {"a": [0, 2, 0, 0]}
        assert run.cells[1].error.startswith("PermissionError")


def test_older_kernels_deny_signals_and_truncation_too(tmp_path, gradebook):
    """The rules are those for the first version of Landlock, which governs neither."""
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
        script = f"""
import os, pathlib, py_landlock
from autograder.run import confine
py_landlock.get_abi_version = lambda: 1
confine.readable_paths = lambda *folders: [pathlib.Path({str(gradebook)!r})]
confine.Confinement([]).enter(pathlib.Path("absent"))
for attempt in ("os.kill({bystander.pid}, 9)", "os.open({str(gradebook)!r}, os.O_TRUNC)"):
    try:
        exec(attempt)
    except OSError:
        print("denied")
"""
        done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.split() == ["denied", "denied"], done.stderr
    assert (bystander.returncode, gradebook.read_text()) == (0, "private marks")


@pytest.mark.parametrize("environment", [".venv", "."])
def test_an_installed_package_in_an_environment_inside_the_course(tmp_path, environment):
    course = tmp_path / "course"
    venv.create(course / environment, symlinks=True)
    (packages,) = (course / environment).glob("lib/python*/site-packages")
    (packages / "libraries.pth").write_text("\n".join(library_folders()))
    (packages / "neighbour.py").write_text("value = 5")
    shutil.copytree(PACKAGE, packages / "autograder", ignore=shutil.ignore_patterns("_content"))
    secrets = [packages / "autograder/_content/solutions/ex/key.py", course / "exercises/ex/key.py"]
    for secret in secrets:
        secret.parent.mkdir(parents=True)
        secret.write_text("right = 42")
    cells = ["import neighbour; print(neighbour.value)", *(f"open({str(path)!r})" for path in secrets)]
    script = f"""
from autograder.run.job import Job
from autograder.run.runner import Runner
with Runner(hidden=[{str(course)!r}]) as runner:
    for cell in next(runner.run([Job("one", {cells!r})])).cells:
        print(cell.error.partition(":")[0] or cell.outputs[0]["text"])
"""
    python = Path(course, environment, "bin", "python")
    done = subprocess.run([python, "-c", script], cwd=course, capture_output=True, text=True)
    assert done.stdout.split() == ["5", "PermissionError", "PermissionError"], done.stderr
