"""Imports go only downwards."""

import ast
import functools
import importlib.util
import unittest
from pathlib import Path

import networkx as nx

ROOT = Path(__file__).parents[1]

# From the bottom up. Parts that share a line never import each other.
LAYERS = [
    {"errors", "progress"},
    {"ir", "target"},
    {"options", "ops"},
    {"front", "middle", "back"},
    {"model", "plugins", "extensions"},
    {"convert"},
    {"tools"},
    {"__init__"},
    {"cli"},
    {"__main__"},
]
LEVELS = {part: level for level, parts in enumerate(LAYERS) for part in parts}

# The parts of mo.front, from the bottom up.
FRONT = [
    *("common", "paths", "extractor"),
    *("tf.proto", "tf.extractors", "tf.checkpoint", "tf.graph", "tf.loaders"),
    *("tf.translate", "tf.control_flow", "tf.io", "tf.driver"),
    *("tfjs", "tflite", "formats"),
]


@functools.cache
def import_statements(path):
    """Each import statement of a file, inside functions too, and whether only type checkers see it."""
    nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
    guards = [node for node in nodes if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"]
    for_types = {statement for guard in guards for statement in guard.body}
    return [(node, node in for_types) for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]


def imports(path, package, with_types=True):
    """The dotted name of everything that a file imports."""
    for node, for_types in import_statements(path):
        if for_types and not with_types:
            continue
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        else:
            module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def part_of(name):
    """The part of `mo` that holds a dotted name."""
    part = [*name.split("."), ""][1]
    return part if part in LEVELS else "__init__"


def sources():
    """Each source file, with the package that it installs in and its part."""
    for folder, prefix in ("mo", ()), ("extensions", ("mo",)):
        for path in sorted((ROOT / folder).rglob("*.py")):
            names = (*prefix, *path.relative_to(ROOT).with_suffix("").parts)
            yield path, ".".join(names[:-1]), names[1]


def import_graph():
    """An edge leads from each module to those that it imports when it runs."""
    files = {f"{package}.{path.stem}".removesuffix(".__init__"): (path, package) for path, package, _ in sources()}
    graph = nx.DiGraph()
    graph.add_nodes_from(files)
    for module, (path, package) in files.items():
        for name in imports(path, package, with_types=False):
            if (target := name if name in files else name.rpartition(".")[0]) in files:
                graph.add_edge(module, target)
    return graph


def front_level(module):
    return next((level for level, part in enumerate(FRONT) if f"{module}.".startswith(f"mo.front.{part}.")), None)


class LayersTest(unittest.TestCase):
    def test_no_modules_import_each_other_in_a_circle(self):
        circles = [sorted(modules) for modules in nx.strongly_connected_components(import_graph()) if len(modules) > 1]
        self.assertEqual(circles, [])

    def test_imports_within_the_front_end_go_down(self):
        graph = import_graph()
        levels = {module: front_level(module) for module in graph if module.startswith("mo.front.")}
        self.assertEqual([module for module, level in levels.items() if level is None], ["mo.front.tf"])
        self.assertEqual(list(graph.successors("mo.front.tf")), [])
        self.assertEqual([(a, b) for a, b in graph.subgraph(levels).edges if levels[a] < levels[b]], [])

    def test_every_part_has_a_layer(self):
        self.assertEqual({part for _, _, part in sources()} - LEVELS.keys(), set())

    def test_imports_go_down(self):
        wrong = [
            f"{path.relative_to(ROOT)} imports {name}"
            for path, package, part in sources()
            for name in imports(path, package)
            if name.partition(".")[0] == "mo" and name != "mo.__version__"
            if part_of(name) != part and LEVELS[part_of(name)] >= LEVELS[part]
        ]
        self.assertEqual(wrong, [])

    def test_extensions_are_reached_only_through_the_loader(self):
        wrong = [
            f"{path.relative_to(ROOT)} imports {name}"
            for path, package, part in sources()
            for name in imports(path, package)
            if name.partition(".")[0] == "extensions" or (name.startswith("mo.extensions") and part != "extensions")
        ]
        self.assertEqual(wrong, [])

    def test_every_folder_is_a_package(self):
        """Or it would be left out of the wheel, or of the test run."""
        folders = {path.parent for top in ("mo", "extensions", "unit_tests") for path in (ROOT / top).rglob("*.py")}
        self.assertEqual([folder for folder in folders if not (folder / "__init__.py").is_file()], [])
