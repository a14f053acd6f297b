import numpy as np
from ai_edge_litert.interpreter import Interpreter
from ai_edge_litert.schema_py_generated import Model

from edge_coach.pose.movenet import IDLE_OPERATOR, SIDE
from edge_coach.pose.runtime import open_runtime
from edge_coach.pose.weights.manifest import manifest
from edge_coach.pose.weights.pruning import bypass, prune
from edge_coach.pose.weights.store import model_path


def outputs(model):
    network = Interpreter(model_content=model)
    network.allocate_tensors()
    picture = np.random.default_rng(0).random((1, 256, 256, 3), np.float32)
    network.set_tensor(network.get_input_details()[0]["index"], picture)
    network.invoke()
    return {output["name"]: network.get_tensor(output["index"]) for output in network.get_output_details()}


def operator_count(model):
    return Model.GetRootAs(model).Subgraphs(0).OperatorsLength()


def test_the_pruned_model_gives_the_same_answers_from_fewer_operators():
    model = manifest()["pose_landmark"]
    whole = model_path(model.name).with_name(model.original_name).read_bytes()
    pruned = prune(whole, model.prepared.keep_outputs)
    kept, original = outputs(pruned), outputs(whole)
    assert [output.shape for output in kept.values()] == [(1, 195), (1, 1), (1, 64, 64, 39)]
    assert all(np.array_equal(output, original[name]) for name, output in kept.items())
    assert operator_count(pruned) < operator_count(whole) - 20


def test_movenet_answers_exactly_the_same_without_the_operator_that_it_bypasses(reference):
    whole = (reference / "models" / manifest()["movenet"].original_name).read_bytes()
    picture = np.random.default_rng(0).integers(0, 256, (SIDE, SIDE, 3), np.uint8)

    def answer(model):
        return next(iter(open_runtime(coral=False).load(model).run(picture).values()))

    assert np.array_equal(answer(bypass(whole, IDLE_OPERATOR)), answer(whole))
    assert not np.array_equal(answer(bypass(whole, IDLE_OPERATOR + 2)), answer(whole))
