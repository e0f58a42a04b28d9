import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
COMMAND = Path(os.environ.get("EARSCORE_BUILD", ROOT / "build")) / "bin/earscore"
# The reasons for a skip that EARSCORE_NO_SKIPS=1 allows: script/test installs none of these things.
CI_MAY_LACK = {
    "the public test files are not beside the project",
    "PyTorch is not installed",
    "MuseScore is not installed",
}


def pytest_addoption(parser):
    parser.addoption("--repin", action="store_true", help="rewrite tests/quality/pinned.tsv with today's figures")


def fail_if_skipped(report):
    if os.environ.get("EARSCORE_NO_SKIPS") == "1" and report.skipped and not hasattr(report, "wasxfail"):
        reason = report.longrepr[2].removeprefix("Skipped: ")
        if reason not in CI_MAY_LACK:
            report.outcome, report.longrepr = "failed", f"skipped, which EARSCORE_NO_SKIPS forbids: {reason}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return fail_if_skipped((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return fail_if_skipped((yield))


@pytest.fixture
def earscore(tmp_path):
    """Runs the command in an empty folder, and checks its exit status; None is 0 or 1."""

    def run(*arguments, status=0, **options):
        done = subprocess.run(
            [COMMAND, *arguments],
            cwd=tmp_path,
            capture_output=True,
            text=True,
            timeout=120,
            **options,
        )
        assert done.returncode in ((0, 1) if status is None else (status,)), done.stderr
        return done

    return run


@pytest.fixture
def transcribed(earscore, tmp_path):
    """Transcribes a file, and returns its JSON."""

    def run(source, *options):
        earscore("transcribe", source, "-f", "-o", "result.json", *options)
        return json.loads((tmp_path / "result.json").read_text())

    return run


@pytest.fixture
def ffmpeg(tmp_path):
    return lambda *arguments: subprocess.run(["ffmpeg", "-v", "error", "-y", *arguments], cwd=tmp_path, check=True)


@pytest.fixture
def midi(tmp_path):
    return Path(shutil.copy(ROOT / "examples/minuet-rendered-midi.mid", tmp_path / "take.mid"))


@pytest.fixture
def audio(tmp_path):
    return Path(shutil.copy(ROOT / "examples/minuet-rendered-audio.opus", tmp_path / "sound.opus"))


@pytest.fixture
def public_files():
    """Public MIDI test files and the MusicXML schema, which are not part of the project."""
    folder = ROOT.parent / "shared/formats"
    if not folder.exists():
        pytest.skip("the public test files are not beside the project")
    return folder


@pytest.fixture
def score(earscore, midi, tmp_path):
    """The example's score: 16 bars of 3/4."""
    earscore("transcribe", midi, "-o", "score.musicxml", "--time-signature", "3/4", "--tempo", "115", "--pickup", "0")
    return tmp_path / "score.musicxml"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Its address, and the folder that it takes for temporary files."""
    scratch = tmp_path_factory.mktemp("scratch")
    command = [COMMAND, "serve", "--port", "0", "--no-open"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env={**os.environ, "TMPDIR": scratch}) as process:
        yield re.search(r"http://\S+", process.stderr.readline())[0], scratch
        process.kill()
