"""Runs the library on another thread, so that this one stays free to take Ctrl-C."""

import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from . import _core

Result = TypeVar("Result")


def watch(work: Callable[[_core.Watch], Result], progress: Callable[[float], object] | None = None) -> Result:
    """What the library remarks on, such as a file that breaks off, becomes a warning."""
    watcher, pool = _core.Watch(), ThreadPoolExecutor(1)
    try:
        future = pool.submit(work, watcher)
        while not wait([future], 0.1).done:
            if progress:
                progress(watcher.share)
    finally:
        watcher.cancel()
        pool.shutdown(wait=False)
    for remark in watcher.remarks:
        warnings.warn(remark, stacklevel=3)
    return future.result()
