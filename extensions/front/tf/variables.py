"""Variables: TensorFlow 1's references and TensorFlow 2's resources."""

from __future__ import annotations

from typing import Any

from mo.errors import ConversionError, ModelError, ShapeError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.front.tf.graph.sharing import resource_key
from mo.front.tf.translate.complex import Complex, paired
from mo.front.tf.translate.failure import Failure
from mo.front.tf.translate.handles import RefVariable, Variable
from mo.ir.types import element_type, shape_text, type_name
from mo.ir.value import Value
from mo.ops.builder import Builder

_OPERANDS = (Variable, RefVariable, Value, Complex, Failure)
_UPDATES = {"AssignAdd": "AddV2", "AssignSub": "Sub"}
_SCATTERS = {
    form + kind: f"TensorScatter{kind}"
    for form in ("Scatter", "ScatterNd", "ResourceScatter", "ResourceScatterNd")
    for kind in ("Update", "Add", "Sub", "Max", "Min")
}


@extractor("VarHandleOp", "VariableV2", "Variable")
def variable(b: Builder, node: SourceNode) -> Variable:
    kind = Variable if node.op == "VarHandleOp" else RefVariable
    memory, owner = node.scope.memory, node.scope.graph.library.variables.owner(node, b.origin)
    if owner is None:
        name = repr(resource_key(node, b.origin))  # without a value it cannot be state, so the IR never has this name
        return memory.variable(name, lambda: kind(name, _stored(memory.builder, b.origin, node)))
    return memory.variable(owner.name, lambda: kind(owner.name, _stored(memory.builder, owner.name, owner)))


def _stored(b: Builder, name: str, node: SourceNode) -> Value | Complex | Failure:
    try:
        if node.stored_value is None:
            raise ModelError(
                "this variable has no value: the graph is not frozen.",
                "Give its checkpoint with --input_checkpoint, or convert the SavedModel or the .meta file instead.",
            )
        stored, declared = node.stored_value(), node.shape("shape")
        fits = not declared or (
            len(declared) == len(stored.shape)
            and all(a in (None, n) for a, n in zip(declared, stored.shape, strict=True))
        )
        if not fits or element_type(stored.dtype) != node.dtype("dtype"):
            raise ShapeError(
                f"the variable is {type_name(node.dtype('dtype'))}{list(declared or ())}, but the checkpoint has "
                f"{type_name(element_type(stored.dtype))}{shape_text(stored.shape)}.",
                "Use the checkpoint that was saved from this graph.",
            )
    except ConversionError as error:
        return Failure(error.at(name, node.op))
    value = b.const(stored)
    value.producer.origin = name
    return paired(b, value)


def _content(node: SourceNode, item: Any) -> Any:
    """Freezing leaves a constant where a variable was."""
    return node.scope.read(item) if isinstance(item, Variable) else item


def _applied(node: SourceNode, op: str, *items: Any, **attrs: Any) -> Any:
    contents = [_content(node, item) for item in items]
    if failures := [item for item in contents if isinstance(item, Failure)]:
        return Failure(None, failures)
    return node.scope.apply(op, *contents, **attrs)


def _written(node: SourceNode, target: Any, content: Any) -> Any:
    if isinstance(target, Variable):
        node.scope.state[target] = content
    return target if isinstance(target, RefVariable) else content


@extractor("ReadVariableOp", "_ReadVariablesOp", accepts=_OPERANDS)
def read(b: Builder, node: SourceNode, *handles: Any) -> list[Any]:
    return [_content(node, handle) for handle in handles]


@extractor("RefIdentity", "RefEnter", "RefNextIteration", accepts=_OPERANDS)
def pass_reference(b: Builder, node: SourceNode, item: Any) -> Any:
    return item


@extractor("ResourceGather", accepts=_OPERANDS)
def gather(b: Builder, node: SourceNode, handle: Any, indices: Any) -> Any:
    batch_dims = node.integer("batch_dims")
    batch_dims += indices.rank if batch_dims < 0 and isinstance(indices, Value) else 0
    return _applied(node, "GatherV2", handle, indices, b.const(batch_dims), batch_dims=batch_dims)


@extractor("ResourceGatherNd", accepts=_OPERANDS)
def gather_nd(b: Builder, node: SourceNode, handle: Any, indices: Any) -> Any:
    return _applied(node, "GatherNd", handle, indices)


@extractor("VariableShape", accepts=_OPERANDS)
def variable_shape(b: Builder, node: SourceNode, handle: Any) -> Any:
    return _applied(node, "Shape", handle, out_type=node.attr("out_type"))


@extractor("VarIsInitializedOp", "IsVariableInitialized", accepts=_OPERANDS)
def is_initialized(b: Builder, node: SourceNode, handle: Any) -> Any:
    content = _content(node, handle)
    return content if isinstance(content, Failure) else b.const(True)


@extractor("Assign", "AssignVariableOp", accepts=_OPERANDS, writes=True)
def assign(b: Builder, node: SourceNode, target: Any, value: Any) -> Any:
    return _written(node, target, _content(node, value))


@extractor("AssignAdd", "AssignSub", "AssignAddVariableOp", "AssignSubVariableOp", accepts=_OPERANDS, writes=True)
def update(b: Builder, node: SourceNode, target: Any, operand: Any) -> Any:
    return _written(node, target, _applied(node, _UPDATES[node.op.removesuffix("VariableOp")], target, operand))


@extractor(*_SCATTERS, accepts=_OPERANDS, writes=True, limits="Indices that TensorFlow rejects are not reported.")
def scatter(b: Builder, node: SourceNode, target: Any, *operands: Any) -> Any:
    content, indices, updates = (_content(node, item) for item in (target, *operands))
    if "Nd" not in node.op and all(isinstance(item, Value) for item in (content, indices, updates)):
        if not updates.rank:
            updates = b.broadcast(updates, [b.shape_of(indices), b.dims(content, range(1, content.rank))])
        indices = b.unsqueeze(indices, [-1])
    policy = node.text("bad_indices_policy", "")
    return _written(
        node, target, _applied(node, _SCATTERS[node.op], content, indices, updates, bad_indices_policy=policy)
    )
