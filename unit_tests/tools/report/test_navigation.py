"""Moving about in the page: the first view, folding, the breadcrumb, zoom, the keyboard and loops."""

import numpy as np

from mo.front.tf.proto.schema import message_class
from unit_tests.tools.report.browser import BrowserTest, blocks, chain, converted, find, row, texts, written
from unit_tests.utils.browser import KIND
from unit_tests.utils.graph_defs import FLOAT, AttrValue, const, node, placeholder

PHONE = 390, 844
MINUS = "\N{MINUS SIGN}"


def detector():
    """A trunk with heads at its last stages. It is far wider than a screen, with the input at one side."""
    trunk = [f"stage{depth}" for depth in range(24)]
    ops = "Cos", "Tanh", "Exp"
    heads = [node(f"the_long_name_of_head_{name}{op}", op, name, T=FLOAT) for name in trunk[-6:] for op in ops]
    return converted(*chain(trunk), *heads)


def loop():
    """while i < n: i, y = i * 3, sin(y), from 1 and cos(x)."""
    arguments = [{"name": "i", "type": 3}, {"name": "y", "type": 1}, {"name": "n", "type": 3}]

    def function(name, *nodes, results):
        outputs = [{"name": f"out{at}", "type": dtype} for at, dtype in enumerate(results.values())]
        signature = {"name": name, "input_arg": arguments, "output_arg": outputs}
        returned = {f"out{at}": tensor for at, tensor in enumerate(results)}
        return message_class("FunctionDef")(signature=signature, node_def=nodes, ret=returned)

    steps = const("three", np.int32(3)), node("next", "Mul", "i", "three:output:0"), node("sine", "Sin", "y")
    functions = [
        function("cond", node("less", "Less", "i", "n"), results={"less:z:0": 10}),
        function("body", *steps, results={"next:z:0": 3, "sine:y:0": 1, "n": 3}),
    ]
    bodies = {name: AttrValue(func={"name": name}) for name in ("cond", "body")}
    return converted(
        placeholder("x", [3]),
        placeholder("n", [], AttrValue(type=3)),
        const("one", np.int32(1)),
        node("start", "Cos", "x"),
        node("repeat", "StatelessWhile", "one", "start", "n", T=AttrValue(list={"type": [3, 1, 3]}), **bodies),
        node("after", "Tanh", "repeat:1"),
        functions=functions,
    )


def box(page, selector):
    return page.locator(selector).first.evaluate("element => element.getBoundingClientRect().toJSON()")


def scale(page):
    return page.evaluate("document.getElementById('scene').getCTM().a")


def selection(page):
    return page.text_content(".selected > title")


