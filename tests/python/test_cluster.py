"""A collection on a Ray cluster of our own, on loopback."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import earscore as es
import pytest
from conftest import ROOT

RUN = """
import sys, ray, earscore
context = ray.init(
    "local", num_cpus=2, num_gpus=0, include_dashboard=False, object_store_memory=80_000_000, _temp_dir=sys.argv[1]
)
assert context.address_info["gcs_address"].startswith("127.0.0.1:")
outcomes = earscore.transcribe_all("in", "cluster", "json,musicxml", cluster=context.address_info["gcs_address"])
print(*(outcome.status for outcome in outcomes))
"""


@pytest.fixture
def quiet_ray():
    """Ray's defaults report usage, find its address by turning to a public one, and ask cloud metadata services
    where they run, even with reports off, unless a bootstrap file has said so."""
    with tempfile.TemporaryDirectory() as home:  # a short path, for Ray's sockets
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
        settings = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "HOME": home}
        yield home, {**os.environ, **settings, "PYTHONPATH": str(ROOT / "build/python")}


def busy_workers(session):
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if (
                process.joinpath("cmdline").read_bytes().startswith(b"ray::_run")
                and os.getsid(int(process.name)) == session
            ):
                yield int(process.name)
        except OSError:
            continue


def test_a_killed_worker_loses_and_doubles_nothing(quiet_ray, audio, tmp_path):
    (tmp_path / "in").mkdir()
    for number in range(12):
        shutil.copy(audio, tmp_path / f"in/{number}.opus")
    home, environment = quiet_ray
    options = {"cwd": tmp_path, "env": environment, "stdout": subprocess.PIPE, "text": True, "start_new_session": True}
    with subprocess.Popen([sys.executable, "-c", RUN, home], **options) as driver:
        while not (list(tmp_path.glob("cluster/[0-9]*")) and (workers := list(busy_workers(driver.pid)))):
            assert driver.poll() is None
            time.sleep(0.02)
        early = {path: path.stat().st_mtime_ns for path in tmp_path.glob("cluster/[0-9]*")}
        os.kill(workers[0], signal.SIGKILL)
        statuses = driver.communicate(timeout=200)[0].splitlines()[-1].split()
    assert (len(statuses), statuses.count("failed")) == (12, 0)
    assert {path: path.stat().st_mtime_ns for path in early} == early
    es.transcribe_all(tmp_path / "in", tmp_path / "alone", "json,musicxml")
    cluster, alone = (
        {path.name: path.read_bytes() for path in (tmp_path / name).glob("[0-9]*")} for name in ("cluster", "alone")
    )
    assert (len(cluster), cluster) == (24, alone)
    assert {outcome.status for outcome in es.transcribe_all(tmp_path / "in", tmp_path / "cluster", "json")} == {
        "skipped"
    }


def test_python_redoes_what_is_out_of_date_and_keeps_the_users_files(midi, tmp_path):
    def status(**options):
        (outcome,) = es.transcribe_all(tmp_path, tmp_path / "out", "json,tsv", **options)
        return outcome.status

    assert [status(), status(), status(key="F"), status(key="F")] == ["written", "skipped", "written", "skipped"]
    (tmp_path / "out/take.tsv").write_text("mine")
    assert (status(force=True), (tmp_path / "out/take.tsv").read_text()) == ("failed", "mine")
