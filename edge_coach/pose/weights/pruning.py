"""Takes needless operators out of a TFLite graph.

Lists are changed in place and no other byte moves. So the result is the same on every machine,
the manifest can hold its checksum, and neither TensorFlow nor a runtime is needed.
"""

import struct
from collections.abc import Collection

from flatbuffers.table import Table

# Places of fields within their tables, from TensorFlow Lite's schema.fbs.
MODEL_SUBGRAPHS = 2
GRAPH_TENSORS = 0
GRAPH_OUTPUTS = 2
GRAPH_OPERATORS = 3
OPERATOR_INPUTS = 1
OPERATOR_OUTPUTS = 2
TENSOR_NAME = 3
WORD = struct.Struct("<i")


def prune(model: bytes, keep_outputs: Collection[str]) -> bytes:
    """Drops the other outputs, and every operator that only they need."""
    graph = _editable_graph(model)
    tensors = _tables(graph, GRAPH_TENSORS)
    outputs = [index for index in _integers(graph, GRAPH_OUTPUTS) if _name(tensors[index]) in keep_outputs]
    _keep_operators(graph, _needed_for(outputs, _tables(graph, GRAPH_OPERATORS)))
    _shorten(graph, GRAPH_OUTPUTS, outputs)
    return bytes(graph.Bytes)


def bypass(model: bytes, index: int) -> bytes:
    """Drops an operator that hands its first input on unchanged, to the next operator alone."""
    graph = _editable_graph(model)
    operators = _tables(graph, GRAPH_OPERATORS)
    source = _integers(operators.pop(index), OPERATOR_INPUTS)[0]
    WORD.pack_into(graph.Bytes, _places(operators[index], OPERATOR_INPUTS)[0], source)
    _keep_operators(graph, operators)
    return bytes(graph.Bytes)


def _editable_graph(model: bytes) -> Table:
    return _tables(Table(bytearray(model), WORD.unpack_from(model)[0]), MODEL_SUBGRAPHS)[0]


def _keep_operators(graph: Table, operators: list[Table]) -> None:
    places = _places(graph, GRAPH_OPERATORS)
    _shorten(graph, GRAPH_OPERATORS, [op.Pos - place for op, place in zip(operators, places, strict=False)])


def _needed_for(outputs: list[int], operators: list[Table]) -> list[Table]:
    """Returns the operators that the outputs depend on.

    Operators are stored in running order, so one walk backwards finds them all.
    """
    wanted, needed = set(outputs), []
    for operator in reversed(operators):
        if wanted.intersection(_integers(operator, OPERATOR_OUTPUTS)):
            wanted.update(_integers(operator, OPERATOR_INPUTS))
            needed.append(operator)
    return needed[::-1]


def _offset(table: Table, field: int) -> int:
    return int(table.Offset(4 + 2 * field))


def _places(table: Table, field: int) -> range:
    """Returns where in the file the entries of a list lie."""
    start = table.Vector(_offset(table, field))
    return range(start, start + WORD.size * table.VectorLen(_offset(table, field)), WORD.size)


def _integers(table: Table, field: int) -> list[int]:
    return [WORD.unpack_from(table.Bytes, place)[0] for place in _places(table, field)]


def _tables(table: Table, field: int) -> list[Table]:
    return [Table(table.Bytes, table.Indirect(place)) for place in _places(table, field)]


def _name(tensor: Table) -> str:
    return str(tensor.String(tensor.Pos + _offset(tensor, TENSOR_NAME)), "utf-8")


def _shorten(table: Table, field: int, entries: list[int]) -> None:
    length_place = _places(table, field).start - WORD.size
    struct.pack_into(f"<{1 + len(entries)}i", table.Bytes, length_place, len(entries), *entries)
