"""Measures lookups in large vocabularies beside TensorFlow: `python -m benchmarks.vocabulary`.

The figures are CPU time on one thread, so that other work on the machine matters little. Each side is given its keys as
a tensor of its own, and a tenth of the keys are not in the vocabulary.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import openvino as ov
import tensorflow as tf

from mo.convert import convert
from mo.options import Options
from mo.tools.session.string_tensors import string_tensor

BATCHES = 1, 64, 1024, 16384
ROUNDS = 20


def _keys(kind: str, count: int) -> np.ndarray:
    """Distinct integers, or words of 2 to 14 letters among which a few are much longer, as in a real corpus."""
    random = np.random.default_rng(0)
    if kind == "integers":
        return random.choice(2**31, count, replace=False)
    lengths = random.integers(2, 15, 2 * count)
    lengths[::10000] = 100
    letters, ends = random.integers(97, 123, lengths.sum(), np.uint8).tobytes(), np.cumsum(lengths)
    words = dict.fromkeys(letters[begin:end] for begin, end in zip(ends - lengths, ends, strict=True))
    return np.array(list(words)[:count], object)


def _cpu_seconds(function: Callable[[Any], object], argument: object) -> float:
    start = time.process_time()
    function(argument)
    return time.process_time() - start


def measure(kind: str, size: int, folder: Path) -> None:
    keys = _keys(kind, size + size // 9)
    module = tf.Module()
    module.table = tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(keys[:size], np.arange(size)), -1)
    find = tf.function(module.table.lookup).get_concrete_function(tf.TensorSpec([None], module.table.key_dtype))
    tf.saved_model.save(module, str(folder / "model"), find)
    seconds = _cpu_seconds(lambda path: convert(Options(folder / "model")).save(path), folder / "ir.xml")
    print(f"{size:,} {kind}: converted in {seconds:.2f} s")

    config = {"INFERENCE_NUM_THREADS": 1, "INFERENCE_PRECISION_HINT": "f32"}
    request = ov.Core().compile_model(folder / "ir.xml", "CPU", config).create_infer_request()
    for batch in BATCHES:
        ours, theirs = [], []
        for wanted in np.random.default_rng(batch).choice(keys, (ROUNDS, batch)):
            given = tf.constant(wanted)
            ours.append(_cpu_seconds(request.infer, string_tensor(wanted) if kind == "words" else ov.Tensor(wanted)))
            theirs.append(_cpu_seconds(find, given))
            np.testing.assert_array_equal(request.get_output_tensor().data, find(given))
        print(f"  batch {batch:>6}: mo {np.median(ours) * 1e3:7.3f} ms, TensorFlow {np.median(theirs) * 1e3:7.3f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[250_000, 1_000_000], help="the numbers of keys")
    tf.config.threading.set_intra_op_parallelism_threads(1)
    tf.config.threading.set_inter_op_parallelism_threads(1)
    for size in parser.parse_args().sizes:
        for kind in "words", "integers":
            with tempfile.TemporaryDirectory() as folder:
                measure(kind, size, Path(folder))


if __name__ == "__main__":
    main()
