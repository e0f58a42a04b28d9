"""The server's guards, tried on our own server."""

import http.client
import json
import re
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from conftest import COMMAND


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


def test_no_option_or_edit_names_a_file(server, tmp_path):
    taps = tmp_path / "taps.txt"
    taps.write_text("0\n0.5\n1\n1.5\n")
    work = '{"notes": [{"onset": 0, "offset": 1, "pitch": 60}]}'
    status, body = ask(server, "POST", f"/api/export/json?beats={taps}", work)
    assert (status, json.loads(body)) == (400, {"error": '"beats" is not an option'})
    request = json.dumps({"edits": [{"edit": "hints", "beats": str(taps)}], "width": 110})
    status, body = ask(server, "POST", "/api/score", f"{request}\n{work}")
    assert (status, "beats" in json.loads(body)["error"]) == (400, True)


def patched(old, parts):
    units = old.encode("utf-16-le")
    return "".join(
        part if isinstance(part, str) else units[2 * part[0] : 2 * part[1]].decode("utf-16-le") for part in parts
    )


def test_an_edit_travels_as_what_it_changed(server):
    def score(text="", **request):
        return json.loads(ask(server, "POST", "/api/score", f"{json.dumps(request)}\n{text}".encode())[1])

    notes = [{"onset": index / 2, "offset": index / 2 + 0.4, "pitch": 60 + index % 8} for index in range(400)]
    work = json.dumps({"title": "} ♭ 𝄞 {", "notes": notes}, ensure_ascii=False)
    opened = score(work)
    before = patched(work, opened["step"]["forward"])
    step = score(digest=opened["digest"], edits=[{"edit": "move", "notes": [200], "semitones": 12}])["step"]
    after = patched(before, step["forward"])
    assert (json.loads(after)["title"], json.loads(after)["notes"][200]["pitch"]) == ("} ♭ 𝄞 {", 72)
    assert patched(after, step["back"]) == before
    assert len(json.dumps(step)) < len(before) / 20
    assert score(digest="forgotten") == {}

    lines = before.splitlines(keepends=True)
    lines[50:350] = reversed(lines[50:350])
    shuffled = "".join(lines)
    step = score(shuffled)["step"]
    assert json.loads(patched(shuffled, step["forward"]))["notes"] == json.loads(before)["notes"]
    assert patched(patched(shuffled, step["forward"]), step["back"]) == shuffled


def test_notes_come_as_they_are_heard_and_no_file_is_left(server, audio):
    lines = [json.loads(line) for line in ask(server, "POST", "/api/transcribe", audio.read_bytes())[1].splitlines()]
    assert "heard" in lines[0]
    assert len(lines[-1]["transcription"]["notes"]) > 80
    assert list(server[1].iterdir()) == []


def test_a_stall_before_or_within_a_request_ends_nothing(server, midi):
    address, body = urlsplit(server[0]), midi.read_bytes()
    request = (
        f"POST /api/transcribe HTTP/1.1\r\nHost: {address.netloc}\r\nContent-Length: {len(body)}\r\n\r\n".encode()
        + body
    )
    stalled = {sent: socket.create_connection((address.hostname, address.port), 60) for sent in range(0, 600, 60)}
    for sent, connection in stalled.items():
        connection.sendall(request[:sent])
    began = time.monotonic()
    assert ask(server, "GET", "/")[0] == 200
    time.sleep(max(0, began + 6 - time.monotonic()))
    for sent, connection in stalled.items():
        with connection:
            connection.sendall(request[sent:])
            assert b'"transcription"' in connection.makefile("rb").read()


def test_memory_is_given_back_after_many_uploads_at_once(ffmpeg, audio, tmp_path):
    ffmpeg("-i", audio, "-t", "8", "-ar", "16000", "a.wav")
    with subprocess.Popen([COMMAND, "serve", "--port", "0", "--no-open"], stderr=subprocess.PIPE, text=True) as process:

        def megabytes():
            return int(re.search(r"RssAnon:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]) / 1000

        def upload(_):
            assert b'"transcription"' in ask([address], "POST", "/api/transcribe", (tmp_path / "a.wav").read_bytes())[1]

        try:
            address = re.search(r"http://\S+", process.stderr.readline())[0]
            if re.search(r"lib[at]san", Path(f"/proc/{process.pid}/maps").read_text()):
                pytest.skip("a sanitizer keeps freed memory")
            upload(0)
            limit = megabytes() + 60
            list(ThreadPoolExecutor(20).map(upload, range(20)))
            deadline = time.monotonic() + 20
            while megabytes() > limit and time.monotonic() < deadline:
                time.sleep(0.1)
            assert megabytes() <= limit
        finally:
            process.kill()


def test_a_port_in_use_is_named(server, earscore):
    port = str(urlsplit(server[0]).port)
    assert f"port {port} is in use" in earscore("serve", "--port", port, "--no-open", status=1).stderr
