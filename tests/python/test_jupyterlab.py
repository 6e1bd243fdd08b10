"""show() in real JupyterLab, under headless Chromium. Screenshots are left in $HUBBLE_SCREENSHOTS, if that is set."""

import ast
import base64
import contextlib
import io
import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image
from viewing import child_environment, start_chromium, until

for needed in ("selenium", "jupyterlab", "anywidget"):
    pytest.importorskip(needed)
if not (shutil.which("chromium") and shutil.which("chromedriver")):
    pytest.skip("needs chromium and chromedriver", allow_module_level=True)

import nbformat  # noqa: E402
from jupyter_client import BlockingKernelClient  # noqa: E402
from selenium.webdriver import ActionChains, Keys  # noqa: E402
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin  # noqa: E402

CELLS = [
    'import hubble\n\nsnap = hubble.open(sample="galaxy", particles=200_000)\n'
    'live = snap.view(family="gas", rotate="x,-50", width="45kpc").show()',
    "import numpy as np\n\nposition = np.random.default_rng(1).normal(size=(5000, 3))\n"
    'cloud = hubble.from_arrays(position).view(mode="los", center=(0, 0, 0), width=12).show(height=300)',
    'snap.view(mode="los").show(height=240)',
]


class Lab:
    def __init__(self, browser, folder):
        self.browser, self.folder = browser, folder
        self.kernel = None

    def script(self, code):
        return self.browser.execute_script(f"const notebook = window.jupyterapp?.shell.currentWidget; {code}")

    def run_all(self):
        until(lambda: self.script("return notebook?.sessionContext?.session?.kernel?.status === 'idle'"))
        self.script("jupyterapp.commands.execute('notebook:run-all-cells')")
        until(lambda: len(self.frames()) >= len(CELLS))
        (connection,) = self.folder.glob("JUPYTER_RUNTIME_DIR/kernel-*.json")
        self.kernel = BlockingKernelClient(connection_file=str(connection))
        self.kernel.load_connection_file()
        self.kernel.start_channels(iopub=False, stdin=False, hb=False, control=False)

    def python(self, expression, after=""):
        """An expression's value in the notebook's kernel, after some statements."""
        reply = self.kernel.execute(after, silent=True, user_expressions={"it": expression}, reply=True, timeout=120)
        assert reply["content"]["status"] == "ok", reply["content"]
        result = reply["content"]["user_expressions"]["it"]
        assert result["status"] == "ok", result
        return ast.literal_eval(result["data"]["text/plain"])

    def frames(self):
        return self.browser.find_elements("css selector", "iframe[title=Hubble]")

    @contextlib.contextmanager
    def viewer(self, number):
        """Within it, selectors mean that viewer's page."""
        frame = until(lambda: self.frames()[number:])[0]
        self.browser.execute_script("arguments[0].scrollIntoView({block: 'end'})", frame)
        self.browser.switch_to.frame(frame)
        try:
            until(lambda: self.browser.find_elements("css selector", "[data-condition=exact]"))
            yield
        except Exception:
            self.screenshot("notebook_failure")
            print(*self.browser.get_log("browser")[-10:], sep="\n")
            raise
        finally:
            self.browser.switch_to.default_content()

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def actions(self):
        return ActionChains(self.browser, duration=0)

    def settled(self, name):
        """The picture on show, once it fills the stage and is the one that Python saves of `name.view`."""

        def exact_picture():
            self.python("None", after=f"{name}.view.save('saved.png')")
            url = self.browser.execute_script("return document.getElementById('map').toDataURL()")
            shown = np.int16(Image.open(io.BytesIO(base64.b64decode(url.split(",")[1]))).convert("RGB"))
            saved = np.int16(Image.open(self.folder / "saved.png"))
            fits = saved.shape == shown.shape and self.find("#stage").size["height"] == len(shown)
            middle = np.s_[70:-90]  # The labels lie above and below, on a canvas of their own.
            return fits and abs(saved[middle] - shown[middle]).max() <= 1 and [shown]

        return until(exact_picture)[0]

    def screenshot(self, name):
        if folder := os.environ.get("HUBBLE_SCREENSHOTS"):
            self.browser.save_screenshot(f"{folder}/{name}.png")


@contextlib.contextmanager
def lab_server(folder):
    flags = "--no-browser --allow-root --ip=127.0.0.1 --port=0 --expose-app-in-browser"
    flags += " --LabApp.news_url=None --LabApp.extension_manager=readonly"
    flags += " --LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"
    settings = folder / "JUPYTER_CONFIG_DIR/lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True)
    (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
    command = [sys.executable, "-m", "jupyterlab", *flags.split()]
    with subprocess.Popen(command, cwd=folder, env=child_environment(folder)) as server:
        try:

            def address():
                assert server.poll() is None
                files = folder.glob("JUPYTER_RUNTIME_DIR/jpserver-*.json")
                return [json.loads(text) for file in files if (text := file.read_text()).endswith("}")]

            yield until(address)[0]
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in CELLS])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, folder / "galaxy.ipynb")
    with lab_server(folder) as server, start_chromium() as browser:
        browser.get(f"{server['url']}lab/tree/galaxy.ipynb?token={server['token']}")
        opened = Lab(browser, folder)
        opened.run_all()
        opened.script("jupyterapp.shell.collapseLeft()")
        yield opened
        opened.kernel.stop_channels()


