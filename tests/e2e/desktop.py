"""A private X server, and a hand that works Hubble's window on it."""

import ctypes
import os
import subprocess
import time
from pathlib import Path

import numpy as np
from PIL import ImageGrab

PATIENCE = 60  # Seconds; only a failing test waits for so long.


def wait_for(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.04)
    return result


class Desktop:
    def __init__(self, size="1280x900"):
        reader, writer = os.pipe()
        command = ["Xvfb", "-displayfd", str(writer), "-screen", "0", f"{size}x24", "-nolisten", "tcp", "-noreset"]
        self.server = subprocess.Popen(command, pass_fds=[writer], stderr=subprocess.DEVNULL)
        os.close(writer)
        with open(reader) as number:
            self.display = ":" + number.readline().strip()
        assert self.display != ":", "Xvfb did not start"
        self.environment = {**os.environ, "DISPLAY": self.display}

    def close(self):
        self.server.terminate()
        self.server.wait()

    def xdotool(self, *words):
        command = ["xdotool", *map(str, words)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True).stdout


class Window:
    """It is put in the screen's corner, so its pixels are the screen's."""

    def __init__(self, desktop, command, folder, environment):
        self.desktop, self.do, self.log = desktop, desktop.xdotool, Path(folder) / "window.log"
        self.do("mousemove", 5, 5)
        with self.log.open("w") as log:
            environment = environment | {"DISPLAY": desktop.display}
            self.process = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
        self.id = self.wait(lambda: self.do("search", "--onlyvisible", "--name", "Hubble").strip(), "the window")
        self.do("windowmove", self.id, 0, 0)

    def wait(self, condition, what):
        def while_alive():
            assert self.process.poll() is None, self.log.read_text()
            return condition()

        return wait_for(while_alive, what)

    def size(self):
        fields = dict(line.split("=") for line in self.do("getwindowgeometry", "--shell", self.id).split())
        return int(fields["WIDTH"]), int(fields["HEIGHT"])

    def grab(self, width, height):
        return np.asarray(ImageGrab.grab((0, 0, width, height), xdisplay=self.desktop.display)).astype(int)

    def key(self, *names):
        self.do("key", *names)

    def click(self, x, y, button=1, times=1):
        self.do("mousemove", x, y, "click", "--repeat", times, "--delay", 30, button)

    def drag(self, start, end, button=1):
        halfway = [(a + b) // 2 for a, b in zip(start, end, strict=True)]
        moves = ["mousemove", *halfway, "sleep", 0.05, "mousemove", *end, "sleep", 0.05]
        self.do("mousemove", *start, "mousedown", button, *moves, "mouseup", button)

    def command(self, line):
        self.do("type", "--delay", 2, f":{line}")
        self.key("Return")

    def press_close_button(self):
        """Sends WM_DELETE_WINDOW, as a window manager would."""
        xlib, word = ctypes.CDLL("libX11.so.6"), ctypes.c_long
        xlib.XOpenDisplay.restype = ctypes.c_void_p
        display = ctypes.c_void_p(xlib.XOpenDisplay(self.desktop.display.encode()))
        protocols, delete = (xlib.XInternAtom(display, name, 0) for name in (b"WM_PROTOCOLS", b"WM_DELETE_WINDOW"))
        client_message, window = 33, int(self.id)
        event = (word * 24)(client_message, 0, 0, 0, window, protocols, 32, delete)
        xlib.XSendEvent(display, word(window), 0, word(0), event)
        xlib.XCloseDisplay(display)

    def exit_status(self):
        return self.process.wait(PATIENCE)

    def cpu_seconds(self):
        """Of each process: the launcher, if there is one, and its ranks."""
        tasks = Path(f"/proc/{self.process.pid}/task").iterdir()
        children = [pid for task in tasks for pid in (task / "children").read_text().split()]
        stats = [Path(f"/proc/{pid}/stat").read_text().rsplit(")")[-1].split() for pid in [self.process.pid, *children]]
        return np.array([int(stat[11]) + int(stat[12]) for stat in stats]) / os.sysconf("SC_CLK_TCK")

    def end(self):
        if self.process.poll() is None:
            self.process.terminate()
            try:
                self.process.wait(10)
            except subprocess.TimeoutExpired:
                self.process.kill()
