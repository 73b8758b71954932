"""Child processes. A child inherits its parent's peak memory, so all heavy work happens in children."""

import functools
import importlib
import multiprocessing
import os
import resource
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from typing import Any, NamedTuple

TIME_LIMIT = 60
MAXRSS_PER_MIB = 2**20 if sys.platform == "darwin" else 2**10


class Cost(NamedTuple):
    seconds: float
    mib: float


def physical_memory() -> int:
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")


def cost_of(command: list[str], limit: int = TIME_LIMIT, most_bytes: int | None = None) -> Cost:
    """Wall-clock time and peak resident memory of a command, which must succeed in time, and within `most_bytes`."""
    bound = (
        functools.partial(resource.setrlimit, resource.RLIMIT_DATA, (most_bytes, most_bytes)) if most_bytes else None
    )
    with tempfile.TemporaryFile() as log:
        started = time.perf_counter()
        child = subprocess.Popen(command, stdout=log, stderr=log, preexec_fn=bound)
        watchdog = threading.Timer(limit, child.kill)
        watchdog.daemon = True
        watchdog.start()
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - started
        child.returncode = os.waitstatus_to_exitcode(status)
        watchdog.cancel()
        if seconds >= limit:
            raise TimeoutError(f"{command[0]} was stopped after {limit} s")
        if child.returncode:
            log.seek(0)
            ending = log.read()[-500:].decode(errors="replace")
            raise RuntimeError(f"{command[0]} exited with status {child.returncode}: {ending}")
    return Cost(seconds, usage.ru_maxrss / MAXRSS_PER_MIB)


def call_apart(module: str, function: str, *args: object) -> Any:
    """Calls a function of this package in a fresh process, without importing its module here."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_call, module, function, args).result()


def _call(module: str, function: str, args: tuple[object, ...]) -> Any:
    return getattr(importlib.import_module(f"{__package__}.{module}"), function)(*args)
