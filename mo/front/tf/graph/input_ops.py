"""The ops whose outputs come from outside the graph."""

from __future__ import annotations

PLACEHOLDERS = ("Placeholder", "PlaceholderV2")
ITERATOR_READS = ("IteratorGetNext", "IteratorGetNextSync")
QUEUE_READS = tuple(f"QueueDequeue{amount}{version}" for amount in ("", "Many", "UpTo") for version in ("", "V2"))
INPUT_OPS = (*PLACEHOLDERS, *ITERATOR_READS, *QUEUE_READS)  # their outputs become inputs, so they need no extractor

# IR cannot do what these do, so the model takes their results instead of the encoded input.
PARSERS = (
    *("ParseExample", "ParseExampleV2", "ParseSingleExample"),
    *("ParseSequenceExample", "ParseSequenceExampleV2", "ParseSingleSequenceExample"),
)
IMAGE_DECODERS = ("DecodeImage", "DecodeJpeg", "DecodePng")
