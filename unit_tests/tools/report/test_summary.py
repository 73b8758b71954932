"""What the page says: refusals, a check's conclusion, source nodes and search results."""

import contextlib
import io
import shlex
import unittest

import numpy as np

import mo
from mo.cli.main import main
from mo.tools.report.summary import checked_rows, of_check
from unit_tests.tools.report.browser import BrowserTest, blocks, chain, converted, data_of, find, row, texts, written
from unit_tests.utils.checkpoints import temporary_folder
from unit_tests.utils.graph_defs import FLOAT, AttrValue, const, graph_def, node, placeholder

WINDOW = {"strides": AttrValue(list={"i": [1] * 4}), "padding": AttrValue(s=b"SAME")}


def weights(name, *shape):
    return const(name, np.random.default_rng(0).normal(size=shape).astype(np.float32))


def network(odd="odd"):
    """Its weights come after the unknown op."""
    return [
        placeholder("x", [1, 4]),
        node("first", "Sin", "x", T=FLOAT),
        node(
            odd,
            "Mystery",
            "first",
            T=FLOAT,
            _output_shapes=AttrValue(list={"shape": [{"dim": [{"size": 1}, {"size": 4}]}]}),
        ),
        weights("large", 4, 96),
        node("second", "MatMul", odd, "large", T=FLOAT),
        node("y", "Tanh", "second", T=FLOAT),
    ]


def scaled_convolutions():
    nodes, before = [placeholder("x", [1, 8, 8, 3]), weights("kernel", 3, 3, 3, 3), weights("gamma", 3)], "x"
    for block in "ab":
        nodes += [
            node(f"{block}/conv", "Conv2D", before, "kernel", **WINDOW),
            node(f"{block}_norm/scale", "Mul", f"{block}/conv", "gamma"),
            node(
                before := f"{block}/pool",
                "MaxPool",
                f"{block}_norm/scale",
                ksize=AttrValue(list={"i": [1, 2, 2, 1]}),
                **WINDOW,
            ),
        ]
    return converted(*nodes)


def saved(test, nodes):
    path = temporary_folder(test) / "net.pb"
    path.write_bytes(graph_def(*nodes).SerializeToString())
    return path, path.with_suffix(".html")


def run(*words):
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(io.StringIO()):
        return main(list(map(str, words))), out.getvalue()


def sections(page):
    found = {}
    for tag, text in page.eval_on_selector_all("#summary dl > *", "all => all.map(x => [x.tagName, x.textContent])"):
        if tag == "DT":
            lines = found[text] = []
        else:
            lines.append(text)
    return found


def sources(test, model):
    return [(each["type"], set(each["sources"])) for each in data_of(written(test, model))["nodes"]]


class SourcesTest(unittest.TestCase):
    def test_a_fused_layer_has_its_own_source_nodes_and_not_its_neighbours(self):
        model = scaled_convolutions()
        expected = [("Convolution", {"a/conv", "a_norm/scale"}), ("MaxPool", {"a/pool"})]
        expected += [("Convolution", {"b/conv", "b_norm/scale"}), ("MaxPool", {"b/pool"})]
        self.assertEqual([x for x in sources(self, model) if x[0] in ("Convolution", "MaxPool")], expected)

    def test_common_subexpressions_and_no_ops(self):
        model = converted(
            *chain(["one"]),
            node("twin", "Sin", "x"),
            const("zero", np.zeros((), np.float32)),
            node("nothing", "AddV2", "twin", "zero"),
            node("y", "Maximum", "one", "nothing"),
        )
        self.assertIn(("Sin", {"one", "twin", "nothing"}), sources(self, model))

    def test_an_output_that_differs_only_in_the_unmodified_ir_replaces_its_row(self):
        report = {"layers": [row("a", 0), row("b", 0, own_error=0)], "outputs": [row("b", 1, False), row("c", 0)]}
        self.assertEqual(checked_rows(report), [row("a", 0), row("b", 1, False, 0), row("c", 0)])


