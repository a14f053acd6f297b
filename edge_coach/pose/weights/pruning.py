"""Takes needless operators out of a TFLite graph. Lists are changed in place and no other byte moves."""

from collections.abc import Collection

from flatbuffers.table import Table

from edge_coach.pose.weights.graph import (
    Graph,
    Operator,
    Tensor,
    content,
    editable,
    graph_of,
    integers,
    places,
    set_integers,
    tables,
)


def prune(model: bytes, keep_outputs: Collection[str]) -> bytes:
    """Drops the other outputs, and every operator that only they need."""
    graph = graph_of(editable(model))
    tensors = tables(graph, Graph.TENSORS)
    names = {index: content(tensors[index], Tensor.NAME).decode() for index in integers(graph, Graph.OUTPUTS)}
    outputs = [index for index, name in names.items() if name in keep_outputs]
    _keep_operators(graph, needed_for(outputs, tables(graph, Graph.OPERATORS)))
    set_integers(graph, Graph.OUTPUTS, outputs)
    return bytes(graph.Bytes)


def bypass(model: bytes, index: int) -> bytes:
    """Drops an operator that hands its first input on unchanged, to the next operator alone."""
    graph = graph_of(editable(model))
    operators = tables(graph, Graph.OPERATORS)
    source = integers(operators.pop(index), Operator.INPUTS)[0]
    following = operators[index]
    set_integers(following, Operator.INPUTS, [source, *integers(following, Operator.INPUTS)[1:]])
    _keep_operators(graph, operators)
    return bytes(graph.Bytes)


def needed_for(outputs: list[int], operators: list[Table]) -> list[Table]:
    """Returns the operators that the outputs depend on.

    Operators are stored in running order, so one walk backwards finds them all.
    """
    wanted, needed = set(outputs), []
    for operator in reversed(operators):
        if wanted.intersection(integers(operator, Operator.OUTPUTS)):
            wanted.update(integers(operator, Operator.INPUTS))
            needed.append(operator)
    return needed[::-1]


def _keep_operators(graph: Table, operators: list[Table]) -> None:
    slots = zip(operators, places(graph, Graph.OPERATORS), strict=False)
    set_integers(graph, Graph.OPERATORS, [operator.Pos - place for operator, place in slots])
