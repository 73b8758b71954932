import tensorflow as tf

from unit_tests.utils.oracle import DYNAMIC, STATIC, OracleTest, covers, floats

ALPHA, EPSILON = 0.3, 0.01
ACTIVATIONS = {
    "Relu": tf.nn.relu,
    "Relu6": tf.nn.relu6,
    "Elu": tf.nn.elu,
    "LeakyRelu": lambda x: tf.nn.leaky_relu(x, ALPHA),
    "Sigmoid": tf.sigmoid,
    "Tanh": tf.tanh,
    "GeluApproximate": lambda x: tf.nn.gelu(x, approximate=True),
    "GeluExact": tf.nn.gelu,
    "_FusedHardSwish": lambda x: x * tf.nn.relu6(x + 3) / 6,
    "_MklSwish": lambda x: x * tf.sigmoid(x),
    "NoOp": tf.identity,
}
CHAINS = [
    *(["BiasAdd", name] for name in ACTIVATIONS),
    ["BiasAdd"],
    ["BiasAdd", "Prelu"],
    ["NoOp", "Prelu"],
    ["BiasAdd", "Add", "Relu"],
    ["FusedBatchNorm"],
    ["FusedBatchNorm", "LeakyRelu"],
]


def prelu(x, slope):
    return tf.where(x < 0, x * slope, x)


def unfused(y, steps):
    """`y` after the steps, and the extra inputs that they read."""
    operands, channels = [], y.shape[-1]
    for step in steps:
        count = {"BiasAdd": 1, "Prelu": 1, "FusedBatchNorm": 4}.get(step, 0)
        own = [tf.constant(floats(channels, low=0.1, seed=len(operands) + i)) for i in range(count)]
        if step == "Add":
            own = [tf.sin(y)]
        operands += own
        if step == "FusedBatchNorm":
            y = tf.nn.batch_normalization(y, own[2], own[3], own[1], own[0], EPSILON)
        else:
            y = (ACTIVATIONS | {"BiasAdd": tf.add, "Add": tf.add, "Prelu": prelu})[step](y, *own)
    return y, operands


class Fuser:
    """Notes which results to compute with one fused node, and then edits the graph so."""

    def __init__(self, op):
        self.op, self.plans = op, {}

    def mark(self, result, like, operands, **attrs):
        result = tf.identity(result)
        self.plans[result.op.name] = like.op.node_def, [operand.name for operand in operands], attrs
        return result

    def chain(self, y, steps, **attrs):
        result, operands = unfused(y, steps)
        return self.mark(result, y, operands, fused_ops=steps, epsilon=EPSILON, leakyrelu_alpha=ALPHA, **attrs)

    def __call__(self, graph_def):
        for node in graph_def.node:
            if node.name in self.plans:
                like, operands, attrs = self.plans[node.name]
                name = node.name
                node.CopyFrom(like)
                node.name, node.op = name, self.op
                node.input.extend(operands)
                for key, value in attrs.items():
                    set_attr(node.attr[key], value)


def set_attr(attr, value):
    match value:
        case float():
            attr.f = value
        case str():
            attr.s = value.encode()
        case [str(), *_]:
            attr.list.s.extend(text.encode() for text in value)
        case _:
            attr.list.i.extend(value)


