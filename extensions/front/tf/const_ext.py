"""Constants, in the declarative form of an extractor."""

from __future__ import annotations

from typing import Any

from mo.front.extractor import FrontExtractorOp
from mo.front.tf.extractors.const import tf_const_ext
from mo.ops.const import Const


class ConstExtractor(FrontExtractorOp):
    op = "Const"
    enabled = True

    @classmethod
    def extract(cls, node: Any) -> bool:
        pb = node.pb
        if deferred := getattr(pb.attr["value"].tensor, "deferred", None):  # a Tensor that has not been read yet
            Const.update_node_stat(node, {"value": deferred})
            return cls.enabled
        attrs = tf_const_ext(pb)
        Const.update_node_stat(node, {key: attrs[key] for key in ("shape", "value", "data_type")})
        return cls.enabled
