"""Clients of `hubble --serve`, for its benchmark and its tests."""

import contextlib
import http.client
import json
import queue
import shutil
import socket
import struct
import threading
import time
from typing import Any
from urllib.parse import urlsplit


class Client:
    """One connection that is kept alive."""

    def __init__(self, url: str) -> None:
        parts = urlsplit(url)
        self.token = parts.query.removeprefix("token=")
        self.connection = http.client.HTTPConnection(parts.netloc, timeout=60)

    def open(
        self, path: str, body: str | None = None, headers: dict[str, str] | None = None
    ) -> http.client.HTTPResponse:
        headers = {"Authorization": f"Bearer {self.token}", **(headers or {})}
        self.connection.request("GET" if body is None else "POST", path, body and body.encode(), headers)
        return self.connection.getresponse()

    def fetch(self, path: str, body: str | None = None) -> bytes:
        response = self.open(path, body)
        answer = response.read()
        if response.status != 200:
            raise RuntimeError(f"{path}: {response.status} {answer!r}")
        return answer


class Feed:
    """What a page does, without the browser."""

    def __init__(self, url: str) -> None:
        self.reader, self.writer = Client(url), Client(url)
        self.stream = self.reader.open("/page-feed")
        self.state: dict[str, Any] = {}
        self.id = 0

    def take(self, acknowledge: bool = True) -> tuple[dict[str, Any], bytes]:
        lengths = struct.unpack("<II", self.stream.read(8))
        record, picture = json.loads(self.stream.read(lengths[0])), self.stream.read(lengths[1])
        record["arrived"] = time.perf_counter()
        self.id = record.get("feed", self.id)
        self.state.update(record.get("state", {}))
        if acknowledge and "serial" in record:
            self.send(f"ack {self.id} {record['serial']} 0 0")
        return record, picture

    def send(self, events: str) -> None:
        self.writer.fetch("/page-events", events)

    def take_frame(self) -> dict[str, Any]:
        while "frame" not in (record := self.take()[0]).get("state", {}):
            pass
        return record

    def settle(self) -> None:
        while not self.take()[0].get("picture", {}).get("completes"):
            pass


class SlowLink:
    """A proxy on loopback, in front of a URL on loopback. Each way, all its connections share one rate."""

    def __init__(self, url: str, bits_a_second: float, round_trip: float) -> None:
        self.target = urlsplit(url).port
        self.rate, self.delay = bits_a_second / 8, round_trip / 2
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = url.replace(f":{self.target}/", f":{self.listener.getsockname()[1]}/")
        self.free_at = [0.0, 0.0]
        self.lock = threading.Lock()
        self.sockets: list[socket.socket] = []
        self.is_up = True
        threading.Thread(target=self._accept, daemon=True).start()

    def drop(self) -> None:
        self.is_up = False
        for end in self.sockets:
            with contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self.drop()
        self.listener.shutdown(socket.SHUT_RDWR)

    def _accept(self) -> None:
        with contextlib.suppress(OSError):
            while near := self.listener.accept()[0]:
                if not self.is_up:
                    near.close()
                    continue
                far = socket.create_connection(("127.0.0.1", self.target))
                for way, (source, sink) in enumerate([(near, far), (far, near)]):
                    sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    self.sockets.append(sink)
                    packets: queue.SimpleQueue[tuple[float, bytes]] = queue.SimpleQueue()
                    threading.Thread(target=self._take, args=(source, packets, way), daemon=True).start()
                    threading.Thread(target=self._deliver, args=(packets, sink), daemon=True).start()

    def _take(self, source: socket.socket, packets: queue.SimpleQueue[tuple[float, bytes]], way: int) -> None:
        with contextlib.suppress(OSError):
            while packet := source.recv(8192):
                with self.lock:
                    self.free_at[way] = max(self.free_at[way], time.monotonic()) + len(packet) / self.rate
                    packets.put((self.free_at[way] + self.delay, packet))
        packets.put((0, b""))

    def _deliver(self, packets: queue.SimpleQueue[tuple[float, bytes]], sink: socket.socket) -> None:
        with contextlib.suppress(OSError):
            for due, packet in iter(packets.get, (0, b"")):
                time.sleep(max(0, due - time.monotonic()))
                sink.sendall(packet)
            sink.shutdown(socket.SHUT_WR)


def start_chromium() -> Any:
    """Headless, and able to reach loopback alone."""
    from selenium import webdriver

    browser, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not browser or not driver:
        raise FileNotFoundError("chromium and chromedriver are needed")
    options = webdriver.ChromeOptions()
    options.binary_location = browser
    for flag in (
        "--headless=new",
        "--no-sandbox",
        "--disable-gpu",
        "--disable-dev-shm-usage",
        "--disable-background-networking",
        "--disable-component-update",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        "--window-size=1360,940",
    ):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(options, webdriver.ChromeService(driver))