def test_a_drag_turns_the_picture_and_python_reads_the_new_view(lab):
    with lab.viewer(0):
        before = lab.settled("live")
        lab.screenshot("notebook")
        lab.python("None", after="start = live.view; first_map = start.map().values")
        drag = lab.actions().click_and_hold(lab.find("#picture"))
        for _ in range(6):
            drag.move_by_offset(10, -20)
        drag.release().perform()
        until(lambda: lab.python("live.view.option('quat') != start.option('quat')"))
        assert abs(lab.settled("live") - before).mean() > 3
        lab.screenshot("notebook_turned")
    assert lab.python("bool((start.map().values == first_map).all())")


def test_python_sets_options_and_the_download_is_its_map(lab):
    lab.browser.execute_cdp_cmd("Page.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(lab.folder)})
    with lab.viewer(0):
        lab.python("None", after="live.set(quantity='temperature', width='30kpc')")
        until(lambda: "temperature" in lab.find("[data-option=range]").text)
        lab.settled("live")
        lab.find("#download").click()
        lab.screenshot("notebook_downloads")
        lab.find("[data-route='map.npy']").click()
        downloaded = until(lambda: next(lab.folder.glob("galaxy.npy"), None))
    lab.python("None", after="np.save('own.npy', live.view.map().values)")
    np.testing.assert_allclose(np.load(downloaded), np.load(lab.folder / "own.npy"), rtol=1e-5)


def test_the_viewer_shows_merged_particles_and_their_error(lab):
    with lab.viewer(1):
        lab.python("None", after="cloud.set(detail=2000)")
        until(lambda: "merged, error" in lab.find("[data-condition]").get_attribute("textContent"))
        lab.python("None", after="cloud.set(detail=None)")
        lab.settled("cloud")


def test_keys_the_wheel_and_styles_keep_to_their_own_viewer(lab):
    assert len(lab.frames()) == len(CELLS)  # The cell that ends in show() has one viewer too.
    scrolled = "return notebook.content.outerNode.scrollTop"
    lab.find(".jp-InputPrompt").click()
    with lab.viewer(1):
        lab.settled("cloud")
    top = lab.script(scrolled)
    lab.actions().scroll_from_origin(ScrollOrigin.from_element(lab.frames()[1], -200, 0), 0, -40).perform()
    until(lambda: lab.script(scrolled) < top)

    with lab.viewer(1):
        lab.find("#picture").click()
        lab.actions().send_keys("xz+").perform()  # JupyterLab would cut the cell on the first.
        until(lambda: lab.python("float(cloud.view.option('width'))") == pytest.approx(12 / 1.25))
        lab.actions().scroll_from_origin(ScrollOrigin.from_element(lab.find("#picture")), 0, -200).perform()
        until(lambda: lab.python("float(cloud.view.option('width'))") < 8)
    assert lab.script("return notebook.content.widgets.length") == len(CELLS)
    assert lab.python("float(live.view.option('width'))") > 20
    assert lab.script("return getComputedStyle(document.body).getPropertyValue('--accent')") == ""


def test_a_ring_marks_the_callers_own_particles(lab):
    with lab.viewer(1):
        lab.python("None", after="cloud.set(center=(0, 0, 0), width=12, look='z')")
        pixel = 12 / lab.settled("cloud").shape[1]
        drag = lab.actions().key_down(Keys.ALT).move_to_element_with_offset(lab.find("#picture"), 40, 0)
        drag.click_and_hold().move_by_offset(0, 50).release().key_up(Keys.ALT).perform()
        until(lambda: lab.python("len(cloud.marked)"))
        lab.settled("cloud")
        lab.screenshot("notebook_marks")
    marked = np.array(lab.python("position[cloud.marked].tolist()"))
    reach = np.hypot(marked[:, 0] / pixel - 40, marked[:, 1] / pixel)
    assert len(marked) > 20 and 40 < reach.max() < 51.5  # The pointer may be a pixel off.


def test_a_closed_viewer_leaves_its_picture(lab):
    lab.python("None", after="cloud.close()")
    until(lambda: lab.browser.find_elements("css selector", ".jp-RenderedImage img"))
    assert len(lab.frames()) == len(CELLS) - 1
    assert lab.python("cloud.closed and cloud.view.map().values.any().item()")


def test_a_reload_comes_back_to_the_view(lab):
    count = len(lab.frames())
    with lab.viewer(0):
        before = lab.settled("live")
    lab.browser.execute_async_script("jupyterapp.shell.currentWidget.context.save().then(arguments[0])")
    lab.browser.refresh()
    until(lambda: len(lab.frames()) == count)
    lab.script("jupyterapp.shell.collapseLeft()")
    with lab.viewer(0):
        until(lambda: np.array_equal(lab.settled("live"), before))
        lab.find("#command").send_keys("width 77", Keys.ENTER)
        until(lambda: lab.python("float(live.view.option('width'))") == 77)


def test_a_viewer_that_no_variable_holds_ends_with_its_output(lab):
    running = "[thread.name for thread in threading.enumerate()].count('hubble viewer')"
    before = lab.python(running, after="import gc, threading; del live; gc.collect()")
    with lab.viewer(0):
        lab.find("#command").send_keys("measure", Keys.ENTER)
        until(lambda: "mean velocity" in lab.find("#log").get_attribute("textContent"))
    assert lab.python(running) == before
    lab.script("notebook.content.widgets[0].model.clearExecution()")
    until(lambda: lab.python(running) == before - 1)
