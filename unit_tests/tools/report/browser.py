"""What the report's tests share: small models, their pages, and the test case that opens a page."""

import json
import re

import numpy as np

import mo
from mo.tools.report import write_report
from unit_tests.utils.browser import BrowserTest as BrowserTest
from unit_tests.utils.checkpoints import temporary_folder
from unit_tests.utils.graph_defs import FLOAT, AttrValue, const, graph_def, node, placeholder


def converted(*nodes, functions=()):
    return mo.convert_model(graph_def(*nodes, functions=functions).SerializeToString())


def chain(names):
    """Nodes that no rule fuses, each reading the one before."""
    sines = [node(name, "Sin", before, T=FLOAT) for name, before in zip(names, ["x", *names], strict=False)]
    return [placeholder("x", [-1, 3]), *sines]


def blocks(count=4, length=10):
    return [f"net/block{block}/sin{step}" for block in range(count) for step in range(length)]


def convolution():
    return converted(
        placeholder("x", [1, 8, 8, 3]),
        const("w", np.ones((3, 3, 3, 4), np.float32)),
        node("a/conv", "Conv2D", "x", "w", strides=AttrValue(list={"i": [1] * 4}), padding=AttrValue(s=b"SAME")),
        node("a/sin", "Sin", "a/conv"),
        node("y", "Cos", "a/sin"),
    )


def row(name, error, agrees=True, own_error=None):
    checked = {"error": error, "own_error": own_error, "agrees": agrees}
    return {"tensor": f"{name}:0", "layer": name, "type": "Sin", "shape": [1, 3], **checked}


def written(test, model, title="model", **more):
    path = temporary_folder(test) / "report.html"
    write_report(path, model, title, **more)
    return path


def data_of(path):
    return json.loads(re.search(r'id="data">(.*?)</script>', path.read_text("utf-8"))[1])


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def find(page, query):
    page.fill("#search", query)
    page.press("#search", "Enter")
