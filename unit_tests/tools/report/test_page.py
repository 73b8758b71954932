import math
import unittest
from xml.etree import ElementTree

import numpy as np

from mo.errors import OutputError
from mo.front.tf.graph.graph import SourceGraph
from mo.tools.report import write_report
from unit_tests.tools.report.browser import (
    BrowserTest,
    blocks,
    chain,
    converted,
    convolution,
    data_of,
    find,
    row,
    texts,
    written,
)
from unit_tests.utils.checkpoints import temporary_folder
from unit_tests.utils.graph_defs import AttrValue, const, function, graph_def, node, placeholder

MARKUP = [
    "</script><script>document.title='run'</script>",
    "<!--<script>",
    "<img src=x onerror=\"document.title='run'\">",
    "<b>&amp;$script ${data}\u2028'",
    "__proto__/constructor",
]


class DataTest(unittest.TestCase):
    def test_layers_have_the_names_that_the_ir_gives_them(self):
        model = convolution()
        layers = ElementTree.parse(model.save(temporary_folder(self) / "model")).iter("layer")
        self.assertEqual(
            [(node.get("layer", node["name"]), node["type"]) for node in data_of(written(self, model))["nodes"]],
            [(layer.get("name"), layer.get("type")) for layer in layers if layer.get("type") != "Const"],
        )

    def test_errors_that_are_not_numbers_stay_valid_json(self):
        errors = [np.float32(0.5), None, math.nan, math.inf]
        rows = [row("a", error, np.False_) for error in errors]
        data = data_of(written(self, converted(*chain(["a"])), layers=rows))
        self.assertEqual([row["error"] for row in data["rows"]], [0.5, None, "Infinity", "Infinity"])

    def test_a_row_finds_its_layer_by_tensor_if_the_name_is_unknown(self):
        data = data_of(written(self, converted(*chain(["a", "b"])), layers=[row("a", 0) | {"layer": "other"}]))
        self.assertEqual(data["nodes"][data["rows"][0]["node"]]["name"], "a")

    def test_a_folder_is_refused(self):
        with self.assertRaisesRegex(OutputError, "(?s)it is a folder.*--html"):
            write_report(temporary_folder(self), converted(*chain(["a"])), "model")

    def test_keeps_the_licence_of_the_layout_library(self):
        text = written(self, converted(*chain(["a"]))).read_text("utf-8")
        self.assertIn("Chris Pettitt", text)
        self.assertIn("Permission is hereby granted", text)