class RefusalTest(BrowserTest):
    def test_the_whole_model_with_the_reason_the_cut_and_a_command_that_works(self):
        model, html = saved(self, network())
        _, printed = run("inspect", model, "--html", html)
        page = self.open(html)
        self.assertEqual(texts(page, "#verdict"), ["Not converted"])
        self.assertEqual(texts(page, ".refused.selected title"), ["odd"])
        self.assertLessEqual({"first", "x"}, set(texts(page, ".left-out title")))
        self.assertEqual(set(texts(page, ".item:not(.left-out):not(.refused) title")), {"second", "y"})
        self.assertEqual(sections(page)["Why"], ["Mystery: the op is not supported. At odd"])
        self.assertIn("--input", sections(page)["Cut"][0])
        self.assertEqual(page.inner_text("#summary dl").count("This leaves out"), 1)
        self.assertEqual(texts(page, "#details .reason"), ["the op is not supported."])
        self.assertEqual(page.text_content("#summary pre"), printed.rstrip())
        page.click("#copy")
        page.get_by_text("Copied").wait_for()
        page.focus("#search")
        page.keyboard.press("ControlOrMeta+v")
        self.assertEqual(command := page.input_value("#search"), printed.splitlines()[-1])
        self.assertEqual(run(*shlex.split(command)[1:], "--output_dir", model.parent)[0], 0)

    def test_without_a_cut_the_command_is_not_said_to_convert(self):
        model, html = saved(
            self, [*network(), node("end", "Mystery", "y"), weights("w", 96, 4), node("z", "MatMul", "end", "w")]
        )
        facts = mo.inspect(model, html=html)
        page = self.open(html)
        self.assertEqual(texts(page, "#summary .link"), ["odd", "end"])
        self.assertEqual(list(sections(page)), ["Why", "Fill in and try", "Advice", "You must supply"])
        self.assertIn(facts["cut_advice"], sections(page)["Advice"])

    def test_a_frozen_model_is_shown_whole(self):
        switch = placeholder("is_training", [], AttrValue(type=10))
        model, html = saved(self, [*chain(["a"]), switch, node("y", "SelectV2", "is_training", "a", "x", T=FLOAT)])
        facts = mo.inspect(model, html=html)
        page = self.open(html)
        self.assertEqual(texts(page, "#details h2"), ["The source graph"])
        self.assertIn("is_training", texts(page, ".item title"))
        self.assertEqual(sections(page)["Advice"], facts["reasons"])

    def test_warnings(self):
        model, html = saved(self, chain(["a"]))
        facts = mo.inspect(model, html=html, disable_nhwc_to_nchw=True)
        self.assertEqual(sections(self.open(html))["Warnings"], facts["warnings"])

    def test_check_says_why_and_where_and_repeats_its_flags(self):
        model, html = saved(self, network())
        self.assertEqual(run("check", model, "--html", html, "--compress_to_fp16=False")[0], 1)
        page = self.open(html)
        self.assertEqual(texts(page, "#verdict"), ["Not converted"])
        self.assertEqual(texts(page, ".refused.selected title"), ["odd"])
        self.assertIn("--compress_to_fp16=False", page.text_content("#command"))

    def test_check_does_not_replace_its_inputs_with_the_page(self):
        model, data = saved(self, network())
        data.write_text("1 2 3 4")
        self.assertEqual((run("check", model, "-i", data, "--html", data)[0], data.read_text()), (1, "1 2 3 4"))

    def test_a_shape_error_is_located(self):
        model, html = saved(self, [*chain(["a"]), weights("w", 5, 2), node("y", "MatMul", "a", "w", T=FLOAT)])
        facts = mo.inspect(model, html=html)
        page = self.open(html)
        self.assertEqual(texts(page, ".refused.selected title"), ["y"])
        self.assertEqual(page.inner_text("#summary dl").count(facts["error"].splitlines()[0].partition("): ")[2]), 1)

    def test_names_stay_text(self):
        name = "<img src=x onerror=document.title=1>"
        model, html = saved(self, network(name))
        mo.inspect(model, html=html)
        page = self.open(html)
        self.assertEqual((texts(page, "#summary .link"), page.locator("img").count()), ([name], 0))


