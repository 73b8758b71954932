"""The kinds of program that a seed may give, and the trials of each."""

import random

from .conditioning import RealProgram
from .generators import GENERATORS, IDIOMS, RESIZING, SCALES, SERVING, STRINGS, TAILS, TEXT, WEIGHTS
from .generators.resizing import ResizedProgram
from .generators.strings import StringProgram
from .program import Program
from .trials import AFTER_READING, BY_MO, BY_OPENVINO, TARGETS, Source, Trial, newest_opset

FIRST_IDIOM_SEED, FIRST_SERVING_SEED = 1_000_000, 2_000_000
OPSETS = None, 17, 18, 21, newest_opset()


def graph(seed):
    program = Program(seed, GENERATORS)
    program.grow(program.integer(5, 10))
    return program


def idiom(seed):
    program = Program(seed, GENERATORS)
    return _grown(program, [GENERATORS] * program.chance(0.2) + [IDIOMS] + [GENERATORS] * program.chance(0.3))


def resizing(seed):
    program = ResizedProgram(seed, GENERATORS)
    if program.chance():
        program.grow(1, RESIZING)
    program.grow(program.integer(1, 5))
    return program


def strings(seed):
    program = StringProgram(seed, STRINGS)
    program.grow(program.integer(2, 6))
    return program


def serving(seed):
    program = Program(seed, GENERATORS)
    return _grown(program, [GENERATORS] * program.chance(0.3) + [SERVING] * 2 + [GENERATORS] * program.chance(0.3))


def text(seed):
    program = StringProgram(seed, STRINGS)
    tables = [STRINGS] * program.chance(0.3) + [TEXT] * program.integer(1, 3) + [STRINGS] * program.chance(0.3)
    return _grown(program, tables)


def _grown(program, tables):
    for table in tables:
        program.grow(1, table)
    return program


def scales(seed):
    return _real(seed, SCALES, 4)


def tails(seed):
    return _real(seed, TAILS, 12)


def weights(seed):
    return _real(seed, WEIGHTS, 1)  # one generator, because compression widens the tolerance of every output


def _real(seed, generators, steps):
    program = RealProgram(seed, generators)
    program.grow(steps)
    return program


KINDS = graph, resizing, scales, graph, tails, resizing, graph, weights, strings, graph


def kind_of(seed):
    if seed >= FIRST_SERVING_SEED:
        return text if seed % 2 else serving
    return KINDS[seed % len(KINDS)] if seed < FIRST_IDIOM_SEED else idiom


def draw(seed):
    """A seed's program and its trials: one of the last tensors alone, so that ops can fuse, and perhaps one of all."""
    kind, luck = kind_of(seed), random.Random(f"trials {seed}")
    program = kind(seed)
    read = {x for step in program.steps for x in step.operands}
    last = tuple(x for x in program.computed() if x not in read)
    optimize = luck.random() < 0.8 or isinstance(program, RealProgram)
    # OpenVINO crashes on some statically empty tensors, which mo's reshape removes.
    way = luck.choice([BY_MO, AFTER_READING] + [BY_OPENVINO] * (not program.allows_empty))
    reshapes = program.reshapeable and (luck.random() < 0.5 or kind is resizing)
    trials = [Trial(last, optimize, way if reshapes else None, fp16=luck.random() < 0.7 or kind is weights)]
    if kind in (graph, idiom):
        trials.append(Trial(program.computed(), not optimize))
    return program, [trial._replace(opset=luck.choice(OPSETS)) for trial in trials]


def fault_of(seed, once=False, targets=TARGETS):
    program, trials = draw(seed)
    source = Source(program, trials[-1].outputs)
    for trial in [trials[-1 if seed % 3 == 0 else 0]] if once else trials:
        if fault := source.fault(trial, targets):
            return f"{trial}: {fault}"
    return None
