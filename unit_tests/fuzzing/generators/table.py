GENERATORS = {}  # each function's weight in the draw
IDIOMS = {}  # the same, for patterns that OpenVINO rewrites as a whole, which single steps would hardly ever form
SCALES, TAILS, WEIGHTS, STRINGS, RESIZING = {}, {}, {}, {}, {}  # the same, for the other kinds of program
SERVING, TEXT = {}, {}  # ops on numbers and on strings that have their own range of seeds


def generator(weight=1.0, table=GENERATORS):
    """Register `function(program)`, which adds a few steps.

    It draws all that is random before `program.apply`, since a step's function is called many times.
    """

    def register(function):
        table[function] = weight
        return function

    return register


def idiom(weight=1.0):
    return generator(weight, IDIOMS)
