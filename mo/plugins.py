"""Loads extractors and rewrite rules: our own from `extensions/`, in the same way as a user's."""

from __future__ import annotations

import contextlib
import functools
import importlib
import importlib.machinery
import importlib.util
import os
import sys
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from mo.errors import ConversionError, OptionError
from mo.front.extractor import FrontExtractorOp, Registry
from mo.front.tf.translate.failure import Failure
from mo.ir.extension_errors import PORT_IT, reported_as
from mo.ir.op import Op
from mo.ir.sources import record
from mo.ir.value import Value
from mo.middle.rules import Rule, rules_of
from mo.ops.builder import Builder

ENTRY_POINT_GROUP = "mo.extensions"
_BUILT_IN = "mo.extensions"
_WITHOUT_EXTRACTOR = ("Assert", "NoOp")  # most models have them, and looking for one would import every module
_COMPILED = (".so", ".dll", ".dylib")
_HOW = "Write a Python file with an @extractor or a @rule, as docs/extensions.md shows, and pass that."

Extractor = type[FrontExtractorOp]
_user_modules: set[str] = set()  # every one that has been loaded


class Plugins(NamedTuple):
    registry: Registry
    rules: list[Rule]  # the user's; ours are in the list of passes


def load_plugins(extensions: Iterable[Any] = ()) -> Plugins:
    """For one conversion. Installed extensions override ours, and the given ones, later ones first, override both."""
    members = [member for extension in [*_installed(), *extensions] for member in _members(extension)]
    registry = _LazyRegistry(_guarded_extractor(member) for member in members if not isinstance(member, Rule))
    return Plugins(registry, [_guarded_rule(member) for member in dict.fromkeys(members) if isinstance(member, Rule)])


def load_registry() -> Registry:
    """Our own extractors."""
    return _LazyRegistry(())


class _LazyRegistry(Registry):
    """The user's extractors, and then ours, of which most nodes need only the module that the index names.

    Next come the op's other modules. Whatever those cannot translate imports them all, in case the index is stale.
    """

    def __init__(self, theirs: Iterable[Extractor]) -> None:
        self._theirs = Registry(theirs)

    @functools.cached_property
    def by_op(self) -> dict[str, list[Extractor]]:  # type: ignore[override]
        ours = _built_in_registry(*_built_in_modules()).by_op
        return ours | {op: candidates + ours.get(op, []) for op, candidates in self._theirs.by_op.items()}

    def __contains__(self, op: str) -> bool:
        if op in self._theirs or _first_choice(op):
            return True
        return op not in _WITHOUT_EXTRACTOR and super().__contains__(op)

    def find(self, op: str, arguments: Sequence[Any]) -> Extractor | None:
        if found := self._theirs.find(op, arguments):
            return found
        if (first := _first_choice(op)) and all(isinstance(argument, first.accepts) for argument in arguments):
            return first
        if first and (found := _indexed_registry(op).find(op, arguments)):
            return found
        is_hopeless = op in _WITHOUT_EXTRACTOR or (first and Failure in map(type, arguments))
        return None if is_hopeless else super().find(op, arguments)

    def candidates(self, op: str) -> Sequence[Extractor]:
        if _first_choice(op) or op in _WITHOUT_EXTRACTOR:
            return [*self._theirs.candidates(op), *_indexed_registry(op).candidates(op)]
        return super().candidates(op)


@functools.cache
def _first_choice(op: str) -> Extractor | None:
    """Our extractor that is tried first for this op, if the index knows it."""
    return next(iter(_built_in_registry(*_index().get(op, ())).candidates(op)), None)


@functools.cache
def _indexed_registry(op: str) -> Registry:
    """Of every module that the index names for this op."""
    modules = {*_index().get(op, ()), *_index().get(f"+{op}", ())}
    return _built_in_registry(*(module for module in _built_in_modules() if module in modules))


