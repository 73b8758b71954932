"""The ops that `mo.ops` exports: the classes that bear the name of an OpenVINO op."""

# ruff: noqa: F401
from mo.ops.activation import (
    Clamp,
    Elu,
    Gelu,
    HSigmoid,
    HSwish,
    LogSoftmax,
    PRelu,
    Relu,
    Sigmoid,
    Softmax,
    SoftPlus,
    Swish,
    Tanh,
)
from mo.ops.bitwise import BitwiseAnd, BitwiseOr, BitwiseRightShift, BitwiseXor
from mo.ops.blocks import BatchToSpace, DepthToSpace, ExtractImagePatches, SpaceToBatch, SpaceToDepth
from mo.ops.const import Const
from mo.ops.control import Assign, If, Loop, ReadValue
from mo.ops.convolution import Convolution, ConvolutionBackpropData, GroupConvolution, GroupConvolutionBackpropData
from mo.ops.ctc import CTCLoss
from mo.ops.detection import NonMaxSuppression, RegionYolo
from mo.ops.elementwise import (
    Abs,
    Add,
    Ceiling,
    Convert,
    Divide,
    Equal,
    Erf,
    Exp,
    Floor,
    FloorMod,
    Greater,
    GreaterEqual,
    IsFinite,
    IsInf,
    IsNaN,
    Less,
    LessEqual,
    Log,
    LogicalAnd,
    LogicalNot,
    LogicalOr,
    LogicalXor,
    Maximum,
    Minimum,
    Mod,
    Multiply,
    Negative,
    NotEqual,
    Power,
    Round,
    Select,
    Sign,
    Sqrt,
    SquaredDifference,
    Subtract,
)
from mo.ops.fourier import DFT, IDFT, IRDFT, RDFT
from mo.ops.indexing import GatherND, NonZero, OneHot, Roll, ScatterNDUpdate
from mo.ops.matmul import MatMul
from mo.ops.movement import Concat, Gather, Pad, Slice, Split, Tile, VariadicSplit
from mo.ops.normalization import LRN, MVN
from mo.ops.parameter import Parameter, Result
from mo.ops.pooling import AvgPool, MaxPool
from mo.ops.quantization import FakeQuantize
from mo.ops.random import RandomUniform
from mo.ops.recurrent import GRUSequence, LSTMSequence, RNNSequence
from mo.ops.reduction import (
    CumSum,
    ReduceLogicalAnd,
    ReduceLogicalOr,
    ReduceMax,
    ReduceMean,
    ReduceMin,
    ReduceProd,
    ReduceSum,
)
from mo.ops.resize import Interpolate
from mo.ops.rows import ScatterUpdate
from mo.ops.scatter_elements import ScatterElementsUpdate
from mo.ops.shape import Broadcast, Range, Reshape, ShapeOf, Squeeze, Transpose, Unsqueeze
from mo.ops.sorting import Bucketize, TopK
from mo.ops.strings import StringTensorPack, StringTensorUnpack
from mo.ops.tokenizers import RegexNormalization
from mo.ops.trigonometry import Acos, Acosh, Asin, Asinh, Atan, Atanh, Cos, Cosh, Sin, Sinh, Tan
from mo.ops.unique import Unique
