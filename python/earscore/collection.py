"""Transcribing many files, on this machine or on a Ray cluster."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from . import _core
from .options import Options, PathLike, models_in, settings_of
from .waiting import watch


@dataclass(frozen=True)
class Outcome:
    input: Path
    outputs: list[Path]  # all that belong to it, whether this run wrote them or not
    status: str  # "written", "skipped" if it was done before, or "failed"
    message: str  # a summary of the score, or the cause of the failure


def _run(jobs: "list[_core.Job]", options: Options) -> list[tuple[str, str]]:
    models, settings = models_in(options.get("model")), settings_of(options)
    return watch(lambda watcher: _core.run_jobs(jobs, models, settings, watcher), options.get("progress"))


def _run_on_ray(jobs: "list[_core.Job]", address: str, options: Options) -> list[tuple[str, str]]:
    """A task a file. Ray runs one again if its worker dies, and the records tell what is done already."""
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    if address.startswith(("127.", "localhost")):  # or Ray finds this machine's address by turning to a public one
        os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    try:
        import ray
    except ImportError:
        raise _core.Error("a cluster needs Ray; install it with: pip install ray") from None
    if address == "local":
        raise _core.Error("give the address of a running Ray cluster; for this machine alone, leave it out")
    progress, is_ours = options.pop("progress", None), not ray.is_initialized()
    options["threads"] = 1
    if is_ours:
        ray.init(address)
    try:
        task = ray.remote(num_cpus=1, max_retries=3)(_run)
        tasks = [task.remote([job], options) for job in jobs]
        outcomes = []
        for pending in tasks:
            try:
                outcomes += ray.get(pending)
            except ray.exceptions.RayError as error:
                outcomes.append(("failed", str(error).strip().splitlines()[-1]))
            if progress:
                progress(len(outcomes) / len(jobs))
        return outcomes
    finally:
        if is_ours:
            ray.shutdown()


def transcribe_all(
    inputs: PathLike | Iterable[PathLike],
    out_dir: PathLike | None = None,
    formats: str | Iterable[str] = ("musicxml", "pdf"),
    *,
    force: bool = False,
    cluster: str | None = None,
    **options: Unpack[Options],
) -> list[Outcome]:
    """As the command does with files and folders. A file that fails stops no other, and raises nothing.

    `cluster` is the address of a Ray cluster, whose machines all have earscore and see the files under the same paths.
    """
    paths = [Path(path).absolute() for path in ([inputs] if isinstance(inputs, str | os.PathLike) else inputs)]
    names = formats.split(",") if isinstance(formats, str) else list(formats)
    if isinstance(beats := options.get("beats"), str | os.PathLike):
        options["beats"] = _core.read_taps(Path(beats))
    if model := options.get("model"):
        options["model"] = Path(model).absolute()
    settings_of(options)  # a wrong option is raised here, not once for each file
    jobs = _core.plan_jobs(paths, Path(out_dir).absolute() if out_dir else None, names, force)
    results = _run_on_ray(jobs, cluster, options) if cluster else _run(jobs, options)
    return [Outcome(job[0], job[1], *result) for job, result in zip(jobs, results, strict=True)]
