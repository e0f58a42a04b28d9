"""What a process costs."""

import os
import shutil
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]


@dataclass
class Cost:
    cpu: float  # seconds
    clock: float
    megabytes: float


def cost_of(commands: list[Command], out: Path) -> Cost:
    """Times are summed over the commands; memory is the largest's."""
    total = Cost(0, 0, 0)
    for command in commands:
        shutil.rmtree(out, ignore_errors=True)
        out.mkdir()
        began = time.perf_counter()
        environment = {**os.environ, "QT_QPA_PLATFORM": "offscreen"}
        process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status != 0 or not any(out.iterdir()):
            raise RuntimeError(f"this failed: {command}")
        total.clock += time.perf_counter() - began
        total.cpu += usage.ru_utime + usage.ru_stime
        total.megabytes = max(total.megabytes, usage.ru_maxrss / 1024)
    return total
