"""Finds which of its bugs the installed OpenVINO still has. Run it as `python -m unit_tests.canaries [NAME ...]`.

Each work-around's regression tests run without it, each in a process of its own, because OpenVINO may crash or hang.
The exit status is 1 if a bug no longer shows, so that its work-around can be retired.
"""

import argparse
import multiprocessing
import os
import signal
import sys
import traceback
import types
import unittest

import openvino as ov

from mo.middle.workarounds.table import WORKAROUNDS
from mo.target import Target, parse_version
from unit_tests.utils.workarounds import recording_workarounds, regression_tests

_TIMEOUT_SECONDS = 300
_PASSES, _WRONG, _RAISES, _INCONCLUSIVE = 0, 10, 11, 12  # a canary's exit status
_SYMPTOMS = {_WRONG: "wrong answer", _RAISES: "error", None: "hang"}
_COMPARISONS = {"assert_same", "assert_shapes_inferred", "assert_array_compare"}


def find_symptom(case_class, method, disabled):
    """How OpenVINO fails this test without these work-arounds, or None if it does not."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([regression_tests.__module__])  # so that TensorFlow is imported once
    process = context.Process(target=_run_canary, args=(case_class, method, disabled))
    process.start()
    process.join(_TIMEOUT_SECONDS)
    status = process.exitcode
    process.kill()
    process.join()
    return f"crash ({signal.Signals(-status).name})" if status and status < 0 else _SYMPTOMS.get(status)


def _run_canary(case_class, method, disabled):
    case, test = case_class(method), getattr(case_class, method)
    setattr(case, method, types.MethodType(getattr(test, "unchecked", test), case))
    try:
        with recording_workarounds(disabled):
            unittest.TestSuite([case]).debug()
    except Exception as error:
        os._exit(_classify(error))
    os._exit(_PASSES)


def _classify(error):
    """An assertion about the graph, or an error of ours, says nothing about OpenVINO."""
    frames = traceback.extract_tb(error.__traceback__)
    if isinstance(error, AssertionError) and any(frame.name in _COMPARISONS for frame in frames):
        return _WRONG
    if isinstance(error, RuntimeError) and "src/" in str(error):  # OpenVINO's errors name a source file
        return _RAISES
    traceback.print_exception(error, limit=-2)
    return _INCONCLUSIVE


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="work-arounds to try (default: all)")
    names = parser.parse_args().names
    if unknown := set(names) - {entry.name for entry in WORKAROUNDS}:
        parser.error(f"no such work-around: {', '.join(sorted(unknown))}")
    os.environ["MALLOC_PERTURB_"] = "85"  # glibc then fills fresh memory, so that a result left uninitialised shows
    target, tests, needless = Target(parse_version(ov.__version__)), regression_tests(), []
    print(f"OpenVINO {ov.__version__} on {ov.Core().get_property('CPU', 'FULL_DEVICE_NAME')}")
    for entry in WORKAROUNDS:
        if entry.tuning or not entry.applies_to(target) or (names and entry.name not in names):
            continue
        symptoms = (find_symptom(*test, [entry.name]) for test in tests[entry.name])
        symptom = next(filter(None, symptoms), None)
        if not symptom and not entry.elusive:
            needless.append(entry.name)
        verdict = symptom or (f"does not show here: {entry.elusive}" if entry.elusive else "NO LONGER SHOWS")
        print(f"{entry.name:40} {verdict}", flush=True)
    if needless:
        sys.exit(f"Find a test that fails without them, or set their `fixed_in`: {', '.join(needless)}")


if __name__ == "__main__":
    main()
