"""Reads from a video's container what OpenCV does not tell: whether it is whole, and whether flipped."""

import re
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

MATROSKA_MAGIC = b"\x1a\x45\xdf\xa3"
MATROSKA_CLUSTER = b"\x1f\x43\xb6\x75"  # the first one ends the header
MATROSKA_PROJECTION = b"\x76\x70"  # holds a track's turn and flip
MATROSKA_HEADER_BYTES = 2**16
MATRIX_OFFSETS = {b"mvhd": (36, 48), b"tkhd": (40, 52)}  # in a movie's and a track's header, by its version
MP4_BOXES = (b"ftyp", b"moov", b"mdat", b"moof", b"wide", b"free", b"skip", b"sidx", b"uuid", b"meta")


def is_cut_short(path: Path) -> bool:
    """Whether the file is shorter than its container says.

    A file cut in the middle often still plays, and the header's frame count does not give it away: trimmed,
    variable-rate and long-sounded files all hold fewer frames than they state. Streaming formats state no
    length, and pass.
    """
    with path.open("rb") as file:
        in_matroska = file.read(4) == MATROSKA_MAGIC
        file.seek(0)
        return (_matroska_length(file) if in_matroska else _chained_length(file)) > path.stat().st_size


def may_be_flipped(path: Path) -> bool:
    """Whether the container may ask for a mirror image. It errs only towards yes."""
    with path.open("rb") as file:
        header = file.read(MATROSKA_HEADER_BYTES)
        if header.startswith(MATROSKA_MAGIC):
            return MATROSKA_PROJECTION in header.partition(MATROSKA_CLUSTER)[0]
        for start, size, head in _blocks(file):
            if head[4:8] == b"moov":
                file.seek(start)
                movie = file.read(min(size, path.stat().st_size))
                return any(a * d < b * c for a, b, c, d in _matrices(movie))
    return False


def _matrices(movie: bytes) -> Iterator[tuple[int, ...]]:
    """Yields a, b, c and d of each display matrix in an MP4 or QuickTime file's index."""
    for found in re.finditer(b"(mvhd|tkhd)([\0\1])", movie):
        start = found.end(1) + MATRIX_OFFSETS[found[1]][ord(found[2])]
        yield struct.unpack(">2i4x2i", movie[start : start + 20].ljust(20, b"\0"))


def _chained_length(file: BinaryIO) -> int:
    return sum(size for _, size, _ in _blocks(file))


def _blocks(file: BinaryIO) -> Iterator[tuple[int, int, bytes]]:
    """Yields the start, stated size and first bytes of each block of an MP4, QuickTime or AVI file."""
    start = file.seek(0)
    while size := _block_size(head := file.read(16).ljust(16, b"\0")):
        yield start, size, head
        start += size
        file.seek(min(start, 2**62))


def _block_size(head: bytes) -> int:
    """Returns a block's size, or 0 where the chain ends or the writer could not go back to fill it in."""
    if head.startswith(b"RIFF"):
        size = int.from_bytes(head[4:8], "little")
        return 8 + size if size < 0xFFFFFFFF else 0
    size, kind, wide_size = struct.unpack(">I4sQ", head)
    if kind not in MP4_BOXES:
        return 0
    return int(wide_size if size == 1 else size)


def _matroska_length(file: BinaryIO) -> int:
    """Returns the stated length of a Matroska or WebM file.

    It holds a header and one segment. A live recorder leaves the size all ones.
    """
    end = 0
    for _ in ("header", "segment"):
        file.seek(end + 4)
        head = file.read(8).ljust(8, b"\0")
        width = min(9 - head[0].bit_length(), 8)
        all_ones = (1 << 7 * width) - 1
        size = int.from_bytes(head[:width]) & all_ones
        if size == all_ones:
            break
        end += 4 + width + size
    return end
