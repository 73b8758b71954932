"""Imports go only downwards."""

import ast
import importlib.util
import unittest
from pathlib import Path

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


def imports(path, package):
    """The dotted name of everything that a file imports, inside functions too."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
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


class LayersTest(unittest.TestCase):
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
