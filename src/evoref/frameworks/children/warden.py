"""Run a command in a scratch folder, and leave nothing behind: warden.py PARENT_ID COMMAND...

When the command ends, when evoref asks, or when evoref is gone, the warden kills every process
that the command started. It exits with the command's status, or with 128 plus the signal's number.
"""

import ctypes
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress

import psutil

_PR_SET_CHILD_SUBREAPER = 36


def kill_descendants() -> bool:
    """Whether any was still alive."""
    found = False
    family = psutil.Process().children(recursive=True)
    if sys.platform not in ("linux", "win32"):  # orphans go to init there, but keep the group
        family += [p for p in psutil.process_iter() if p.pid != os.getpid() and in_group(p.pid)]
    for process in family:
        with suppress(psutil.Error):
            if process.status() != psutil.STATUS_ZOMBIE:
                process.kill()
                found = True
    return found


def in_group(pid: int) -> bool:
    with suppress(OSError):
        return os.getpgid(pid) == os.getpid()
    return False


def guard(parent: int, command: subprocess.Popen, asked: threading.Event) -> None:
    with suppress(psutil.Error):
        evoref = psutil.Process(parent)
        while not asked.wait(0.2) and evoref.is_running():
            if evoref.status() == psutil.STATUS_ZOMBIE:
                break
    command.kill()


def main(parent: int, argv: list[str]) -> int:
    if sys.platform == "linux":  # orphans, daemons among them, become this process's children
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    asked = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: asked.set())
    with tempfile.TemporaryDirectory(prefix="evoref-", ignore_cleanup_errors=True) as scratch:
        try:
            command = subprocess.Popen(argv, cwd=scratch)
        except OSError as error:
            print(f"Cannot start {argv[0]}: {error.strerror}", file=sys.stderr)
            return 127
        os.close(0)  # or evoref would go on writing to a command that has stopped reading
        threading.Thread(target=guard, args=(parent, command, asked), daemon=True).start()
        status = command.wait()
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        while kill_descendants():
            time.sleep(0.005)
        with suppress(OSError, AttributeError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
    return status if status >= 0 else 128 - status


if __name__ == "__main__":
    os._exit(main(int(sys.argv[1]), sys.argv[2:]))
