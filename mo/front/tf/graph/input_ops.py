"""The ops whose outputs come from outside the graph."""

from __future__ import annotations

PLACEHOLDERS = ("Placeholder", "PlaceholderV2")
ITERATOR_READS = ("IteratorGetNext", "IteratorGetNextSync")
QUEUE_READS = tuple(f"QueueDequeue{amount}{version}" for amount in ("", "Many", "UpTo") for version in ("", "V2"))
INPUT_OPS = (*PLACEHOLDERS, *ITERATOR_READS, *QUEUE_READS)  # their outputs become inputs, so they need no extractor