class CheckTest(BrowserTest):
    def checked(self, statuses, **more):
        rows = [
            {**row(name, 1e-6 if status == "ok" else 0.1, status in ("ok", "amplified")), "status": status}
            for name, status in zip("abc", statuses, strict=True)
        ]
        report = {"layers": rows, "outputs": rows[-1:], "notes": [], "warnings": [], "tolerance": 1e-3}
        report["tolerance_steps"] = None
        report |= {"compare_type": "diff", "runtime": "OpenVINO", "device": "CPU"}
        report |= {"verdict": "differs", "conclusion": "It differs.", **more}
        model = converted(*chain(["a", "b", "c"]))
        return self.open(written(self, model, layers=checked_rows(report), summary=of_check(report)))

    def test_a_real_check_has_its_conclusion_and_each_tensor_once(self):
        model, html = saved(self, [*chain(["a"]), weights("w", 3, 512), node("y", "MatMul", "a", "w", T=FLOAT)])
        report = mo.check(model, html=html, compress_to_fp16=True, tolerance=1e-5)
        page = self.open(html)
        self.assertIn("FP16 weights cause the difference", page.text_content("#conclusion"))
        self.assertEqual(page.text_content("#summary").count("FP16 weights cause"), 1)
        self.assertEqual(page.locator("#plot circle").count(), len(report["layers"]))

    def test_the_tolerance_runs_between_what_agrees_and_what_does_not(self):
        page = self.checked(["ok", "fault", "inherited"])
        good, bad, _ = (float(dot.get_attribute("cy")) for dot in page.locator("#plot circle").all())
        self.assertTrue(bad < float(page.get_attribute("#plot .tolerance line", "y1")) < good)
        self.assertEqual(texts(page, "#plot .tolerance text"), ["tolerance 1.0e-3"])

    def test_drift_is_told_from_a_fault(self):
        for statuses, kinds, words in (
            (["ok", "fault", "inherited"], ["agrees", "differs", "inherited"], "A fault"),
            (["ok", "drift", "drift"], ["agrees", "drift", "drift"], "Drift"),
        ):
            page = self.checked(statuses)
            self.assertEqual([dot.get_attribute("class") for dot in page.locator("#plot circle").all()], kinds)
            self.assertEqual(page.get_attribute("#verdict", "class"), kinds[1])
            self.assertIn(words, sections(page)["First to differ"][0])

    def test_an_inconclusive_check_does_not_pass_for_agreement(self):
        page = self.checked(["ok", "amplified", "amplified"], verdict="inconclusive", notes=["A near tie."])
        self.assertEqual((texts(page, "#verdict"), sections(page)), (["Inconclusive"], {"Notes": ["A near tie."]}))


class SearchTest(BrowserTest):
    def test_a_fused_node_is_found_by_its_name(self):
        page = self.open(written(self, scaled_convolutions()))
        for name in "a/conv", "b/conv":
            find(page, name)
            self.assertEqual(texts(page, "#details h2"), ["Convolution"])
            self.assertEqual(texts(page, "#details .source"), [name, f"{name[0]}_norm/scale"])

    def test_ports_have_the_names_that_flags_take(self):
        source = graph_def(*chain(["a"])).SerializeToString()
        page = self.open(written(self, mo.convert_model(source, input_names="text", output_names="tokens")))
        self.assertEqual(texts(page, ".input title, .output title"), ["text", "tokens"])

    def test_results_show_what_differs_and_the_position(self):
        page = self.open(written(self, converted(*chain(blocks()))))
        page.fill("#search", "sin7")
        self.assertEqual(texts(page, "#results button > :first-child"), [f"…/block{n}/…" for n in range(4)])
        for key, position in ("Enter", 1), ("Enter", 2), ("Shift+Enter", 1), ("Shift+Enter", 4):
            page.press("#search", key)
            self.assertEqual(texts(page, "#results p"), [f"{position} of 4"])
            self.assertEqual(texts(page, ".selected title"), [f"net/block{position - 1}/sin7"])
