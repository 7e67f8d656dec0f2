"""Downloads, from a server on the loopback interface that the test starts."""

import hashlib
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pooch
import pytest

from foldlab.data import download
from foldlab.data.download import Download
from foldlab.errors import FoldlabError

CONTENT = b"a made-up file\n" * 2000


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if self.path == "/silent":
            self.server.finished.wait()
            return
        if self.path == "/gone":
            self.send_error(404)
            return
        body = b"<html>Sign in to the wifi</html>" if self.path == "/portal" else CONTENT
        self.send_response(200)
        if self.path != "/unsized":
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:5000] if self.path == "/partial" else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(pooch, "os_cache", lambda name: tmp_path / "cache")
    return tmp_path / "cache"


@pytest.fixture
def server(cache, monkeypatch):
    monkeypatch.delenv("FOLDLAB_OFFLINE")
    monkeypatch.delenv("FOLDLAB_DATA", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.asked, running.finished = [], threading.Event()
        threading.Thread(target=running.serve_forever, args=[0.01]).start()
        yield running
        running.finished.set()
        running.shutdown()


def served(server, *paths, port=None):
    urls = tuple(f"http://127.0.0.1:{port or server.server_port}/{path}" for path in paths)
    return Download("file.gz", hashlib.sha256(CONTENT).hexdigest(), urls, "Made-up terms.")


@pytest.mark.parametrize("path", ["good", "unsized"])
def test_a_download_states_its_terms_shows_progress_and_is_cached(server, cache, capsys, path):
    assert served(server, path).fetch().read_bytes() == CONTENT
    out, err = capsys.readouterr()
    assert out.index("Made-up terms.") < out.index("B/s")
    assert err == ""
    assert served(server, path).fetch() == cache / "file.gz"
    assert server.asked == [f"/{path}"]
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize("first", ["gone", "partial", "portal"])
def test_the_second_url_stands_in_for_the_first(server, cache, first):
    assert served(server, first, "good").fetch().read_bytes() == CONTENT
    assert list(cache.iterdir()) == [cache / "file.gz"]


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("gone", "the server answered 404"),
        ("partial", "the connection broke part-way"),
        ("portal", "wrong checksum"),
        ("silent", "no answer from the server"),
    ],
)
def test_a_failure_is_one_message_and_leaves_no_file(server, cache, monkeypatch, path, cause):
    if path == "silent":
        monkeypatch.setattr(download, "_PATIENCE", 0.05)
    file = served(server, path, path)
    with pytest.raises(FoldlabError, match="FOLDLAB_DATA") as raised:
        file.fetch()
    assert str(raised.value).count(cause) == 1
    assert file.urls[0] in str(raised.value)
    assert list(cache.iterdir()) == []


def test_a_refused_connection_is_reported(server):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        with pytest.raises(FoldlabError, match="no answer from the server"):
            served(server, "good", port=not_listening.getsockname()[1]).fetch()


def test_a_damaged_cached_copy_is_replaced(server, cache):
    cache.mkdir()
    (cache / "file.gz").write_bytes(CONTENT[:10])
    with pytest.raises(FoldlabError):
        served(server, "gone").fetch()
    assert list(cache.iterdir()) == []
    assert served(server, "good").fetch().read_bytes() == CONTENT


def test_a_cache_that_cannot_be_written_is_reported(server, cache):
    cache.write_text("a file, where the folder should be")
    with pytest.raises(FoldlabError, match="cannot write to"):
        served(server, "good").fetch()


def test_offline_makes_no_request_but_uses_the_cache(server, cache, monkeypatch):
    monkeypatch.setenv("FOLDLAB_OFFLINE", "1")
    with pytest.raises(FoldlabError, match="FOLDLAB_OFFLINE forbids"):
        served(server, "good").fetch()
    cache.mkdir()
    (cache / "file.gz").write_bytes(CONTENT)
    assert served(server, "good").fetch() == cache / "file.gz"
    assert server.asked == []


def test_a_supplied_copy_is_used_and_never_deleted(server, tmp_path, monkeypatch):
    monkeypatch.setenv("FOLDLAB_DATA", str(tmp_path))
    supplied = tmp_path / "file.gz"
    supplied.write_bytes(CONTENT)
    assert served(server, "good").fetch() == supplied
    supplied.write_bytes(b"something else")
    with pytest.raises(FoldlabError, match="damaged or is another file"):
        served(server, "good").fetch()
    assert supplied.read_bytes() == b"something else"
    assert server.asked == []


def test_a_folder_without_the_file_is_named(server, tmp_path, monkeypatch):
    monkeypatch.setenv("FOLDLAB_DATA", str(tmp_path))
    with pytest.raises(FoldlabError) as raised:
        served(server, "gone").fetch()
    assert f"it is not in {tmp_path}" in str(raised.value)
