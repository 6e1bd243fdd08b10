"""Starts `hubble --serve` on loopback."""

import contextlib
import json
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
from conftest import ROOT

sys.path.append(str(ROOT / "tools/benchmark/peers"))
from web_clients import Client, Feed, SlowLink, start_chromium  # noqa: E402

__all__ = ["Client", "Feed", "SlowLink", "served", "start_chromium"]


class Server:
    def __init__(self, process, log):
        self.process, self.log = process, log
        self.url = process.stdout.readline().strip()
        assert self.url, log.read_text()
        parts = urlsplit(self.url)
        self.address = (parts.hostname, parts.port)
        self.client = Client(self.url)
        self.token = self.client.token

    def run(self, commands):
        return self.client.fetch("/api/command", commands).decode()

    def state(self):
        return json.loads(self.client.fetch("/api/state"))


@contextlib.contextmanager
def served(hubble, *arguments, ranks=1):
    if not hubble.has("WEB"):
        pytest.skip("this build cannot serve")
    log = hubble.folder / "server.log"
    with (
        log.open("w") as errors,
        hubble.start(*arguments, "--serve", 0, ranks=ranks, stdout=subprocess.PIPE, stderr=errors) as process,
    ):
        try:
            yield Server(process, log)
        finally:
            process.terminate()
