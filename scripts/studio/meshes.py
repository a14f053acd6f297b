"""A scene's surfaces as the shaders take them: a table of vertices, and triangles."""

from functools import cache

import numpy as np

from edge_coach.body import Floats
from studio.bodies import load_bodies
from studio.figure import BONES, Figure, bone_weights
from studio.geometry import vertex_normals
from studio.look import Look, accessories, coverage, dressed, pattern_places
from studio.scene import Scene
from studio.solids import Solid, solid_faces

COLUMNS = dict.fromkeys(
    ["position", "normal", "bones_a", "bones_b", "weights_a", "weights_b", "detail", "regions"], 3
) | {"cover": 4}
BONES_PER_VERTEX = 6

Mesh = tuple[Floats, Floats]


def body_mesh(figure: Figure, look: Look) -> Mesh:
    bodies, cover = load_bodies(), coverage(look)
    vertices = dressed(figure, look, cover)
    normals = vertex_normals(vertices, bodies.faces)
    return np.hstack(
        [vertices, normals, _strongest_bones(), pattern_places(look), bodies.regions, cover]
    ), bodies.faces


def solids_mesh(scene: Scene) -> Mesh | None:
    tables = [_table(solid) for solid in scene.solids + accessories(scene.skeleton.figure, scene.look)]
    faces = [solid_faces() + index * len(table) for index, table in enumerate(tables)]
    return (np.vstack(tables), np.vstack(faces)) if tables else None


def _table(solid: Solid) -> Floats:
    one_bone = np.eye(BONES_PER_VERTEX)[0]
    shared = np.r_[one_bone * BONES.index(solid.bone), one_bone, solid.colour, solid.glow, np.zeros(6)]
    return np.hstack([solid.vertices, solid.normals, np.tile(shared, (len(solid.vertices), 1))])


@cache
def _strongest_bones() -> Floats:
    bones = np.argsort(-bone_weights(), axis=1)[:, :BONES_PER_VERTEX]
    weights = np.take_along_axis(bone_weights(), bones, axis=1)
    return np.hstack([bones, weights / weights.sum(1, keepdims=True)])
