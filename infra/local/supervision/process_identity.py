"""Names a process in a way that a reused pid, a reboot or a change of the clock cannot confuse."""

from functools import cache
from pathlib import Path
from typing import TypedDict

import psutil


class ProcessIdentity(TypedDict):
    pid: int
    boot: str
    started: float


def identify_process(pid: int) -> ProcessIdentity:
    since_boot = psutil.Process(pid).create_time() - psutil.boot_time()
    return ProcessIdentity(pid=pid, boot=_boot(), started=round(since_boot, 2))


def find_process(identity: ProcessIdentity | None) -> psutil.Process | None:
    """Returns the process, if it still lives."""
    if identity is None:
        return None
    try:
        process = psutil.Process(identity["pid"])
        return process if identify_process(process.pid) == identity and is_alive(process) else None
    except psutil.Error:
        return None


def is_alive(process: psutil.Process) -> bool:
    try:
        # A JVM shows as a zombie while its other threads are still exiting and holding its ports.
        return process.is_running() and (
            process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
        )
    except psutil.NoSuchProcess:
        return False


@cache
def _boot() -> str:
    boot_id = Path("/proc/sys/kernel/random/boot_id")
    return boot_id.read_text().strip() if boot_id.exists() else str(psutil.boot_time())
