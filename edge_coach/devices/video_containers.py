"""Tells whether a video file is as long as its container says.

A file cut in the middle often still plays, and the header's frame count does not give it away: trimmed,
variable-rate and long-sounded files all hold fewer frames than they state.
"""

import struct
from pathlib import Path
from typing import BinaryIO

MATROSKA_MAGIC = b"\x1a\x45\xdf\xa3"
MP4_BOXES = (b"ftyp", b"moov", b"mdat", b"moof", b"wide", b"free", b"skip", b"sidx", b"uuid", b"meta")


def is_cut_short(path: Path) -> bool:
    """False too for the streaming formats, which state no length."""
    with path.open("rb") as file:
        in_matroska = file.read(4) == MATROSKA_MAGIC
        file.seek(0)
        return (_matroska_length(file) if in_matroska else _chained_length(file)) > path.stat().st_size


def _chained_length(file: BinaryIO) -> int:
    """MP4, QuickTime and AVI files are chains of blocks that each begin with their size."""
    end = 0
    while size := _block_size(file.read(16).ljust(16, b"\0")):
        end += size
        file.seek(min(end, 2**62))
    return end


def _block_size(head: bytes) -> int:
    """0 where the chain ends, or where the writer could not go back to fill the size in."""
    if head.startswith(b"RIFF"):
        size = int.from_bytes(head[4:8], "little")
        return 8 + size if size < 0xFFFFFFFF else 0
    size, kind, wide_size = struct.unpack(">I4sQ", head)
    if kind not in MP4_BOXES:
        return 0
    return int(wide_size if size == 1 else size)


def _matroska_length(file: BinaryIO) -> int:
    """Matroska and WebM files hold a header and one segment. A live recorder leaves the size all ones."""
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
