"""The server's guards, tried on our own server."""

import http.client
import json
from pathlib import Path
from urllib.parse import urlsplit

import pytest


def ask(server, method, path, body=None, **headers):
    connection = http.client.HTTPConnection(urlsplit(server[0]).netloc, timeout=60)
    connection.request(method, path, body, {name.replace("_", "-"): value for name, value in headers.items()})
    response = connection.getresponse()
    return response.status, response.read()


def test_it_listens_on_loopback_alone(server):
    port = f":{urlsplit(server[0]).port:04X}"
    sockets = [line.split() for table in Path("/proc/net").glob("tcp*") for line in table.read_text().splitlines()]
    assert [row[1] for row in sockets if row[1].endswith(port) and row[3] == "0A"] == ["0100007F" + port]


@pytest.mark.parametrize(
    "headers",
    [{"Host": "example.org"}, {"Origin": "http://example.org"}, {"Origin": "null"}, {"Origin": "http://127.0.0.1:1"}],
)
def test_other_sites_are_refused(server, headers):
    assert ask(server, "GET", "/")[0] == 200
    assert ask(server, "GET", "/", **headers)[0] == ask(server, "POST", "/api/score", b"{}", **headers)[0] == 403


def test_an_upload_that_is_too_large_is_refused_unread(server):
    assert ask(server, "POST", "/api/transcribe", Content_Length="5000000000")[0] == 413
    assert ask(server, "POST", "/api/score", Content_Length="200000000")[0] == 413
    assert ask(server, "POST", "/api/score", Transfer_Encoding="chunked")[0] == 411


@pytest.mark.parametrize("path", ["/../models/hearing.onnx", "/%2e%2e/web/app.js", "//etc/passwd", "/absent.js"])
def test_only_the_pages_files_are_served(server, path):
    assert ask(server, "GET", path)[0] == 404


def test_no_option_names_a_file(server):
    status, body = ask(server, "POST", "/api/score?beats=/etc/passwd", b'{"notes": []}')
    assert (status, json.loads(body)) == (400, {"error": '"beats" is not an option'})


def test_notes_come_as_they_are_heard_and_no_file_is_left(server, audio):
    lines = [json.loads(line) for line in ask(server, "POST", "/api/transcribe", audio.read_bytes())[1].splitlines()]
    assert "heard" in lines[0]
    assert len(lines[-1]["transcription"]["notes"]) > 80
    assert list(server[1].iterdir()) == []


def test_a_port_in_use_is_named(server, earscore):
    port = str(urlsplit(server[0]).port)
    assert f"port {port} is in use" in earscore("serve", "--port", port, "--no-open", status=1).stderr
