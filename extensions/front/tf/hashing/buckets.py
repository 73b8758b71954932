"""The StringToHashBucket family."""

from __future__ import annotations

from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.value import Value
from mo.ops.builder import Builder

from ._block_hashes import murmur_hash, sip_hash
from ._farmhash import fingerprint
from ._message import messages_of
from ._uint64 import BUCKET_LIMIT


@extractor("StringToHashBucketFast", "StringToHashBucketStrong", "StringToHashBucket", limits=BUCKET_LIMIT)
def to_hash_bucket(b: Builder, node: SourceNode, x: Value) -> Value:
    text = messages_of(b, node, [x])
    if node.op == "StringToHashBucketStrong":
        hashes = sip_hash(text, node.ints("key"))
    else:
        hashes = murmur_hash(text) if node.op == "StringToHashBucket" else fingerprint(text)
    return b.reshape(b.slice(hashes.bucket(node.integer("num_buckets")), 0, 0, -1), b.shape_of(x))
