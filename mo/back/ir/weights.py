"""The .bin file. Constants stream through in blocks, computed on a few threads and written in order."""

from __future__ import annotations

import collections
import contextlib
import io
import os
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

import numpy as np

from mo.back.ir.strings import pack_strings
from mo.ir import mapped
from mo.ir.tensor import BLOCK_BYTES, SMALL, Region, Stored, Tensor, Widened
from mo.ir.types import string
from mo.progress import Progress

if TYPE_CHECKING:
    from concurrent.futures import Future

    from mo.back.compression.fp16 import ValueCheck, WeightUse

_MOST_THREADS = 4
_ALIGNMENT = 64  # of large constants, so that a runtime which maps the file can use them in place
_THREADED_BYTES = 64 << 10


class Entry:
    """One constant's place in the file."""

    def __init__(self, tensor: Tensor, check: ValueCheck | None, widened: bool) -> None:
        self.tensor = tensor
        self.check = check  # None for a constant that keeps its type
        self.widened = widened  # whether `tensor` is FP16 already, and stands for an FP32 constant
        self.offset = self.size = 0
        self.unfit = False  # whether its values kept it FP32 after all

    @property
    def compressed(self) -> bool:
        return self.widened or (self.check is not None and not self.unfit)


class _Block(NamedTuple):
    entry: Entry
    region: Region | None  # None for a copy of the whole, straight from the model's file
    first: bool
    last: bool


class WeightsFile:
    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self._alike: dict[Hashable, Entry | dict[bytes, Entry]] = {}

    def add(self, tensor: Tensor, use: WeightUse | None) -> Entry:
        """The entry for a constant, shared with any equal one. With `use`, it is compressed if its values allow."""
        entry = self._entry(tensor, use)
        if use and entry.check:
            entry.check.bias = max(entry.check.bias, use.bias)
        return entry

    def add_apart(self, tensor: Tensor) -> Entry:
        """An entry that no other constant shares."""
        self.entries.append(Entry(tensor, None, False))
        return self.entries[-1]

    def _entry(self, tensor: Tensor, use: WeightUse | None) -> Entry:
        """Only constants whose samples agree are read whole."""
        widened = isinstance(tensor, Widened)
        if isinstance(tensor, Widened):
            tensor, use = tensor.half, None
        key = (tensor.dtype, tensor.shape, use is None, widened, use and use.channels, _sample(tensor))
        found = self._alike.get(key)
        if isinstance(found, Entry):
            if tensor.size <= SMALL or found.tensor is tensor:
                return found
            found = self._alike[key] = {_digest(found.tensor): found}
        entry = Entry(tensor, use.check(tensor) if use else None, widened)
        if found is None:
            self._alike[key] = entry
        elif (earlier := found.setdefault(_digest(tensor), entry)) is not entry:
            return earlier
        self.entries.append(entry)
        return entry

    def write(self, file: BinaryIO, progress: Progress, header: Callable[[Entry], bytes] | None = None) -> None:
        """Write every entry, and fill in its place. FP16 is tried first, and overwritten if it proves unfit.

        With `header`, each follows that and is not aligned.
        """
        total, done = sum(entry.tensor.nbytes for entry in self.entries), 0
        with contextlib.closing(_computed_ahead(self._blocks())) as blocks:
            for (entry, region, first, last), data in blocks:
                if first:
                    alignment = _ALIGNMENT if entry.tensor.size > SMALL else 8
                    file.write(header(entry) if header else bytes(-file.tell() % alignment))
                    entry.offset = file.tell()
                if region is None:
                    _copy(entry.tensor, file)
                else:
                    file.write(data)
                if last:
                    _finish(entry, file)
                    done += entry.tensor.nbytes
                    progress.update("Writing weights", done, total)

    def _blocks(self) -> Iterator[_Block]:
        for entry in self.entries:
            tensor = entry.tensor
            if not entry.check and isinstance(tensor, Stored) and mapped.locate(tensor.data):
                yield _Block(entry, None, True, True)
                continue
            regions = [tensor.whole()] if tensor.dtype == string else list(tensor.blocks())
            for n, region in enumerate(regions):
                yield _Block(entry, region, n == 0, n == len(regions) - 1)


