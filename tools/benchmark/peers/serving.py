"""usage: serving.py overhead|drag|memory HUBBLE COUNT. Prints the figures that suites/serve.cpp reports."""

import contextlib
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from web_clients import Feed, SlowLink, start_chromium

TURN = "turn 0.5 0.5 0.51 0.503"

# Pans at a steady pace through the page's own handlers. A frame's centre then tells which moment of the hand it shows.
DRAG = """
const [seconds, finish] = arguments;
const { state } = await import(document.querySelector("script").src.replace("main.js", "state.js"));
const stage = document.getElementById("stage");
const pace = 0.1; // Pixels a millisecond.
const unit = state.frame.width / document.getElementById("picture").clientWidth;
const [origin, start, trails] = [state.frame.center[0], performance.now(), []];
const hand = (type) => stage.dispatchEvent(new PointerEvent(type, {
  pointerId: 1, buttons: 1, shiftKey: true, clientX: 100 + pace * (performance.now() - start), clientY: 300 }));
let drawn = state.frame;
const onScreen = () => {
  if (drawn.center[0] !== state.frame.center[0]) {
    trails.push(performance.now() - start - Math.abs(state.frame.center[0] - origin) / unit / pace);
  }
  drawn = state.frame;
  requestAnimationFrame(onScreen);
};
onScreen();
hand("pointerdown");
setInterval(() => hand("pointermove"), 8);
setTimeout(() => finish(trails), 1000 * seconds);
"""


@contextlib.contextmanager
def served(hubble: str, particles: int, size: str) -> Iterator[tuple[str, int]]:
    flags = f"--config none --sample box --particles {particles} --mode max --size {size} --serve 0"
    with subprocess.Popen([hubble, *flags.split()], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as run:
        assert run.stdout and run.stderr
        try:
            yield run.stdout.readline().strip() or sys.exit(run.stderr.read()), run.pid
        finally:
            run.terminate()


def overhead(hubble: str, particles: int) -> list[float]:
    """From sending a gesture to holding its JPEG picture, less the time of drawing."""
    with served(hubble, particles, "1280x720") as (url, _):
        feed = Feed(url)
        feed.settle()
        drawing, added = [], []
        for _ in range(200):
            start = time.perf_counter()
            feed.send(TURN)
            arrived = feed.take_frame()["arrived"]
            drawing.append(feed.state["frame"]["draw_ms"])
            added.append(1e3 * (arrived - start) - drawing[-1])
    return [statistics.median(drawing), statistics.median(added)]


def drag(hubble: str, particles: int) -> list[float]:
    seconds = 4
    with served(hubble, particles, "1280x720") as (url, _), start_chromium() as browser:
        browser.set_window_size(1280 + 324, 720 + 240)
        browser.get(SlowLink(url, 10e6, 0.050).url)
        deadline = time.monotonic() + 60
        while browser.execute_script("return document.body.dataset.condition") != "exact":
            if time.monotonic() > deadline:
                sys.exit("the page never showed the exact picture")
            time.sleep(0.1)
        trails = browser.execute_async_script(DRAG, seconds)
    return [len(trails) / seconds, statistics.median(trails), statistics.quantiles(trails, n=20)[-1]]


def memory(hubble: str, frames: int) -> list[float]:
    with served(hubble, 100_000, "640x360") as (url, pid):
        feed = Feed(url)
        feed.settle()
        megabytes = []
        for count in (frames // 20, frames):  # The first of these let the allocator settle.
            for _ in range(count):
                feed.send(TURN)
                feed.take_frame()
            megabytes.append(int(re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1e3)
    return [megabytes[1] - megabytes[0]]


if __name__ == "__main__":
    task = {"overhead": overhead, "drag": drag, "memory": memory}[sys.argv[1]]
    print(*task(sys.argv[2], int(sys.argv[3])))
