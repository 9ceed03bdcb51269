import functools
import http.server
import os
import shutil
import subprocess
import threading

import pytest
from hypothesis import settings

from autograder.run.confine import why_unavailable
from autograder.run.runner import Runner

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def program(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.skip(f"{names[0]} is not installed")
    return path


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A folder's tests share costly fixtures, such as the built book, so one worker gets them all."""
    for item in items:
        item.add_marker(pytest.mark.xdist_group(item.path.parent.name))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CLINREG_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"No test may be skipped here: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def warm_runner():
    with Runner(sandbox=not why_unavailable()) as runner:
        yield runner


# Playwright holds an event loop while it is open, which would break later tests that start kernels.
@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path)
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def rscript(tmp_path_factory):
    path = program("Rscript")

    def run(code, cwd=None):
        script = tmp_path_factory.mktemp("r") / "script.R"
        script.write_text(code, encoding="utf-8")
        done = subprocess.run([path, script], cwd=cwd or script.parent, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="session")
def serve():
    servers = []

    def start(folder):
        handler = functools.partial(QuietHandler, directory=folder)
        servers.append(http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler))
        threading.Thread(target=servers[-1].serve_forever, daemon=True).start()
        return f"http://127.0.0.1:{servers[-1].server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
