"""Reads and writes the tables of a TFLite file, with neither TensorFlow nor a runtime."""

import struct
from enum import IntEnum

import numpy as np
from flatbuffers import Builder
from flatbuffers.table import Table

WORD = struct.Struct("<i")
ALIGNMENT = 16


# Places of fields within their tables, from TensorFlow Lite's schema.fbs.
class Model(IntEnum):
    VERSION = 0
    OPERATOR_CODES = 1
    GRAPHS = 2
    BUFFERS = 4


class Graph(IntEnum):
    TENSORS = 0
    INPUTS = 1
    OUTPUTS = 2
    OPERATORS = 3


class Operator(IntEnum):
    CODE = 0
    INPUTS = 1
    OUTPUTS = 2


class Tensor(IntEnum):
    SHAPE = 0
    TYPE = 1
    BUFFER = 2
    NAME = 3
    QUANTIZATION = 4


# A new table is a dict by field. A `Table` is one that the file already has.
NewTable = dict[int, "int | np.ndarray | NewTable | list[Table | NewTable]"]


def editable(model: bytes) -> Table:
    """Returns the root table of a copy, whose `Bytes` show each edit."""
    return Table(bytearray(model), WORD.unpack_from(model)[0])


def graph_of(model: Table) -> Table:
    return tables(model, Model.GRAPHS)[0]


def _offset(table: Table, field: int) -> int:
    return int(table.Offset(4 + 2 * field))


def integer(table: Table, field: int) -> int:
    return int(WORD.unpack_from(table.Bytes, table.Pos + _offset(table, field))[0])


def content(table: Table, field: int) -> bytes:
    return bytes(table.String(table.Pos + _offset(table, field)))


def places(table: Table, field: int) -> range:
    """Returns where in the file the entries of a list lie."""
    start = table.Vector(_offset(table, field))
    return range(start, start + WORD.size * table.VectorLen(_offset(table, field)), WORD.size)


def integers(table: Table, field: int) -> list[int]:
    return [WORD.unpack_from(table.Bytes, place)[0] for place in places(table, field)]


def tables(table: Table, field: int) -> list[Table]:
    return [Table(table.Bytes, table.Indirect(place)) for place in places(table, field)]


def set_integers(table: Table, field: int, entries: list[int]) -> None:
    """Overwrites a list with one that is no longer."""
    length_place = places(table, field).start - WORD.size
    struct.pack_into(f"<{1 + len(entries)}i", table.Bytes, length_place, len(entries), *entries)


def with_new_root(model: Table, root: NewTable) -> bytes:
    """Returns a file that holds the old one whole, so that new tables can point at old ones."""
    builder = Builder()

    def write(value: np.ndarray | Table | NewTable | list[Table | NewTable]) -> int:
        if isinstance(value, Table):
            return int(old_start - value.Pos)
        if isinstance(value, np.ndarray):
            builder.Prep(ALIGNMENT, value.nbytes)
            return int(builder.CreateNumpyVector(value.ravel()))
        if isinstance(value, list):
            offsets = [write(entry) for entry in value]
            builder.StartVector(WORD.size, len(offsets), WORD.size)
            for offset in reversed(offsets):
                builder.PrependUOffsetTRelative(offset)
            return int(builder.EndVector())
        children = {field: write(child) for field, child in value.items() if not isinstance(child, int)}
        builder.StartObject(max(value) + 1)
        for field, child in value.items():
            if field in children:
                builder.PrependUOffsetTRelativeSlot(field, children[field], 0)
            else:
                builder.PrependInt32Slot(field, child, 0)  # little-endian, so it serves for a byte too
        return int(builder.EndObject())

    old_start = write(np.frombuffer(model.Bytes, np.uint8)) - WORD.size
    builder.Finish(write(root), b"TFL3")
    return bytes(builder.Output())
