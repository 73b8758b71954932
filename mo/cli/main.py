"""The `mo` command."""

from __future__ import annotations

import atexit
import gc
import importlib
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from mo.back.files import tracking_writes
from mo.cli.terminal import CheckInterrupt, UsageError, guard_stream, say
from mo.errors import ConversionError

# Each has a module of its name. Any other command line is a conversion.
COMMANDS = ("check", "inspect", "ops", "reshape", "testcase")
_WRITERS = ("convert", "reshape", "testcase")  # their result is their files, and what they print only describes it
_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command line, and return its exit status."""
    with tracking_writes() as written:
        return _execute(*_split(sys.argv[1:] if argv is None else argv), written)


def _split(argv: Sequence[str]) -> tuple[str, list[str]]:
    return (argv[0], list(argv[1:])) if argv and argv[0] in COMMANDS else ("convert", list(argv))


def _execute(command: str, words: list[str], written: list[Path]) -> int:
    try:
        return importlib.import_module(f"mo.cli.{command}_command").run(words)
    except ConversionError as error:
        say("ERROR", str(error))
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt as interrupt:
        if not written:
            say("ERROR", "Interrupted. Earlier output files are as they were.")
            return 1
        is_done = command in _WRITERS and not isinstance(interrupt, CheckInterrupt)
        say("WARNING" if is_done else "ERROR", f"Interrupted after writing {', '.join(map(str, written))}.")
        return 0 if is_done else 1
    except MemoryError:
        say("ERROR", "Out of memory.")
    except Exception as error:
        if os.environ.get("MO_TRACEBACK"):
            raise
        say("ERROR", f"Internal error ({type(error).__name__}: {error}).\nSet MO_TRACEBACK=1 for details to report.")
    return 1


def run() -> NoReturn:
    """`main`, in a process that is ours to set up."""
    gc.disable()
    is_safe: list[bool] = []
    atexit.register(_skip_teardown, is_safe)  # first, so that it runs after the handlers that remove temporary files
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # starting its threads takes longer than any MatMul here
    stdout, _ = guard_stream("stdout"), guard_stream("stderr")
    for number in _STOP_SIGNALS:
        if signal.getsignal(number) is not signal.SIG_IGN:  # as under nohup
            signal.signal(number, _interrupt)
    command, words = _split(sys.argv[1:])
    with tracking_writes() as written:
        try:
            status = _execute(command, words, written)
        except SystemExit as done:  # as after --help and --version
            status = int(bool(done.code))
    _ignore_signals()
    stdout.flush()
    if stdout.error:
        # The status of a check is its verdict.
        is_lost = not status and command != "check" and not (command in _WRITERS and written)
        status = 1 if is_lost else status
        if not isinstance(stdout.error, BrokenPipeError):  # a reader such as `head` has seen enough
            files = f" These were written: {', '.join(map(str, written))}." if written else ""
            say("ERROR" if is_lost else "WARNING", f"Cannot write to standard output: {stdout.error.strerror}.{files}")
    is_safe.append(command == "convert" and not status and bool(written) and _has_run_only_our_code())
    gc.freeze()  # or the interpreter would walk the whole graph on its way out
    sys.exit(status)


def _has_run_only_our_code() -> bool:
    """A framework or an extension may count on the interpreter to close its files."""
    from mo import plugins

    return not plugins._user_modules and sys.modules.keys().isdisjoint(("tensorflow", "openvino"))


def _skip_teardown(is_safe: list[bool]) -> None:
    """Freeing every module one by one is 3% of a small conversion."""
    if any(is_safe):
        sys.stderr.flush()
        os._exit(0)


def _interrupt(*_: object) -> NoReturn:
    """Unwind, so that drafts are removed. A second signal must not cut that short."""
    _ignore_signals()
    raise KeyboardInterrupt


def _ignore_signals() -> None:
    for number in _STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
