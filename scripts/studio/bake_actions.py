"""Takes Anny's facial actions, once: `python -m studio.bake_actions`."""

import numpy as np
import torch

from studio.bake import TO_STUDIO_AXES, open_model
from studio.bodies import actions_path


def bake_actions() -> dict[str, np.ndarray]:
    """By name, how far each action at its strongest moves every vertex."""
    model = open_model()
    names = model.facial_action_labels
    one_each = dict(zip(names, torch.eye(len(names), dtype=torch.float64), strict=True))
    moves = model(facial_actions=one_each)["rest_vertices"] - model()["rest_vertices"]
    return dict(zip(names, (moves.numpy() @ TO_STUDIO_AXES).astype("f4"), strict=True))


if __name__ == "__main__":
    np.savez_compressed(actions_path(), **bake_actions())
    print(actions_path())
