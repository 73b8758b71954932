"""Runs in an old release's environment, which has only numpy and OpenVINO.

Each line of the input is a JSON list of an .xml file and its case's folder. The answer is a line with a verdict and a
reason. Each IR runs in a forked process, because OpenVINO may crash or hang.
"""

import json
import multiprocessing
import sys
from pathlib import Path

import numpy as np
import openvino as ov

SECONDS = 300  # after which a case counts as hung


def difference(got, want, tolerance, allowed=None):
    """How two arrays differ, or None. `allowed` is each element's absolute tolerance, if that is known."""
    if got.shape != want.shape:
        return f"the shape is {got.shape}, not {want.shape}"
    if want.dtype.kind in "SU":
        got, want = (np.char.encode(x) if x.dtype.kind == "U" else x for x in (got, want))
    elif got.dtype != want.dtype:
        return f"the type is {got.dtype}, not {want.dtype}"
    if want.dtype.kind != "f":
        wrong = got != want
    else:
        tolerance = max(tolerance, 1e-2) if want.dtype == np.float16 else tolerance
        got, want = got.astype(np.float64), want.astype(np.float64)
        if allowed is None:
            magnitudes = np.abs(want[np.isfinite(want) & (want != 0)])
            allowed = tolerance * (
                np.nan_to_num(np.abs(want), posinf=0) + np.median(magnitudes if magnitudes.size else 1)
            )
        with np.errstate(invalid="ignore"):
            same = (got == want) | (np.isnan(got) & np.isnan(want)) | (np.abs(got - want) <= allowed)
        wrong = ~same & np.isfinite(allowed)
    wrong = np.asarray(wrong)
    return f"{wrong.sum()} of {wrong.size} differ, as {got[wrong][:3]} for {want[wrong][:3]}" if wrong.any() else None


def _port(ports, name):
    return next((port for port in ports if port.get_names() & {name, name.removesuffix(":0")}), None)


def _tensor(port, array):
    if array.dtype.kind in "SU":
        return ov.Tensor(array)
    tensor = ov.Tensor(port.get_element_type(), ov.Shape(list(array.shape)))
    tensor.data[...] = array
    return tensor


def _array(tensor):
    return tensor.bytes_data if tensor.element_type == ov.Type.string else tensor.data


def judge(core, xml, folder):
    case = json.loads((folder / "case.json").read_text())
    compiled = core.compile_model(xml, "CPU", {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": 1})
    request = compiled.create_infer_request()
    for path in sorted(folder.glob("data_*.npz")):
        data = np.load(path)
        for index, name in enumerate(case["inputs"]):
            if (port := _port(compiled.inputs, name)) is not None:
                request.set_tensor(port, _tensor(port, data[f"i{index}"]))
        request.start_async()  # `infer` would decode the strings among the results
        request.wait()
        for index, name in enumerate(case["outputs"]):
            got = _array(request.get_tensor(_port(compiled.outputs, name)))
            if why := difference(got, data[f"o{index}"], case.get("tolerance", 1e-3), data.get(f"t{index}")):
                return "wrong", f"{name} of {path.name}: {why}"
    return "ok", ""


def _report(pipe, *arguments):
    try:
        pipe.send(judge(*arguments))
    except Exception as error:
        pipe.send(("unrunnable", " ".join(str(error).split())[-300:]))


def main():
    context, core = multiprocessing.get_context("fork"), ov.Core()
    core.get_versions("CPU")  # loads the plugin once for all cases
    for line in sys.stdin:
        xml, folder = json.loads(line)
        ours, theirs = context.Pipe(duplex=False)
        child = context.Process(target=_report, args=(theirs, core, xml, Path(folder)))
        child.start()
        theirs.close()
        try:
            verdict = ours.recv() if ours.poll(SECONDS) else ("unrunnable", "OpenVINO hung")
        except EOFError:
            verdict = "unrunnable", "OpenVINO crashed"
        child.kill()
        child.join()
        print(json.dumps(verdict), flush=True)


if __name__ == "__main__":
    main()
