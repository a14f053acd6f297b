"""Makes part of a TFLite graph run in 8 bits. The result is the same bytes on every machine."""

from collections.abc import Mapping
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from flatbuffers.table import Table

from edge_coach.body import Floats
from edge_coach.pose.weights.graph import (
    Graph,
    Model,
    NewTable,
    Operator,
    Tensor,
    content,
    editable,
    graph_of,
    integer,
    integers,
    set_integers,
    tables,
    with_new_root,
)

# From TensorFlow Lite's schema.fbs.
SCHEMA_VERSION = 3
QUANTIZE, DEQUANTIZE = 114, 6
TENSOR_TYPES = {"int8": 9, "int32": 2}
BUFFER_DATA = CODE_NUMBER = 0

MAX_WEIGHT = 127
MAX_BIAS = 2**29  # leaves room in 32 bits for the sum of the products
MIN_SCALE = 1e-7


class Quantization(IntEnum):
    SCALES = 2
    ZERO_POINTS = 3
    AXIS = 6


class Calibration(NamedTuple):
    """The values that one tensor takes."""

    low: float
    high: float
    means: Floats  # of each channel

    @property
    def scale(self) -> float:
        return (self.high - self.low) / 255

    @property
    def zero_point(self) -> int:
        return round(-128 - self.low / self.scale)


def quantize(model: bytes, calibrations: Mapping[int, Calibration]) -> bytes:
    """Quantizes each operator between two calibrated tensors. Its weights must be stored as float16.

    Every such tensor is offered both as floats and in 8 bits, so prune the result.
    """
    root = editable(model)
    graph, tensors = graph_of(root), _Tensors(root)
    twins = {index: tensors.add_twin(index, seen) for index, seen in sorted(calibrations.items())}
    codes: list[Table | NewTable] = [{CODE_NUMBER: QUANTIZE}, {CODE_NUMBER: DEQUANTIZE}]
    codes[:0] = tables(root, Model.OPERATOR_CODES)
    operators: list[Table | NewTable] = []
    for operator in tables(graph, Graph.OPERATORS):
        operators.append(operator)
        inputs, output = integers(operator, Operator.INPUTS), integers(operator, Operator.OUTPUTS)[0]
        if output in twins and inputs[0] in twins:
            if len(inputs) == 3:  # a convolution
                inputs[1:] = tensors.add_weights(inputs[1], inputs[2], calibrations[inputs[0]])
            set_integers(operator, Operator.INPUTS, [twins.get(index, index) for index in inputs])
            set_integers(operator, Operator.OUTPUTS, [twins[output]])
            operators.append(_conversion(len(codes) - 1, twins[output], output))
        elif output in twins:
            operators.append(_conversion(len(codes) - 2, output, twins[output]))
    new_graph: NewTable = {Graph.TENSORS: tensors.all, Graph.OPERATORS: operators}
    for ends in (Graph.INPUTS, Graph.OUTPUTS):
        new_graph[ends] = np.array(integers(graph, ends), np.int32)
    parts: NewTable = {Model.OPERATOR_CODES: codes, Model.GRAPHS: [new_graph], Model.BUFFERS: tensors.buffers}
    return with_new_root(root, {Model.VERSION: SCHEMA_VERSION, **parts})


def _conversion(code: int, source: int, result: int) -> NewTable:
    inputs, outputs = np.array([[source], [result]], np.int32)
    return {Operator.CODE: code, Operator.INPUTS: inputs, Operator.OUTPUTS: outputs}


class _Tensors:
    """A graph's tensors and buffers, and the quantized ones that are added. Each is known by its index."""

    def __init__(self, root: Table) -> None:
        graph = graph_of(root)
        self.all: list[Table | NewTable] = [*tables(graph, Graph.TENSORS)]
        self.buffers: list[Table | NewTable] = [*tables(root, Model.BUFFERS)]
        self._sources = {
            integers(operator, Operator.OUTPUTS)[0]: integers(operator, Operator.INPUTS)[0]
            for operator in tables(graph, Graph.OPERATORS)
        }

    def add_twin(self, index: int, seen: Calibration) -> int:
        shape = integers(self.all[index], Tensor.SHAPE)
        return self._add(shape, "int8", np.array([seen.scale]), zero_point=seen.zero_point)

    def add_weights(self, weights_index: int, biases_index: int, given: Calibration) -> list[int]:
        """Adds a convolution's weights with a scale for each output channel, and its biases."""
        weights, biases = self._constant(weights_index), self._constant(biases_index)
        axis = 0 if len(weights) == len(biases) else 3  # a depthwise one has its channels last
        others = tuple({0, 1, 2, 3} - {axis})
        scales = np.maximum(abs(weights).max(others) / MAX_WEIGHT, abs(biases) / given.scale / MAX_BIAS)
        scales = scales.clip(MIN_SCALE)
        steps = np.expand_dims(scales, others)
        rounded = np.round(weights / steps)
        biases -= ((rounded * steps - weights) * given.means).sum(others)  # what rounding adds on average
        bias_scales = scales * given.scale
        return [
            self._add_constant(rounded.astype(np.int8), scales, axis),
            self._add_constant(np.round(biases / bias_scales).astype(np.int32), bias_scales, 0),
        ]

    def _constant(self, index: int) -> Floats:
        stored = self.all[self._sources[index]]  # an operator widens it from float16
        data = content(self.buffers[integer(stored, Tensor.BUFFER)], BUFFER_DATA)
        return np.frombuffer(data, np.float16).reshape(integers(stored, Tensor.SHAPE)).astype(float)

    def _add_constant(self, values: np.ndarray, scales: Floats, axis: int) -> int:
        self.buffers.append({BUFFER_DATA: values.view(np.uint8)})
        return self._add([*values.shape], values.dtype.name, scales, axis=axis, buffer=len(self.buffers) - 1)

    def _add(
        self,
        shape: list[int],
        kind: str,
        scales: Floats,
        *,
        zero_point: int = 0,
        axis: int = 0,
        buffer: int = 0,
    ) -> int:
        quantization: NewTable = {
            Quantization.SCALES: scales.astype(np.float32),
            Quantization.ZERO_POINTS: np.full(len(scales), zero_point, np.int64),
            Quantization.AXIS: axis,
        }
        self.all.append(
            {
                Tensor.SHAPE: np.array(shape, np.int32),
                Tensor.TYPE: TENSOR_TYPES[kind],
                Tensor.BUFFER: buffer,
                Tensor.QUANTIZATION: quantization,
            }
        )
        return len(self.all) - 1


def read_calibrations(arrays: Mapping[str, Floats]) -> dict[int, Calibration]:
    """Reads what `scripts/calibrate-pose` saved: for each tensor, its low, its high and then its means."""
    rows = {int(name): values.astype(float) for name, values in arrays.items()}
    return {index: Calibration(float(row[0]), float(row[1]), row[2:]) for index, row in rows.items()}
