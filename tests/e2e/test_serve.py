"""The server's routes, refusals and limits, on loopback."""

import io
import os
import re
import select
import signal
import socket
import subprocess
from pathlib import Path

import numpy as np
import pytest
from conftest import BIN, Hubble
from PIL import Image
from serving import Client, Feed, served

GALAXY = ("--sample", "galaxy", "--particles", 20000, "--size", "320x200", "--family", "all")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with served(Hubble(tmp_path_factory.mktemp("served")), *GALAXY) as running:
        running.run("center 0,0,0\nwidth 30")
        yield running


def request(server, target="/api/state?token={token}", *headers, method="GET", host="127.0.0.1", body=""):
    head = [f"{method} {target} HTTP/1.1", *([f"Host: {host}"] if host else []), *headers]
    return ("\r\n".join(head).replace("{token}", server.token) + "\r\n\r\n" + body).encode()


def connect(server):
    return socket.create_connection(server.address, timeout=20)


def status_on(connection):
    return int(connection.recv(1 << 16).split()[1])


def status_of(server, *arguments, **options):
    with connect(server) as connection:
        connection.sendall(request(server, *arguments, **options))
        return status_on(connection)


def refusal_of(server, body, route="/api/command"):
    before = server.state()["values"]
    response = server.client.open(route, body)
    reason = response.read().decode()
    assert response.status == 400, reason
    assert server.state()["values"] == before
    return reason


def test_downloads_are_the_files_that_a_flag_writes_and_the_script_replays(hubble):
    with served(hubble, *GALAXY) as server:
        server.run("center 1,0,0\nfamily gas\nrotate x,-50\nwidth 25")
        values, picture = server.client.fetch("/api/map.npy"), server.client.fetch("/api/picture.png")
        (hubble.folder / "replay").write_bytes(server.client.fetch("/api/script"))
    for flags in (("--center", "1,0,0", "--family", "gas", "--rotate", "x,-50", "--width", 25), ("--script", "replay")):
        saved = hubble.map(*GALAXY, *flags, "-o", "saved.png")
        np.testing.assert_allclose(np.load(io.BytesIO(values)), saved, rtol=1e-4, atol=1e-6 * saved.max())
        difference = np.int16(Image.open(io.BytesIO(picture))) - np.int16(Image.open(hubble.folder / "saved.png"))
        assert abs(difference).max() <= 1  # Threads add in any order.


def test_a_feed_gives_a_jpeg_and_then_the_exact_pixels(server):
    server.run("bare")
    feed = Feed(server.url)
    pieces = []
    while not (pieces and pieces[-1][0]["completes"]):
        record, picture = feed.take()
        if picture:
            pieces.append((record["picture"], Image.open(io.BytesIO(picture))))
    assert pieces[0][1].format == "JPEG"
    shown = Image.new("RGB", (320, 200))
    for piece, image in pieces:
        shown.paste(image, (0, piece["top"]))
    saved = Image.open(io.BytesIO(server.client.fetch("/api/picture.png")))
    assert abs(np.int16(shown) - np.int16(saved)).max() <= 1

    server.run("no-bare")  # The labels travel apart, so no pixel is sent again.
    assert "picture" not in feed.take_frame()


@pytest.mark.parametrize("path", ["/", "/api/state", "/api/map.npy", "/api/script", "/page-feed", "/nothing"])
def test_every_route_needs_the_token(server, path):
    nearly = server.token[:-1] + ("0" if server.token[-1] != "0" else "1")
    for query in ("", "?token=", f"?token={nearly}", f"?token={server.token[:-1]}", "?token={token}0"):
        assert status_of(server, path + query) == 401
    assert status_of(server, path, f"Authorization: Bearer {nearly}") == 401
    assert status_of(server, path + "?token={token}") == (404 if path == "/nothing" else 200)


def test_commands_and_the_pages_files_need_the_token(server):
    assert status_of(server, "/api/command", "Content-Length: 7", method="POST", body="width 1") == 401
    assert server.state()["values"]["width"] == "30"
    assert status_of(server, "/page/" + "0" * 32 + "/main.js") == 401
    assert status_of(server, "/page/{token}/main.js") == 200
    assert status_of(server, "/page/{token}/../../server.log") == 404


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:9", 200), ("[::1]:9", 200), ("other.invalid", 403), ("localhost.other.invalid", 403), (None, 403)],
)
def test_other_host_names_are_refused(server, host, status):
    assert status_of(server, host=host) == status


