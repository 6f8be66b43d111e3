import gzip
import hashlib
import io
import socket
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from bench.core.errors import Unavailable
from bench.datasets import transfer
from bench.datasets.downloads import Download
from support import write

CONTENT = b"1 2 3\n" * 500
PACKED = gzip.compress(CONTENT)
LONG = CONTENT * 100


@pytest.fixture(autouse=True)
def online_without_waiting(monkeypatch):
    """Every address in this file is on loopback."""
    monkeypatch.delenv("BENCH_OFFLINE")
    monkeypatch.setattr(transfer, "PAUSES", (0, 0))


class Files(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if self.path == "/busy.gz":
            return self.send_error(503) if len(self.server.asked) < 3 else self.send(200, PACKED, len(PACKED))
        if self.path == "/flaky.txt":
            start = int(self.headers.get("Range", "bytes=0-")[6:-1])
            self.server.starts.append(start)
            return self.send(206 if start else 200, LONG[start : start + self.server.piece], len(LONG) - start)
        zipped = io.BytesIO()
        with zipfile.ZipFile(zipped, "w") as archive:
            archive.writestr("readme.html", "")
            archive.writestr("e.edges", CONTENT)
        bodies = {"/good.gz": PACKED, "/plain.txt": CONTENT, "/repacked.zip": zipped.getvalue()}
        bodies |= {"/wrong.gz": gzip.compress(b"9 9 9\n"), "/short.gz": PACKED[:20], "/broken.gz": PACKED[:20]}
        body = bodies.get(self.path, b"")
        status = 200 if body else 302 if self.path == "/moved.gz" else 404
        return self.send(status, body, len(PACKED if self.path == "/broken.gz" else body))

    def send(self, status, body, length):
        self.send_response(status)
        self.send_header("Location", "/good.gz")
        self.send_header("Content-Length", str(length))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Files) as server:
        server.asked, server.starts = [], []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def download(port, *names, **options):
    sources = tuple(f"http://127.0.0.1:{port}/{name}" for name in names)
    return Download("edges.gz", sources, hashlib.sha256(CONTENT).hexdigest(), **options)


@pytest.mark.parametrize("name", ["good.gz", "moved.gz", "plain.txt", "repacked.zip"])
def test_the_content_is_pinned_and_the_container_is_not(server, name):
    assert gzip.decompress(download(server.server_port, name).fetch().read_bytes()) == CONTENT


@pytest.mark.parametrize(
    ("name", "cause"),
    [("wrong.gz", "wrong hash"), ("short.gz", "cut short"), ("broken.gz", "cut short"), ("gone.gz", "HTTP 404")],
)
def test_a_bad_source_leaves_nothing_and_the_second_is_tried(server, name, cause):
    file = download(server.server_port, name)
    with pytest.raises(Unavailable, match=cause):
        file.fetch()
    assert list(file.path.parent.iterdir()) == []
    assert download(server.server_port, name, "good.gz").fetch().read_bytes() == PACKED


def test_the_mirror_comes_first_and_a_damaged_copy_is_replaced(server, monkeypatch):
    write("mirror/edges.gz", "").write_bytes(PACKED)
    monkeypatch.setenv("BENCH_MIRROR", "mirror")
    file = download(server.server_port, "good.gz")
    file.fetch().write_bytes(PACKED[:9])
    assert file.fetch().read_bytes() == PACKED
    assert server.asked == []


def test_a_large_download_says_its_size(server, capsys):
    download(server.server_port, "good.gz", mib=1800).fetch()
    assert "1,800 MB" in capsys.readouterr().err


def test_without_a_connection_it_says_which_file_to_put_where(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(Unavailable, match=r"Cannot get edges.gz .*no connection.*BENCH_MIRROR.*downloads/edges.gz"):
            download(deaf.getsockname()[1], "good.gz").fetch()


def test_offline_asks_no_server(server, monkeypatch):
    monkeypatch.setenv("BENCH_OFFLINE", "1")
    with pytest.raises(Unavailable, match="BENCH_OFFLINE"):
        download(server.server_port, "good.gz").fetch()
    assert server.asked == []


def test_a_busy_server_is_tried_again_and_a_missing_file_is_not(server):
    assert download(server.server_port, "busy.gz").fetch().read_bytes() == PACKED
    with pytest.raises(Unavailable):
        replace(download(server.server_port, "gone.gz"), name="other.gz").fetch()
    assert server.asked == ["/busy.gz"] * 3 + ["/gone.gz"]


def flaky(server, piece):
    server.piece = piece
    return replace(download(server.server_port, "flaky.txt"), sha256=hashlib.sha256(LONG).hexdigest())


def test_a_broken_download_goes_on_from_where_it_was(server):
    assert gzip.decompress(flaky(server, 2**16).fetch().read_bytes()) == LONG
    assert server.starts == [0, 2**16, 2 * 2**16, 3 * 2**16, 4 * 2**16]


@pytest.mark.parametrize(("damaged", "starts"), [(False, [2**16]), (True, [2**16, 0])])
def test_a_later_fetch_goes_on_too_unless_the_file_has_changed(server, monkeypatch, damaged, starts):
    with monkeypatch.context() as patch:
        patch.setattr(transfer, "PAUSES", ())
        with pytest.raises(Unavailable, match="cut short"):
            flaky(server, 2**16).fetch()
    file = flaky(server, len(LONG))
    if damaged:
        next(file.path.parent.iterdir()).write_bytes(b"x" * 2**16)
    assert gzip.decompress(file.fetch().read_bytes()) == LONG
    assert (server.starts[1:], list(file.path.parent.iterdir())) == (starts, [file.path])


def test_a_failed_handshake_and_a_dead_proxy_are_named(server, monkeypatch):
    file = download(server.server_port, "good.gz")
    with pytest.raises(Unavailable, match="certificate"):
        replace(file, sources=(file.sources[0].replace("http:", "https:"),)).fetch()
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("no_proxy", "")
        monkeypatch.setenv("NO_PROXY", "")
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(Unavailable, match="the proxy failed"):
            file.fetch()


@pytest.mark.parametrize("name", ["upstream.zip", "upstream.txt", "edges"])
def test_the_mirror_takes_the_file_as_upstream_offers_it(server, monkeypatch, name):
    path = write(f"mirror/{name}", CONTENT.decode())
    if name.endswith(".zip"):
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("inner/edges", CONTENT)
            archive.writestr("inner/other.npy", "")
    monkeypatch.setenv("BENCH_MIRROR", "mirror")
    file = download(server.server_port, "upstream.zip", "upstream.txt")
    assert (gzip.decompress(file.fetch().read_bytes()), server.asked) == (CONTENT, [])