def check_sources(tensors: Sequence[Tensor]) -> None:
    places = (mapped.locate(part.data) for tensor in tensors if tensor.size > SMALL for part in tensor.stored())
    for file in {id(place[0]): place[0] for place in places if place}.values():
        file.check_unchanged()


def _sample(tensor: Tensor) -> Hashable:
    if tensor.dtype == string:
        return pack_strings(tensor.array())
    if tensor.size <= SMALL:
        return tensor.array().tobytes()
    *outer, last = tensor.shape
    sample = tensor.read((*(slice(size // 2, size // 2 + 1) for size in outer), slice(0, min(last, 16)))).tobytes()
    tensor.release()
    return sample


def _digest(tensor: Tensor) -> bytes:
    import hashlib  # slow to import, and only twins need it

    digest = hashlib.sha256()
    for region in [tensor.whole()] if tensor.dtype == string else tensor.blocks():
        digest.update(_encoded(tensor, region, None))
    tensor.release()
    return digest.digest()


def _encoded(tensor: Tensor, region: Region, check: ValueCheck | None) -> Any:
    if tensor.dtype == string:
        return pack_strings(tensor.array())
    block = tensor.read(region)
    data = np.ascontiguousarray(check.cast(block, region) if check else block)
    return data.reshape(-1).view(np.uint8).data


def _computed_ahead(blocks: Iterator[_Block]) -> Any:
    """Each block with its bytes, in order, while the next few are computed in the background."""
    threads = min(_MOST_THREADS, os.cpu_count() or 1)
    queue: collections.deque[tuple[_Block, Future[Any] | None]] = collections.deque()
    running = 0
    with contextlib.ExitStack() as stack:
        submit: Callable[..., Future[Any]] | None = None
        while True:
            while running <= threads and len(queue) < 256 and (block := next(blocks, None)):
                future = None
                if block.region is not None and block.entry.tensor.nbytes >= _THREADED_BYTES:
                    submit = submit or _start_pool(stack, threads)
                    future = submit(_encoded, block.entry.tensor, block.region, block.entry.check)
                    running += 1
                queue.append((block, future))
            if not queue:
                return
            block, future = queue.popleft()
            if future:
                running -= 1
                yield block, future.result()
            else:
                yield (
                    block,
                    None if block.region is None else _encoded(block.entry.tensor, block.region, block.entry.check),
                )


def _start_pool(stack: contextlib.ExitStack, threads: int) -> Callable[..., Future[Any]]:
    from concurrent.futures import ThreadPoolExecutor  # small models never need it

    return stack.enter_context(ThreadPoolExecutor(threads)).submit


def _finish(entry: Entry, file: BinaryIO) -> None:
    entry.unfit = entry.check is not None and not entry.check.is_fit()
    if entry.unfit:
        file.seek(entry.offset)
        for region in entry.tensor.blocks():
            file.write(_encoded(entry.tensor, region, None))
    entry.size = file.tell() - entry.offset
    if entry.tensor.size > SMALL:
        entry.tensor.release()


def _copy(tensor: Tensor, file: BinaryIO) -> None:
    """Copy a mapped constant inside the kernel where the system can, and block by block elsewhere."""
    data = tensor.array()
    place, copied = mapped.locate(data), 0
    if place and hasattr(os, "copy_file_range") and data.nbytes >= _THREADED_BYTES:
        file.flush()
        start = file.tell()
        with contextlib.suppress(OSError, io.UnsupportedOperation):  # a real I/O error will recur below
            while copied < data.nbytes:
                step = os.copy_file_range(
                    place[0].descriptor, file.fileno(), data.nbytes - copied, place[1] + copied, start + copied
                )
                if not step:
                    break
                copied += step
        place[0].check_unchanged()
        file.seek(start + copied)
    raw = data.reshape(-1).view(np.uint8)
    for position in range(copied, len(raw), BLOCK_BYTES):
        file.write(mapped.fetch(raw[position : position + BLOCK_BYTES]).data)