@functools.cache
def _index() -> dict[str, list[str]]:
    """The module that is tried first for `Op`, and the others under `+Op`.

    Empty if the index lists other modules than there are, because a new one may override.
    """
    rows = [line.split() for line in _index_path().read_text("utf-8").splitlines() if not line.startswith("#")]
    index: dict[str, list[str]] = {}
    for module, *ops in rows if tuple(row[0] for row in rows) == _built_in_modules() else ():
        for op in ops:
            index.setdefault(op, []).append(module)
    return index


def _index_path() -> Path:
    return Path(importlib.import_module(_BUILT_IN).__path__[0], "index.tsv")


@functools.cache
def _built_in_modules() -> tuple[str, ...]:
    return tuple(_module_names(importlib.import_module(_BUILT_IN)))


@functools.cache
def _built_in_registry(*modules: str) -> Registry:
    return Registry(_extractors(map(importlib.import_module, modules)))


def _import_path(name: str, path: Path) -> ModuleType:
    """Import a file, or a folder as a package, whether or not it has an `__init__.py`."""
    source = path / "__init__.py" if path.is_dir() else path
    spec = importlib.util.spec_from_file_location(name, source) if source.is_file() else None
    spec = spec or importlib.machinery.ModuleSpec(name, None)
    spec.submodule_search_locations = [str(path)] if path.is_dir() else None
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    if spec.loader and source.is_file():
        spec.loader.exec_module(module)
    return module


def _modules(root: ModuleType) -> Iterable[ModuleType]:
    """The module itself, or every module under a package."""
    return map(importlib.import_module, _module_names(root)) if hasattr(root, "__path__") else [root]


def _module_names(package: ModuleType) -> Iterator[str]:
    """In the order of their paths."""
    for folder in package.__path__:
        yield from _names_under(folder, package.__name__)


def _names_under(folder: str, package: str) -> Iterator[str]:
    """`Path.rglob` takes five times as long."""
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: os.path.normcase(entry.name))
    except OSError:
        return
    for entry in entries:
        if entry.name.startswith(".") or entry.name in ("__main__.py", "__pycache__"):
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from _names_under(entry.path, f"{package}.{entry.name}")
        elif entry.name.endswith(".py"):
            yield f"{package}.{entry.name.removesuffix('.py')}".removesuffix(".__init__")


def _is_extractor(member: Any) -> bool:
    return isinstance(member, type) and issubclass(member, FrontExtractorOp)


def _extractors(modules: Iterable[ModuleType]) -> list[Extractor]:
    classes = [(module, x) for module in modules for x in vars(module).values() if isinstance(x, type)]
    return [x for module, x in classes if x.__module__ == module.__name__ and issubclass(x, FrontExtractorOp)]


def _members(extension: Any) -> list[Extractor | Rule]:
    if isinstance(extension, Rule) or _is_extractor(extension):
        _user_modules.add(getattr(extension, "rewrite", extension).__module__)
        return [extension]
    if isinstance(extension, ModuleType):
        label = extension.__name__
    elif isinstance(extension, str | os.PathLike):
        label = os.fspath(extension)
        _check_path(label)
    else:
        raise OptionError(f"An extension is a path, a module, an extractor or a rule, not {extension!r}.", _HOW)
    with reported_as(f"The extension {label!r} cannot be loaded"):
        modules = list(_modules(extension if isinstance(extension, ModuleType) else _import_afresh(Path(label))))
    for module in modules:
        _user_modules.add(module.__name__)
        if file := getattr(module, "__file__", None):
            record(Path(file))
        _refuse_intel_classes(label, module)
    members: list[Extractor | Rule] = [*_extractors(modules), *rules_of(*modules)]
    if not members:
        raise OptionError(f"The extension {label!r} defines no extractor and no rule.", f"{_HOW}\n{PORT_IT}")
    return members