class FusedTest(OracleTest):
    def check_chains(self, op, contraction, x, chains=CHAINS):
        fuser = Fuser(op)
        self.check(
            lambda x: [fuser.chain(contraction(x), steps) for steps in chains],
            x,
            dynamic=[[*[None] * (x.ndim - 1), x.shape[-1]]],
            modes=(STATIC, DYNAMIC),
            edit=fuser,
        )

    @covers("_FusedConv2D")
    def test_conv_2d(self):
        self.check_chains("_FusedConv2D", lambda x: tf.nn.conv2d(x, floats(3, 3, 3, 4), 2, "SAME"), floats(2, 6, 7, 3))

    @covers("_FusedConv3D")
    def test_conv_3d(self):
        def convolve(x):
            return tf.nn.conv3d(x, floats(2, 2, 2, 3, 4), [1] * 5, "VALID")

        self.check_chains("_FusedConv3D", convolve, floats(1, 3, 4, 5, 3), CHAINS[-6:])

    def test_conv_3d_with_the_pad_before_it(self):
        fuser, pads = Fuser("_FusedConv3D"), [[0, 0], [1, 0], [0, 2], [1, 1], [0, 0]]

        def convolve(x):
            return tf.nn.conv3d(x, floats(2, 2, 2, 3, 4), [1] * 5, "VALID")

        self.check(
            lambda x: fuser.chain(convolve(x), ["BiasAdd"], padding_list=[size for pair in pads for size in pair]),
            floats(1, 3, 4, 5, 3),
            twin=lambda x: unfused(convolve(tf.pad(x, pads)), ["BiasAdd"])[0],
            modes=[STATIC],
            edit=fuser,
        )

    @covers("_FusedDepthwiseConv2dNative", "FusedDepthwiseConv2dNative")
    def test_depthwise(self):
        def convolve(x):
            return tf.nn.depthwise_conv2d(x, floats(3, 3, 3, 2), [1] * 4, "SAME")

        for op in "_FusedDepthwiseConv2dNative", "FusedDepthwiseConv2dNative":
            self.check_chains(op, convolve, floats(2, 5, 6, 3), CHAINS[-6:])

    @covers("_FusedMatMul")
    def test_matmul(self):
        self.check_chains("_FusedMatMul", lambda x: tf.matmul(x, floats(4, 5), transpose_b=True), floats(3, 5))

    def test_channels_first(self):
        fuser, steps, filters = Fuser("_FusedConv2D"), ["BiasAdd", "Prelu"], floats(1, 1, 4, 4)

        def twin(x):
            y = tf.nn.conv2d(tf.transpose(x, [0, 2, 3, 1]), filters, 1, "SAME")
            return tf.transpose(unfused(y, steps)[0], [0, 3, 1, 2])

        self.check(
            lambda x: fuser.chain(tf.nn.conv2d(x, filters, 1, "SAME"), steps, data_format="NCHW"),
            floats(1, 4, 4, 4),
            twin=twin,
            modes=[STATIC],
            edit=fuser,
        )

    @covers("_FusedBatchNormEx")
    def test_batch_norm_with_a_side_input(self):
        fuser = Fuser("_FusedBatchNormEx")

        def function(x, side):
            statistics = [floats(3, low=0.1, seed=seed) for seed in range(4)]
            y = tf.compat.v1.nn.fused_batch_norm(x, *statistics, is_training=False)[0]
            return fuser.mark(y, y, []), fuser.mark(tf.nn.relu(y + side), y, [side], activation_mode="Relu")

        self.check(function, floats(2, 4, 5, 3), floats(2, 4, 5, 3, seed=1), edit=fuser)

    @covers("Prelu")
    def test_prelu_broadcasts_from_the_last_axis(self):
        fuser = Fuser("Prelu")

        def function(x, given):
            shapes = [(), (3,), (1, 1, 3), (3, 1), (3, 1, 1), (3, 3, 3)]
            slopes = [given, *(tf.constant(floats(*shape)) for shape in shapes)]
            return [fuser.mark(prelu(x, slope), tf.identity(x), [slope]) for slope in slopes]

        self.check(function, floats(2, 3, 3, 3), floats(3), edit=fuser)
        fuser.plans.clear()
        self.check(lambda x, a: fuser.mark(prelu(x, a), tf.identity(x), [a]), floats(3, 3), floats(3), edit=fuser)

    def test_refusals(self):
        for steps, message in (["Softer"], "'Softer' is not supported"), (["BiasAdd"], "take 1 extra inputs"):
            fuser = Fuser("_FusedMatMul")

            def function(x, fuser=fuser, steps=steps):
                y = tf.matmul(x, x)
                return fuser.mark(y, y, [], fused_ops=steps)

            self.assertIn(message, self.refusal(function, floats(2, 2), edit=fuser))