class NavigationTest(BrowserTest):
    def assert_in_view(self, page, selector):
        inner, outer = box(page, selector), box(page, "#canvas")
        self.assertTrue(max(outer["left"], 0) <= inner["left"] < inner["right"] <= outer["right"], (inner, outer))
        bottom = min(outer["bottom"], page.viewport_size["height"])
        self.assertTrue(max(outer["top"], 0) <= inner["top"] < inner["bottom"] <= bottom, (inner, outer))

    def test_a_wide_model_opens_at_its_input(self):
        path = written(self, detector())
        for size in (1024, 768), (1280, 800), PHONE:
            with self.subTest(size):
                page = self.open(path, *size)
                self.assert_in_view(page, ".input")
                self.assertGreaterEqual(scale(page), 0.75)

    def test_a_phone_has_the_panel_below_the_graph(self):
        names = blocks()
        rows = [row(name, 0.5, agrees=False, own_error=0.1) for name in names]
        page = self.open(written(self, converted(*chain(names)), "a_long_title" * 9, layers=rows), *PHONE)
        self.assertLessEqual(page.evaluate("document.documentElement.scrollWidth"), PHONE[0])
        for selector in "#canvas", "aside", "#plot":
            self.assertGreater(box(page, selector)["width"], 0.95 * PHONE[0])
        self.assertGreaterEqual(box(page, "aside")["top"], box(page, "#canvas")["bottom"])
        self.assert_in_view(page, ".selected")
        page.locator("#details .link").last.click()
        self.assert_in_view(page, ".selected")

    def test_the_selection_stays_in_view(self):
        page = self.open(written(self, converted(*chain(blocks(length=30)))))
        find(page, "block2/sin20")
        before = box(page, ".selected")
        page.click("#unfold")
        self.assertAlmostEqual(box(page, ".selected")["y"], before["y"], delta=1)
        for button, name in ("#fold", "net"), ("#unfold", "net/block2"), ("#unfold", "net/block2/sin20"):
            page.click(button)
            self.assertEqual(selection(page), name)
            self.assert_in_view(page, ".selected")
        page.set_viewport_size({"width": 720, "height": 400})
        page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        self.assert_in_view(page, ".selected")

    def test_a_scope_wider_than_the_screen_unfolds_with_its_title_and_a_layer_in_view(self):
        heads = [node(f"heads/the_long_name_of_head{at}", "Cos", f"x{at}", T=FLOAT) for at in range(20)]
        page = self.open(written(self, converted(*(placeholder(f"x{at}", [3]) for at in range(20)), *heads)))
        find(page, "head19 cos")
        page.click("#fold")
        page.get_by_text("+ heads").click()
        self.assertGreater(box(page, ".selected")["width"], 1280)
        self.assert_in_view(page, ".selected .title")
        page.keyboard.press("ArrowDown")
        self.assert_in_view(page, ".selected")

    def test_the_breadcrumb_selects_a_scope_without_folding_it(self):
        page = self.open(written(self, converted(*chain(blocks()))))
        find(page, "block2/sin7")
        self.assertEqual(texts(page, "#breadcrumb button"), ["Model", "net", "block2", "sin7"])
        page.locator("#breadcrumb").get_by_text("block2").click()
        self.assertEqual(texts(page, ".selected.open > title"), ["net/block2"])
        self.assert_in_view(page, ".selected .title")
        page.locator("#breadcrumb").get_by_text("Model").click()
        self.assertEqual(texts(page, "#breadcrumb button"), ["Model"])
        self.assert_in_view(page, ".input")

    def test_the_zoom_buttons_keep_the_selection_in_place(self):
        page = self.open(written(self, converted(*chain(blocks()))))
        find(page, "block0/sin0")
        page.click("#zoom-in")
        page.click("#zoom-in")
        self.assertAlmostEqual(scale(page), 1.96, 3)
        self.assert_in_view(page, ".selected")
        page.click("#zoom-out")
        self.assertAlmostEqual(scale(page), 1.4, 3)
        page.click("#fit")
        self.assert_in_view(page, "#scene")

    def test_two_fingers_zoom_about_their_middle(self):
        page = self.open(written(self, converted(*chain(blocks()))), *PHONE)
        scope = page.get_by_text("+ block1")
        before, first_scale = scope.bounding_box(), scale(page)
        x, y = before["x"] + before["width"] / 2, before["y"] + before["height"] / 2
        if KIND == "chromium":
            session = page.context.new_cdp_session(page)
            for kind, reach in ("touchStart", 30), ("touchMove", 60), ("touchMove", 90), ("touchEnd", 0):
                points = [{"id": at, "x": x + side * reach, "y": y} for at, side in enumerate((-1, 1)) if reach]
                session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        else:  # Playwright has no second finger for Firefox
            for kind, reach in ("pointerdown", 30), ("pointermove", 90), ("pointerup", 90):
                for at, side in enumerate((-1, 1), 2):
                    event = {"pointerId": at, "buttons": 1, "clientX": x + side * reach, "clientY": y}
                    page.dispatch_event("#canvas", kind, event)
        self.assertAlmostEqual(scale(page) / first_scale, 3, delta=0.1)
        after = scope.bounding_box()
        self.assertAlmostEqual(after["x"] + after["width"] / 2, x, delta=3)

    def test_the_keyboard(self):
        page = self.open(written(self, converted(*chain(blocks(length=30)))))

        def press(*keys):
            for key in keys:
                page.keyboard.press(key)
            return selection(page)

        self.assertEqual(press("ArrowDown"), "x")
        self.assertEqual(press("ArrowDown", "ArrowDown"), "net/block1")
        self.assertEqual(press("Enter", *["ArrowDown"] * 21, "ArrowUp"), "net/block1/sin19")
        self.assert_in_view(page, ".selected")
        before = box(page, ".selected")
        press("Shift+ArrowRight")
        self.assertAlmostEqual(box(page, ".selected")["x"], before["x"] - 80, delta=1)
        self.assertEqual(press("Escape", "Enter"), "net/block1")
        self.assertEqual(texts(page, ".layer"), [])
        first_scale = scale(page)
        press("+", "+", "-")
        self.assertAlmostEqual(scale(page), 1.4 * first_scale, 3)
        press("/", "0", "-")
        self.assertEqual(page.input_value("#search"), "0-")
        self.assertAlmostEqual(scale(page), 1.4 * first_scale, 3)
        press("Escape", "0")
        self.assert_in_view(page, "#scene")

    def test_a_loop_shows_what_feeds_its_body_and_what_is_carried_back(self):
        page = self.open(written(self, loop()))
        find(page, "sine sin")
        headings = texts(page, ".item .heading")
        uses = "Parameter, carried", "Parameter, invariant", "Result, carried", "Result, condition"
        self.assertEqual([headings.count(use) for use in uses], [2, 1, 2, 1])
        self.assertLessEqual({"start", "n", "constant 1", "after"}, set(texts(page, ".stub")))
        rises = "edges => edges.map(edge => edge.getPointAtLength(0).y > edge.getPointAtLength(1e6).y)"
        self.assertEqual(page.locator(".edge.back").evaluate_all(rises), [True, True])
        result = texts(page, "#details .link")[-1]
        page.locator("#details .link").first.click()
        self.assertEqual(texts(page, "#details .link")[:2], ["start", result])

    def test_a_loop_is_selected_without_folding(self):
        page = self.open(written(self, loop()))
        for is_open in True, False, True:
            page.click("#overview")
            page.click("#fit")
            page.locator("#canvas").get_by_text("Loop", exact=True).click()
            self.assertEqual(page.text_content("#details h2"), "Loop")
            self.assertEqual(texts(page, ".selected .toggle"), [MINUS if is_open else "+"])
            page.click(".toggle")