def _refuse_intel_classes(label: str, module: ModuleType) -> None:
    """Where Intel's package is installed too, they import, and would then be ignored."""
    for cls in vars(module).values():
        is_own = isinstance(cls, type) and cls.__module__ == module.__name__
        for base in cls.__mro__ if is_own else ():
            if base.__module__.startswith("openvino.tools.mo."):
                cause = f"The extension {label!r} derives {cls.__name__} from Intel's {base.__name__}."
                raise OptionError(cause, PORT_IT)


def _check_path(path: str) -> None:
    if any(suffix.lower() in _COMPILED for suffix in Path(path).suffixes) and not path.endswith(".py"):
        way_out = f"{_HOW} A library that runs a custom layer goes to openvino.Core.add_extension."
        raise OptionError(f"The extension {path!r} is a compiled library, and mo loads only Python.", way_out)
    if not os.path.exists(path):
        raise OptionError(f"The extension {path!r} does not exist.")
    if not os.path.isdir(path) and not path.endswith(".py"):
        raise OptionError(f"The extension {path!r} is neither a .py file nor a folder.", _HOW)


def _import_afresh(path: Path) -> ModuleType:
    """Under a name of its own, so that it hides no other module; again each time, because it may have been edited."""
    path = path.absolute()
    name = f"mo_extension_{zlib.crc32(os.fsencode(path)):08x}"
    for stale in [known for known in sys.modules if known.partition(".")[0] == name]:
        del sys.modules[stale]
    importlib.invalidate_caches()
    return _import_path(name, path)


def _installed() -> Iterator[Any]:
    if not any(map(_has_entry_points, sys.path)):
        return
    from importlib import metadata  # slow to import and to query

    for entry in sorted(metadata.entry_points(group=ENTRY_POINT_GROUP), key=lambda entry: entry.name):
        with reported_as(f"The installed extension {entry.name!r} ({entry.value}) cannot be loaded"):
            loaded = entry.load()
        yield loaded


def _has_entry_points(folder: str) -> bool:
    """Whether a distribution in this folder mentions our group."""
    try:
        names = os.listdir(folder or ".")
    except OSError:
        return False
    for name in names:
        if name.endswith((".dist-info", ".egg-info")):
            with contextlib.suppress(OSError), open(os.path.join(folder, name, "entry_points.txt"), "rb", 0) as file:
                if f"[{ENTRY_POINT_GROUP}]".encode() in file.read():
                    return True
    return False


def _guarded_extractor(theirs: Extractor) -> Extractor:
    def extract(cls: Extractor, node: Any) -> bool:
        with reported_as(f"the extractor {theirs.__name__} failed"):
            enabled = theirs.extract(node)
        if any(result is None for result in node.results or ()):
            raise ConversionError(f"the extractor {theirs.__name__} returned None.", "Return the node's outputs.")
        return enabled

    return type(theirs.__name__, (theirs,), {"extract": classmethod(extract), "__module__": theirs.__module__})


def _guarded_rule(theirs: Rule) -> Rule:
    name = theirs.rewrite.__name__

    @functools.wraps(theirs.rewrite)
    def rewrite(b: Builder, op: Op) -> list[Any] | None:
        with reported_as(f"the rule {name} failed"):
            result = theirs.rewrite(b, op)
        if result is None:
            return None
        values: list[Any] = list(result) if isinstance(result, list | tuple) else [result]
        kinds = [(x.dtype, x.rank) if isinstance(x, Value) else None for x in values]
        if kinds != [(x.dtype, x.rank) for x in op.outputs]:
            raise ConversionError(f"the rule {name} gave {values!r} in place of {list(op.outputs)!r}.")
        if _reads(values, op, b.added):
            raise ConversionError(f"the rule {name} reads the op that it replaces.", "Build on the op's inputs.")
        return values

    return Rule(theirs.roots, rewrite)


def _reads(values: list[Value], op: Op, added: list[Op]) -> bool:
    sources = [*values, *(value for new in added for value in new.inputs)]
    return any(value.producer is op for value in sources)
