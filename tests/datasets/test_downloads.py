import gzip
import hashlib
import io
import socket
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from bench.core.errors import Unavailable
from bench.datasets.downloads import Download
from support import write

CONTENT = b"1 2 3\n" * 500
PACKED = gzip.compress(CONTENT)


class Files(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        zipped = io.BytesIO()
        with zipfile.ZipFile(zipped, "w") as archive:
            archive.writestr("readme.html", "")
            archive.writestr("e.edges", CONTENT)
        bodies = {"/good.gz": PACKED, "/plain.txt": CONTENT, "/repacked.zip": zipped.getvalue()}
        bodies |= {"/wrong.gz": gzip.compress(b"9 9 9\n"), "/short.gz": PACKED[:20], "/broken.gz": PACKED[:20]}
        body = bodies.get(self.path, b"")
        self.send_response(200 if body else 302 if self.path == "/moved.gz" else 404)
        self.send_header("Location", "/good.gz")
        self.send_header("Content-Length", str(len(PACKED if self.path == "/broken.gz" else body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Files) as server:
        server.asked = []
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