@pytest.mark.parametrize(
    ("header", "status"),
    [
        ("Origin: http://127.0.0.1", 200),
        ("Origin: http://127.0.0.1:9", 403),
        ("Origin: http://other.invalid", 403),
        ("Origin: null", 403),
        ("Sec-Fetch-Site: same-site", 403),
        ("Sec-Fetch-Site: cross-site", 403),
    ],
)
def test_other_origins_are_refused(server, header, status):
    assert status_of(server, "/api/state?token={token}", header) == status


def test_a_link_from_elsewhere_opens_the_page_but_a_frame_does_not(server):
    assert status_of(server, "/?token={token}", "Sec-Fetch-Site: cross-site", "Sec-Fetch-Dest: document") == 200
    assert status_of(server, "/?token={token}", "Sec-Fetch-Site: cross-site", "Sec-Fetch-Dest: iframe") == 403


@pytest.mark.parametrize(
    "command",
    [
        *(f"{name} made.png" for name in ("save", "write", "record", "cache")),
        *(f"{name} server.log" for name in ("script", "config", "spheres", "view-from", "param", "density", "hsm")),
        "mark-ids server.log",
        "screenshot",
        "save-profile made.csv",
        "listen 127.0.0.1",
        "next threads",
        "quit",
        "plugin ./made.so",
        "plugins ./made.so",
    ],
)
def test_a_request_names_no_path_and_loads_no_library(server, command):
    reason = refusal_of(server, command)
    assert any(words in reason for words in ("browser", "is a library", "not an option with")), reason
    server.client.fetch("/page-events", f"run {command}")
    server.client.fetch("/api/map.npy")  # The commands before it are over.
    assert [path.name for path in server.log.parent.iterdir()] == ["server.log"]


def test_a_loaded_library_takes_numbers_from_a_request_but_no_text(hubble):
    library = f"'{BIN.parent / 'tests/plugin/probe.so'}'"
    with served(hubble, *GALAXY, "--plugin", f"{library} log=a") as server:
        server.run(f"plugin-set {library} gain=3")
        assert [one["value"] for one in server.state()["plugins"][0]["parameters"]] == ["3", "", "a"]
        assert "could name a file" in refusal_of(server, f"plugin-set {library} log=b")


def test_no_option_for_a_browser_takes_a_file(server):
    assert [one["name"] for one in server.state()["options"] if one["placeholder"] in ("FILE", "DIR")] == []


def test_a_bad_command_says_why_and_changes_nothing(server):
    assert "did you mean 'width'" in refusal_of(server, "widthh 3")
    assert "line 2" in refusal_of(server, "width 3\nmode sideways")
    assert "nothing" in refusal_of(server, "quantity nothing")
    for event in ("turn 0 0 nan 1", "pan 1", "zoom 0.5 0.5 -1", "resize 0 0", "explode"):
        refusal_of(server, event, "/page-events")


def test_the_picture_has_a_largest_size(server):
    for size in ("4097x10", "10X4097", "1e4", "10,5000"):
        assert "4096" in refusal_of(server, f"size {size}")
        assert "4096" in refusal_of(server, f"run --SIZE={size}", "/page-events")
    assert "4096" in refusal_of(server, "resize 10 4097", "/page-events")
    server.run("size 4096x1\nsize 320x200")


def test_long_requests_are_refused_before_they_are_read(server):
    post = ("/api/command?token={token}",)
    assert status_of(server, *post, "Content-Length: 65536", method="POST", body="#" * 65536) == 200
    assert status_of(server, *post, "Content-Length: 65537", method="POST") == 413
    assert status_of(server, *post, "Transfer-Encoding: chunked", method="POST") == 411
    assert status_of(server, *post, "Content-Length: -1", method="POST") in (400, 411)
    assert status_of(server, "/?token={token}", *["Padding: " + "x" * 1000] * 17) == 431
    assert status_of(server, "/?token={token}", "Range: bytes=" + "0-0," * 2000 + "0-0") == 200
    assert status_of(server, "no such thing", method="\x01") == 400


def replies_to(server, *requests):
    """All that the server says to requests that are sent together, until it closes the connection."""
    with connect(server) as connection:
        connection.sendall(b"".join(requests))
        return connection.makefile("rb").read()


def test_the_limit_on_a_head_is_exact_and_holds_for_each_request(server):
    def padded(size, *headers):
        bare = len(request(server, "/api/script?token={token}", "Padding: ", *headers))
        return request(server, "/api/script?token={token}", "Padding: " + "x" * (size - bare), *headers)

    replies = replies_to(server, padded(16384), padded(16384), padded(16385), padded(200))
    assert re.findall(rb"HTTP/1.1 (\d+)", replies) == [b"200", b"200", b"431"]


