"""A notebook worked and saved in the real JupyterLab."""

import json
import subprocess
import sys

from playwright.sync_api import expect

from tests.grading.helper import ENVIRONMENT, EXERCISE, folder_of, regrade, results, work
from tests.run.reading import eventually

KERNEL_IS_READY = """() => {
    const context = window.jupyterapp?.shell.currentWidget?.sessionContext;
    return context?.isReady && context.kernelDisplayStatus === "idle";
}"""


def test_it_earns_full_marks_with_no_run(browser, assignment, laptop, tmp_path):
    path = folder_of(tmp_path / "in", {"s1": work(assignment, "")}) / "s1" / f"{EXERCISE}.ipynb"
    own = {f"JUPYTER_{kind}_DIR": str(tmp_path / kind) for kind in ("CONFIG", "DATA", "RUNTIME")}
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"]
    options += ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    options += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(command, cwd=path.parent, env=ENVIRONMENT | own, stderr=subprocess.DEVNULL) as lab:
        try:
            page_to_open = eventually(lambda: next((tmp_path / "RUNTIME").glob("jpserver-*.html"), None))
            server = json.loads(next(page_to_open.parent.glob("jpserver-*.json")).read_bytes())
            page = browser.new_page(viewport={"width": 1200, "height": 900})
            page.set_default_timeout(180_000)
            page.goto(f"{server['url']}lab/tree/{path.name}?token={server['token']}")
            # The toolbar shows "idle" before there is a kernel, and JupyterLab drops cells that are run then.
            page.wait_for_function(KERNEL_IS_READY)
            page.locator(".cm-line", has_text="student_id = ''").click()
            page.keyboard.press("End")
            page.keyboard.press("ArrowLeft")
            page.keyboard.type("s1")
            page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
            expect(page.get_by_role("status").filter(has_text="Ready to hand in")).to_be_visible(
                timeout=180_000
            )
            page.evaluate("jupyterapp.commands.execute('docmanager:save')")
            eventually(lambda: "Ready to hand in" in path.read_text(encoding="utf-8"))
            page.close()
        finally:
            lab.terminate()
    assert regrade(laptop, path.parents[1]).read == 1
    assert (results(laptop)["s1"].typed_id, results(laptop)["s1"].auto_score) == ("s1", 7)
