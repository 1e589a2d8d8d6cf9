"""Ending the processes that a worker's runs have started."""

import contextlib

import psutil


def of(pid: int) -> list[psutil.Process]:
    try:
        return psutil.Process(pid).children(recursive=True)
    except psutil.Error:
        return []


def kill(processes: list[psutil.Process]) -> None:
    """All but the bridge's wardens. Each of those then removes its scratch folder, and exits."""
    for process in processes:
        with contextlib.suppress(psutil.Error):
            if not any(word.endswith("warden.py") for word in process.cmdline()[:3]):
                process.kill()
