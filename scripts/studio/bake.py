"""Takes what the studio needs from Anny, once: `python -m studio.bake`."""

import anny
import cv2
import numpy as np
import torch
from anny.face_segmentation import get_face_segmentation_mask
from anny.paths import get_anny_root_dir

from edge_coach.body import Joint
from studio.bodies import bodies_path
from studio.geometry import blend, ease, sum_at, vertex_normals

BODY_COUNT = 48
TO_STUDIO_AXES = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])
SMILE = {"mouthSmile": 0.75, "cheekSquint": 0.35, "browOuterUp": 0.3}


def phenotypes() -> dict[str, np.ndarray]:
    """Anny's scales run from 0 to 1; an age of 2/3 is a young adult, and gender 1 is female."""
    rng = np.random.default_rng(0)
    ranges = {
        "age": (0.68, 1),
        "muscle": (0.1, 0.7),
        "weight": (0.1, 1),
        "height": (0.25, 0.46),
        "proportions": (0.1, 0.9),
        "cupsize": (0.3, 0.75),
        "firmness": (0.4, 0.9),
    }
    traits = {name: rng.permutation(np.linspace(*span, BODY_COUNT)) for name, span in ranges.items()}
    ancestry = rng.dirichlet([0.4] * 3, BODY_COUNT).T
    traits |= dict(zip(["african", "asian", "caucasian"], ancestry, strict=True))
    return traits | {"gender": np.arange(BODY_COUNT) % 2.0}


def drape(vertices: np.ndarray, faces: np.ndarray, nipples: np.ndarray) -> np.ndarray:
    """The body as cloth would cover it: small details gone, and hollows bridged."""
    here, there = faces.ravel(), np.roll(faces, 1, axis=1).ravel()
    neighbours = np.bincount(here)[:, None]

    def relax(points):
        return (points + sum_at(here, points[there], len(points)) / neighbours) / 2

    for _ in range(14):
        vertices = relax(vertices)
    cloth, normals = vertices, vertex_normals(vertices, faces)
    for _ in range(60):
        cloth = relax(cloth)
        cloth -= normals * np.minimum(((cloth - vertices) * normals).sum(1, keepdims=True), 0)
    return rounded_off(relax(relax(cloth)), nipples)


def rounded_off(cloth: np.ndarray, spots: np.ndarray) -> np.ndarray:
    """Where the mesh is too fine to relax, a parabolic cap fitted to the surroundings takes its place."""
    mirrored = np.c_[abs(cloth[:, 0]), cloth[:, 1:]]
    offsets = mirrored - mirrored[spots].mean(0)
    distance_m, (x, y, _) = np.linalg.norm(offsets, axis=1), offsets.T
    terms, around = np.c_[x * x, x * y, y * y, x, y, x**0], (distance_m > 0.03) & (distance_m < 0.065)
    cap = terms @ np.linalg.lstsq(terms[around], cloth[around, 2], rcond=None)[0]
    return np.c_[cloth[:, :2], blend(cap, cloth[:, 2], ease(distance_m, 0.025, 0.06))]


def painted(model: anny.Anny, region: str) -> np.ndarray:
    """How much of each vertex one of MakeHuman's texture masks covers."""
    mask = cv2.imread(str(get_anny_root_dir() / f"data/mpfb2/textures/mpfb_{region}.jpg"), 0)
    corners = model.texture_coordinates[model.face_texture_coordinate_indices].numpy().reshape(-1, 2)
    column, row = (corners * (len(mask) - 1)).astype(int).T
    cover = np.zeros(len(model.template_vertices))
    cover[model.faces.numpy().ravel()] = mask[::-1][row, column] / 255
    return cover


def open_model() -> anny.Anny:
    return anny.Anny(
        phenotypes="all", facial_actions="all", skinning_method="lbs", phenotype_blendshapes="original"
    )


def bake() -> dict[str, np.ndarray]:
    model = open_model()
    traits, faces = phenotypes(), model.faces.numpy()
    bodies = model(phenotype_kwargs={name: torch.tensor(values) for name, values in traits.items()})
    vertices = bodies["rest_vertices"].numpy() @ TO_STUDIO_AXES
    joints = bodies["rest_bone_heads"].numpy() @ TO_STUDIO_AXES
    hips = joints[:, [model.bone_labels.index(f"upperleg01.{side}") for side in "LR"]].mean(1, keepdims=True)
    vertices, joints = vertices - hips, joints - hips
    smile = {action + side: amount for action, amount in SMILE.items() for side in ("Left", "Right")}
    smiling = model(facial_actions=smile)["rest_vertices"] - model()["rest_vertices"]
    weights = np.zeros((vertices.shape[1], joints.shape[1]))
    rows = np.arange(len(weights))[:, None]
    np.add.at(weights, (rows, model.vertex_bone_indices.numpy()), model.vertex_bone_weights.numpy())
    eyes = np.zeros(len(weights))
    eye_parts = [f"eye_{part}.{side}" for part in ("front", "back") for side in "LR"]
    eyes[faces[get_face_segmentation_mask(model, eye_parts).numpy()]] = 1
    coco = anny.KeypointsRegressor.coco(model, [joint.name.lower() for joint in Joint])
    template, nipples = vertices.mean(0), painted(model, "aureolae") > 0.5
    return {
        "template": template.astype("f4"),
        "shapes": (vertices - template).astype("f2"),
        "drapes": np.array([drape(body, faces, nipples) - body for body in vertices], "f2"),
        "joints": joints.astype("f4"),
        "ages": traits["age"],
        "smile": (smiling[0].numpy() @ TO_STUDIO_AXES).astype("f4"),
        "faces": faces.astype("i4"),
        "bones": np.array(model.bone_labels),
        "parents": np.array(model.bone_parents),
        "weights": weights.astype("f4"),
        "regressor": coco.regression_weights.numpy().astype("f4"),
        "regions": np.stack([painted(model, "lips"), eyes, painted(model, "ears")], axis=1).astype("f4"),
    }


if __name__ == "__main__":
    arrays, partial = bake(), bodies_path().with_suffix(".partial.npz")
    partial.parent.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(partial, **arrays)
    print(partial.replace(bodies_path()))
