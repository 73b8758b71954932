"""Writes cases, with TensorFlow's answers, from the fuzzer's seeds and the op tests."""

import argparse
import itertools
import json
import unittest
from pathlib import Path
from unittest import mock

import numpy as np

from unit_tests.fuzzing.kinds import FIRST_IDIOM_SEED, draw
from unit_tests.fuzzing.trials import Source
from unit_tests.middle.workarounds import test_old_releases
from unit_tests.utils import oracle

ROOT = Path(__file__).parents[2]


def write_case(folder, graph_def, feeds, answers, tolerances=None, **facts):
    """Feeds and answers map names to arrays. A case that .npz cannot hold, or old releases cannot feed, is left out."""
    files = []
    for index, (feed, answer) in enumerate(zip(feeds, answers, strict=True)):
        groups = {"i": feed.values(), "o": answer.values(), "t": tolerances[index] if tolerances else ()}
        arrays = {f"{key}{i}": _as_array(x) for key, group in groups.items() for i, x in enumerate(group)}
        if not all(map(_is_storable, arrays.values())):
            return
        files.append({key: x.astype(np.bytes_) if x.dtype == object else x for key, x in arrays.items()})
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "model.pb").write_bytes(graph_def.SerializeToString())
    for index, arrays in enumerate(files):
        np.savez(folder / f"data_{index}.npz", **arrays)
    case = {"model": "model.pb", "inputs": list(feeds[0]), "outputs": list(answers[0]), **facts}
    (folder / "case.json").write_text(json.dumps(case))


def _as_array(value):
    return np.asarray(value, object if isinstance(value, bytes) else None)


def _is_storable(array):
    if array.dtype == object:
        return all(isinstance(text, bytes) and b"\0" not in text for text in array.flat)
    return array.dtype.kind in "biufS" and array.dtype.name != "bfloat16"


def export_seed(seed, folder):
    program, (trial, *_) = draw(seed)
    source = Source(program, trial.outputs)
    feeds, answers = (
        [{source.names[x]: x.samples[index] for x in tensors} for index in (0, 1)]
        for tensors in (source.inputs, trial.outputs)
    )
    tolerances = [[source._tolerance(x, index, False) for x in trial.outputs] for index in (0, 1)]
    write_case(folder / f"seed_{seed}", source.graph_def, feeds, answers, tolerances)


class _EnoughError(Exception):
    """Ends a test whose checks have been recorded."""


def export_op_test(test, folder, most_checks, modes):
    """Runs a test with a `check` that only records. Its own verdict means nothing, and is dropped."""
    numbers = itertools.count()

    def record(_, function, *arrays, dynamic=None, also=(), tolerance=1e-5, edit=None, twin=None, **options):
        arrays, allowed = list(map(oracle.as_array, arrays)), options.get("modes", oracle.ALL_MODES)
        if (number := next(numbers)) == most_checks:
            raise _EnoughError
        is_dynamic = oracle.DYNAMIC in allowed and (next(modes) or also or oracle.STATIC not in allowed)
        if not is_dynamic and oracle.STATIC not in allowed:
            return
        shapes = (dynamic or [[None] * x.ndim for x in arrays]) if is_dynamic else [x.shape for x in arrays]
        graph, names = oracle.build_graph(function, arrays, shapes)
        reference = oracle.build_graph(twin, arrays, shapes)[0] if twin else graph
        given = [arrays, *also] if is_dynamic else [arrays]
        feeds = [{f"x{i}:0": oracle.as_array(x) for i, x in enumerate(feed)} for feed in given]
        answers = [dict(zip(names, oracle.run_tensorflow(reference, names, feed), strict=True)) for feed in feeds]
        graph_def = graph.as_graph_def()
        if edit:
            edit(graph_def)
        name = ".".join(test.id().split(".")[-3:])
        write_case(folder / f"{name}.{number}", graph_def, feeds, answers, tolerance=max(tolerance, 1e-4))

    with mock.patch.object(oracle.OracleTest, "check", record):
        test.run(unittest.TestResult())


def _tests_in(suite):
    for member in suite:
        yield from _tests_in(member) if isinstance(member, unittest.TestSuite) else [member]


def main():
    parser = argparse.ArgumentParser("python -m unit_tests.old_openvino.export", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seeds", type=int, default=200, help="how many graphs to draw; half as many idioms follow")
    parser.add_argument("--checks", type=int, default=2, help="how many checks to take from each `@covers` test")
    arguments = parser.parse_args()
    modes = itertools.cycle([True, False, True])
    for test in _tests_in(unittest.TestLoader().discover(ROOT / "unit_tests/extensions", top_level_dir=ROOT)):
        if hasattr(getattr(test, test.id().rpartition(".")[2], None), "covered_ops"):
            export_op_test(test, arguments.folder / "ops", arguments.checks, modes)
    for test in _tests_in(unittest.TestLoader().loadTestsFromModule(test_old_releases)):
        export_op_test(test, arguments.folder / "ops", None, itertools.repeat(True))
    for seed in [*range(arguments.seeds), *range(FIRST_IDIOM_SEED, FIRST_IDIOM_SEED + arguments.seeds // 2)]:
        export_seed(seed, arguments.folder / "fuzz")


if __name__ == "__main__":
    main()