class PageTest(BrowserTest):
    def test_scopes_unfold_and_fold(self):
        page = self.open(written(self, converted(*chain(blocks()))))
        self.assertEqual(texts(page, ".scope:not(.open) .heading"), [f"+ block{block}" for block in range(4)])
        self.assertEqual(set(texts(page, ".shape")), {"f32[?,3]"})
        page.get_by_text("+ block1").click()
        self.assertEqual(texts(page, ".layer .caption"), [f"sin{step}" for step in range(10)])
        page.get_by_text("\N{MINUS SIGN} block1").click()
        self.assertEqual(texts(page, ".layer"), [])
        page.click("#unfold")
        self.assertEqual(page.locator(".layer").count(), 40)
        page.click("#fold")
        self.assertEqual(texts(page, ".scope .heading"), ["+ net"])

    def test_search_unfolds_to_a_layer_and_brings_it_into_view(self):
        page = self.open(written(self, converted(*chain(blocks()))))
        page.fill("#search", "SIN7")
        self.assertEqual(texts(page, "#results p"), ["4 layers found"])
        self.assertEqual(page.locator(".scope.found").count(), 4)
        page.locator("#results button").last.click()
        self.assertEqual(texts(page, ".selected title"), ["net/block3/sin7"])
        self.assertTrue(0 < page.locator(".selected").bounding_box()["y"] < 800)
        page.fill("#search", "absent")
        self.assertEqual(texts(page, "#results p"), ["0 layers found"])

    def test_dragging_moves_the_view_and_unfolds_nothing(self):
        page = self.open(written(self, converted(*chain(blocks()))))
        scope = page.get_by_text("+ block1")
        before = scope.bounding_box()
        scope.hover()
        page.mouse.down()
        page.mouse.move(before["x"] + before["width"] / 2 + 100, before["y"], steps=4)
        page.mouse.up()
        self.assertAlmostEqual(scope.bounding_box()["x"], before["x"] + 100, delta=2)

    def test_a_layer_shows_its_sources_and_constants(self):
        page = self.open(written(self, convolution()))
        find(page, "Convolution")
        details = page.text_content("#details")
        self.assertIn("Source nodea/conv", details)
        self.assertIn("a/conv:0transposed [0,2,3,1]", details)
        self.assertIn("constantf32[4,3,3,3]", details)

    def test_names_stay_text(self):
        title = "</title>" + MARKUP[0]
        nodes = chain(MARKUP)
        reports = [
            written(self, converted(*nodes), title, layers=[row(name, 1.0, agrees=False) for name in MARKUP]),
            written(self, None, title, source=SourceGraph.from_graph_def(graph_def(*nodes))),
        ]
        for path in reports:
            page = self.open(path)
            for name in MARKUP:
                page.fill("#search", name)
                page.locator("#results button").first.click()
                self.assertEqual(texts(page, "#details p")[0], name)
            self.assertEqual((page.title(), page.text_content("h1")), (title, title))
            self.assertEqual(page.locator("script").count(), 3)
            self.assertEqual(page.locator("img, aside b, main b, header b").count(), 0)

    def test_the_policy_forbids_loading_anything(self):
        page = self.open(written(self, converted(*chain(["a"]))))
        violation = """new Promise(done => {
            document.addEventListener("securitypolicyviolation", event => done(event.effectiveDirective));
            fetch("data:,text").then(() => done("loaded"), () => setTimeout(done, 5000, "failed"));
        })"""
        self.assertEqual(page.evaluate(violation), "connect-src")
        page.close()
        self.complaints.clear()

    def test_a_check_opens_at_the_first_tensor_that_differs(self):
        names = blocks()
        rows = [row(name, 1e-7 * depth if depth < 25 else 0.5, depth < 25, 1e-8) for depth, name in enumerate(names)]
        rows[-1]["error"], rows[-2]["error"] = None, math.nan
        page = self.open(written(self, converted(*chain(names)), layers=rows))
        self.assertEqual(page.text_content("#verdict"), "First to differ: net/block2/sin5:0")
        self.assertEqual(texts(page, ".selected title"), ["net/block2/sin5"])
        self.assertEqual(texts(page, ".scope.differs:not(.open) .heading"), ["+ block3"])
        self.assertEqual([page.locator(f"#plot .{kind}").count() for kind in ("agrees", "differs")], [25, 15])
        fill = "box => getComputedStyle(box).fill.match(/\\d+/g).map(Number)"
        red, green, _ = page.locator(".selected rect").evaluate(fill)
        self.assertGreater(red, green)
        page.locator("#plot circle").nth(3).click()
        self.assertEqual(texts(page, ".selected title"), ["net/block0/sin3"])
        red, green, _ = page.locator(".selected rect").evaluate(fill)
        self.assertLess(red, green)

    def test_a_fault_is_named_before_drift(self):
        rows = [row("a", 0.1, False) | {"status": "drift"}, row("b", None, False) | {"status": "fault"}]
        rows[1]["problem"] = "the shapes differ"
        page = self.open(written(self, converted(*chain(["a", "b"])), layers=rows))
        self.assertEqual(page.text_content("#verdict"), "First to differ: b:0")
        self.assertIn("the shapes differ", page.text_content("#details"))

    def test_a_check_without_any_error(self):
        page = self.open(written(self, converted(*chain(["a", "b"])), layers=[row("a", 0.0), row("b", None)]))
        self.assertEqual(page.text_content("#verdict"), "2 tensors compared, none differs")

    def test_the_bodies_of_a_layer_unfold(self):
        branches = {f"{side}_branch": AttrValue(func={"name": side}) for side in ("then", "else")}
        floats = AttrValue(list={"type": [1]})
        model = converted(
            placeholder("x", [3]),
            placeholder("flag", [], AttrValue(type=10)),
            node("choice", "StatelessIf", "flag", "x", Tin=floats, Tout=floats, **branches),
            functions=[
                function("then", node("sine", "Sin", "x"), result="sine:y:0"),
                function("else", node("cosine", "Cos", "x"), result="cosine:y:0"),
            ],
        )
        page = self.open(written(self, model))
        page.click("#fold")
        self.assertEqual(texts(page, ".layer .heading"), ["If"])
        find(page, "cosine cos")
        self.assertIn("Cos", texts(page, ".layer .heading"))
        self.assertEqual(texts(page, ".scope:not(.open) .heading"), ["+ then_body"])

    def test_a_large_scope_is_split_into_parts(self):
        page = self.open(written(self, converted(*chain([f"n{number}" for number in range(998)]))))
        self.assertEqual(page.locator(".item").count(), 13)
        find(page, "n500")
        self.assertEqual(texts(page, ".selected title"), ["n500"])

    def test_a_malformed_source_graph_is_drawn(self):
        source = graph_def(
            placeholder("x", [-1, 3]),
            node("bare", "Placeholder"),
            const("w", np.ones((3, 2), np.float32)),
            node("odd", "Mystery", "x", "w", "absent", "back:7", "odd", rate=AttrValue(i=4)),
            node("back", "Neg", "odd"),
        )
        page = self.open(written(self, None, source=SourceGraph.from_graph_def(source)))
        self.assertEqual(page.text_content("#verdict"), "Not converted")
        self.assertEqual(texts(page, ".shape"), ["f32[?,3]"])
        find(page, "mystery")
        for text in "w f32[3,2]", "absent (not in the graph)", "rate4":
            self.assertIn(text, page.text_content("#details"))

    def test_an_empty_source_graph(self):
        page = self.open(written(self, None, source=SourceGraph.from_graph_def(graph_def())))
        self.assertIn("0 nodes", page.text_content("#details"))