def test_requests_that_come_together_are_answered_in_order(server):
    replies = replies_to(
        server,
        request(server, "/api/command?token={token}", "Content-Length: 8", method="POST", body="widthh 3"),
        request(server, "/nothing?token={token}", method="HEAD"),
        request(server, "/api/%73cript?a&b=%&c=%4&%74oken={token}", "Connection: close"),
        request(server),
    )
    assert re.findall(rb"HTTP/1.1 (\d+)", replies) == [b"400", b"404", b"200"]
    assert b"no such route" not in replies  # A reply to HEAD has no body.
    assert replies.count(b"Cache-Control: no-store") == replies.count(b"frame-ancestors 'none'") == 3


def test_stalled_clients_block_nobody_and_are_dropped(server):
    stalled_feed = Feed(server.url)
    with connect(server) as half_head, connect(server) as half_body, connect(server) as deaf:
        half_head.sendall(request(server)[:-4])
        half_body.sendall(request(server, "/api/command?token={token}", "Content-Length: 9", method="POST", body="w"))
        deaf.sendall(request(server, "/api/map.npy?token={token}") * 60)  # More than the sockets' buffers hold.
        feed = Feed(server.url)
        for _ in range(20):
            feed.send("turn 0.5 0.5 0.51 0.5")
            feed.take_frame()
        assert status_on(half_head) == status_on(half_body) == 408
    # The page that took nothing has no backlog to work through.
    serials = [stalled_feed.take()[0].get("state", {}).get("frame", {}).get("serial", 0) for _ in range(5)]
    assert max(serials) >= feed.state["frame"]["serial"]


def test_connections_are_limited_and_strangers_give_way(hubble):
    with served(hubble, *GALAXY) as server:
        strangers = [connect(server) for _ in range(80)]
        clients = [Client(server.url) for _ in range(64)]
        for client in clients:
            client.fetch("/api/script")
        assert all(stranger.recv(1) == b"" for stranger in strangers)
        assert status_of(server) == 503
        clients[0].fetch("/api/script")


def test_it_listens_on_loopback_alone_and_prints_the_tunnel(server):
    port = server.address[1]
    rows = [row.split() for row in Path("/proc/net/tcp").read_text().splitlines()]
    assert [row[1] for row in rows if row[1].endswith(f":{port:04X}") and row[3] == "0A"] == [f"0100007F:{port:04X}"]
    assert f"ssh -N -L {port}:127.0.0.1:{port} " in server.log.read_text()
    assert "warning" not in server.log.read_text()
    assert server.token not in server.log.read_text()


def test_listen_warns_and_each_run_has_its_own_token(hubble, server):
    with served(hubble, *GALAXY, "--listen", "127.0.0.2") as other:
        assert other.url.startswith("http://127.0.0.2:")
        assert other.state()["title"] == "galaxy"
        assert "warning: listening on 127.0.0.2" in other.log.read_text()
        assert other.token != server.token and len(other.token) == 32


def test_a_port_in_use_is_an_error(hubble, server):
    assert "--serve 0" in hubble(*GALAXY, "--serve", server.address[1], status=1).stderr


@pytest.mark.parametrize("line", ["serve = 0", "listen = 127.0.0.2"])
def test_a_config_in_the_working_directory_cannot_start_the_server(hubble, line):
    (hubble.folder / "hubble.conf").write_text(line)
    done = hubble(*GALAXY, status=2)
    assert "hubble.conf" in done.stderr and "http" not in done.stdout


def test_ctrl_c_tells_the_page_and_ends_every_rank(hubble):
    with served(hubble, *GALAXY) as server, connect(server):
        feed = Feed(server.url)
        feed.settle()
        server.process.send_signal(signal.SIGINT)
        while "closed" not in feed.take(acknowledge=False)[0]:
            pass
        assert server.process.wait(20) == 0

    with served(hubble, *GALAXY, ranks=3) as server:
        Feed(server.url).settle()
        children = subprocess.check_output(["ps", "-o", "pid=", "--ppid", str(server.process.pid)]).split()
        ranks = [os.pidfd_open(int(child)) for child in children]
        assert len(ranks) == 3
        server.process.send_signal(signal.SIGINT)
        assert all(select.select([rank], [], [], 20)[0] for rank in ranks)
