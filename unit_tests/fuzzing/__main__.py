"""Converts random graphs and compares each target's answers with TensorFlow's. A seed always gives the same graph."""

import argparse
import os
import sys

import tensorflow as tf

from . import lite
from .isolation import in_parallel
from .kinds import KINDS, fault_of, kind_of, serving, text
from .shrinking import explain
from .trials import TARGETS


def main():
    parser = argparse.ArgumentParser("python -m unit_tests.fuzzing", description=__doc__)
    parser.add_argument("--start", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=1000, help="how many seeds to run")
    parser.add_argument("--seed", type=int, nargs="+", help="run just these seeds")
    parser.add_argument("--show", action="store_true", help="print each seed's failing graph, shrunk, with its IR")
    parser.add_argument("--once", action="store_true", help="one of each seed's two trials: compiling is the main cost")
    parser.add_argument(
        "--kind", choices=sorted({kind.__name__ for kind in (*KINDS, serving, text)}), help="skip seeds of other kinds"
    )
    parser.add_argument("--target", choices=TARGETS, help="run just this one")
    parser.add_argument("--lite", action="store_true", help="convert each graph's .tflite, and compare with LiteRT")
    parser.add_argument("--jobs", type=int, default=1, help="how many processes run the seeds")
    arguments = parser.parse_args()
    if arguments.jobs < 1:
        parser.error("--jobs must be at least 1")
    if arguments.lite and arguments.show:
        parser.error("--show does not work with --lite")
    seeds = arguments.seed or range(arguments.start, arguments.start + arguments.count)
    seeds = [seed for seed in seeds if arguments.kind in (None, kind_of(seed).__name__)]
    if not seeds:
        parser.error("no seed is left to run")
    tf.config.threading.set_inter_op_parallelism_threads(1)
    tf.config.threading.set_intra_op_parallelism_threads(1)
    targets = [arguments.target] if arguments.target else TARGETS
    if arguments.show:
        for seed in seeds:
            print(explain(seed, targets), end="\n\n", flush=True)
        return 0
    failures = skipped = 0
    if arguments.lite:
        faults = lite.faults_of(seeds, arguments.jobs)
    else:
        faults = in_parallel(lambda seed: fault_of(seed, arguments.once, targets), seeds, arguments.jobs)
    for done, (fault, seed) in enumerate(zip(faults, seeds, strict=True), 1):
        if fault is NotImplemented:
            skipped += 1
        elif fault:
            failures += 1
            print(f"seed {seed} ({kind_of(seed).__name__}): {fault}", flush=True)
        if done % 100 == 0:
            print(f"{done} of {len(seeds)} run, {failures} failed", flush=True)
    spent = os.times().children_user + os.times().children_system
    if skipped:
        print(f"{skipped} skipped, because LiteRT does not give TensorFlow's answer for them")
    print(f"{len(seeds) - skipped} graphs, {failures} failed, {1000 * spent / len(seeds):.0f} ms of CPU each")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
