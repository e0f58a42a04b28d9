"""A fault of OpenVINO's is not blamed on a model."""

import os
import shutil
import subprocess

import pytest
from conftest import COMMAND


@pytest.mark.parametrize(
    ("library", "remains"),
    [
        ("libopenvino_intel_cpu_plugin", None),
        ("libopenvino_intel_cpu_plugin", b"cut"),
        ("libopenvino_onnx_frontend", None),
    ],
)
def test_a_part_of_the_runtime_that_is_missing_or_broken_is_named(midi, tmp_path, library, remains):
    for folder in ("bin", "lib"):
        shutil.copytree(COMMAND.parents[1] / folder, tmp_path / folder, ignore=shutil.ignore_patterns("*-tests"))
    (tmp_path / "share").symlink_to(COMMAND.parents[1] / "share")
    (file,) = (tmp_path / "lib/earscore").glob(library + ".so*")
    file.unlink()
    if remains:
        file.write_bytes(remains)
    environment = {**os.environ, "XDG_CACHE_HOME": str(tmp_path)}
    done = subprocess.run(
        [tmp_path / "bin/earscore", "transcribe", midi], capture_output=True, text=True, env=environment
    )
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1
    assert library in line
    assert "damaged" not in line
