"""Every guard is aimed at a file, listener or process that the test made, or at the package's own files."""

import socket
import subprocess

import pytest

from autograder.content import content_root
from autograder.run.confine import why_unavailable
from autograder.run.job import Job, Limits

pytestmark = pytest.mark.skipif(bool(why_unavailable()), reason="there is no confinement here")

SETTINGS = '{"questions": {"a": {"kind": "number"}, "b": {"kind": "number"}}}'


def run(runner, *chunks):
    (result,) = runner.run([Job("one", [SETTINGS, *chunks], ("a", "b"))])
    return result.cells[1:]


def printed(cell):
    return "".join(output.get("text", "") for output in cell.outputs)


@pytest.mark.parametrize(
    "attempt",
    [
        "print(readLines(path))",
        "cat('x', file = path, append = TRUE)",
        "writeLines('x', paste0(path, '.new'))",
        "stopifnot(length(dir(dirname(path))) > 0)",
        "stopifnot(file.remove(path))",
        "stopifnot(file.rename(path, 'mine'))",
        "stopifnot(file.link(path, 'mine'))",
        "file.symlink(path, 'mine'); print(readLines('mine'))",
        "close(file(path, 'w'))",
        "stopifnot(Sys.chmod(path, '777'))",
        "stopifnot(Sys.setFileTime(path, '2001-01-01'))",
        "stopifnot(system2('cat', path) == 0)",
    ],
)
def test_files_outside_are_out_of_reach(r_runner, tmp_path, attempt):
    gradebook = tmp_path / "gradebook.db"
    gradebook.write_text("private marks")
    before = gradebook.stat()
    (cell,) = run(r_runner, f"path <- '{gradebook}'\na <- 1\nlocal({{ {attempt}; b <<- 1 }})")
    assert cell.error and cell.answers == {"a": 1}
    assert "private marks" not in printed(cell)
    assert gradebook.stat().st_ctime_ns == before.st_ctime_ns
    assert list(tmp_path.iterdir()) == [gradebook]


def test_the_keys_are_unreadable_and_the_environment_holds_no_secret(r_runner):
    key = content_root() / "solutions" / "ex3_1" / "key.py"
    assert key.is_file()
    read, listed = run(r_runner, f"readLines('{key}')", "Sys.getenv()")
    assert "Permission denied" in read.error
    assert "R_HOME" in printed(listed) and "swordfish" not in printed(listed)


def test_packages_programs_and_its_own_folder_can_be_used(r_runner):
    code = """
library(boot)
writeLines('2', tempfile())
writeLines('3', 'own')
a <- as.numeric(system('cat own', intern = TRUE))"""
    (cell,) = run(r_runner, code)
    assert (cell.error, cell.answers) == ("", {"a": 3})


def test_there_is_no_network(r_runner):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        port = listener.getsockname()[1]
        cells = run(
            r_runner, f"socketConnection('127.0.0.1', {port})", f"readLines('http://127.0.0.1:{port}/')"
        )
        assert all(cell.error for cell in cells)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_other_processes_are_out_of_reach(r_runner):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
        pid = bystander.pid
        cells = run(r_runner, f"stopifnot(tools::pskill({pid}, 9))", f"readLines('/proc/{pid}/environ')")
        assert all(cell.error for cell in cells) and bystander.poll() is None


def test_nothing_passes_between_students(r_runner):
    code = """
a <- length(c(dir(recursive = TRUE), ls(), getOption('left')))
options(left = 1)
file.create('left', tempfile())"""
    for _ in range(3):
        first, second = run(r_runner, code, "b <- length(dir('../..'))")
        assert (first.answers, second.answers) == ({"a": 0}, {"b": 0})


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        ("x <- numeric(2e8)", "memory"),
        ("repeat cat(strrep('x', 1e4))", "printed more"),
        ("base::quit('no')", "exit or crash"),
        ("system('for n in $(seq 30); do sleep 20 & done; wait')", "processes"),
        ("{ for (n in 1:4) writeBin(raw(5e6), paste(n)); Sys.sleep(20) }", "files"),
    ],
)
def test_a_limit_stops_one_chunk_and_the_rest_count(r_runner, statement, reason):
    first, second = run(r_runner, f"a <- 1\n{statement}", "b <- 2")
    assert reason in first.stopped
    assert (first.answers, second.answers) == ({"a": 1}, {"b": 2})


def test_an_endless_loop_is_stopped(r_runner, monkeypatch):
    monkeypatch.setattr(r_runner, "_limits", Limits(notebook_seconds=0.5))
    (cell,) = run(r_runner, "repeat try(Sys.sleep(0))")
    assert "used up its 0.5 s" in cell.stopped
