"""Draws scenes with OpenGL through EGL: on a graphics card, or on Mesa's software rasteriser."""

from dataclasses import asdict
from pathlib import Path

import cv2
import moderngl
import numpy as np

from edge_coach.body import Floats, Image
from studio.cloth import cloth_uniforms
from studio.figure import BONES
from studio.geometry import UP, axes
from studio.look import template_eye
from studio.meshes import COLUMNS, Mesh, body_mesh, solids_mesh
from studio.room import Light
from studio.scene import Scene
from studio.stance import Stance

SAMPLES = 4
SHADOW_PX = 1024
# A look holds how far its top can move, and a shader how far it has.
UNDISTURBED = {"ride_m": (0, 0), "rumple": 0}
SHADOW_REACH_M = 1.3


class Renderer:
    """Draws scenes. Make one in each process, and draw in runs: changing scene costs several frames.

    A `draft` has no smoothing of edges, and takes a third of the time without a graphics card.
    """

    def __init__(self, seed: int = 0, *, draft: bool = False) -> None:
        self._samples = 0 if draft else SAMPLES
        self._gl = gl = moderngl.create_context(standalone=True, backend="egl")
        gl.enable(moderngl.DEPTH_TEST)
        gl.cull_face = "front"  # the picture is drawn upside down
        skin = _source("skin.vert").replace("BONE_COUNT", str(len(BONES)))
        self._body, self._carer, self._solids = (
            gl.program(skin, _source("light.glsl") + _source(name))
            for name in ("surface.frag", "surface.frag", "solid.frag")
        )
        self._depth = gl.program(skin, "#version 330\nvoid main() {}")
        self._backdrop = gl.vertex_array(gl.program(_source("backdrop.vert"), _source("backdrop.frag")), [])
        self._depths = gl.depth_texture((SHADOW_PX, SHADOW_PX))
        self._lamp_view = gl.framebuffer(depth_attachment=self._depths)
        self._rng = np.random.default_rng(seed)
        self._scene: Scene | None = None
        self._owned: list = []
        self._canvases: dict = {}

    def draw(
        self, scene: Scene, stance: Stance, rng: np.random.Generator | None = None, gain: float = 1.0
    ) -> Image:
        """Draws the camera's BGR picture, with noise from `rng` and its exposure multiplied by `gain`."""
        if scene is not self._scene:
            self._stage(scene)
        bones = scene.skeleton.transforms(stance).astype("f4", "C")
        for program in (self._body, self._solids, self._depth):
            program["bones"].write(bones)
        for name, value in cloth_uniforms(scene.skeleton, scene.look, stance).items():
            self._body[name].value = value
        if scene.light.shadow:
            self._paint(self._lamp_view, self._casters)
        sampled, resolved = self._canvas(scene.camera.size_px)
        self._paint(sampled, self._surfaces)
        self._backdrop.render(vertices=3)
        self._gl.copy_framebuffer(resolved, sampled)
        pixels = np.empty((*scene.camera.size_px[::-1], 4), "u1")
        resolved.read_into(pixels, components=4)
        return scene.sensor.develop(cv2.cvtColor(pixels, cv2.COLOR_BGRA2BGR), rng or self._rng, gain)

    def _paint(self, canvas: moderngl.Framebuffer, arrays: list[moderngl.VertexArray]) -> None:
        canvas.use()
        canvas.clear()
        for array in arrays:
            (self._gl.enable if array.program in (self._body, self._carer) else self._gl.disable)(
                moderngl.CULL_FACE
            )
            array.render()
        self._gl.disable(moderngl.CULL_FACE)

    def _canvas(self, size_px: tuple[int, int]) -> tuple[moderngl.Framebuffer, moderngl.Framebuffer]:
        if size_px not in self._canvases:
            self._canvases[size_px] = tuple(
                self._gl.simple_framebuffer(size_px, samples=samples) for samples in (self._samples, 0)
            )
        return self._canvases[size_px]

    def _stage(self, scene: Scene) -> None:
        while self._owned:
            self._owned.pop().release()
        meshes = {self._body: body_mesh(scene.skeleton.figure, scene.look), self._solids: solids_mesh(scene)}
        pairs = [self._upload(program, mesh) for program, mesh in meshes.items() if mesh]
        self._surfaces, self._casters = map(list, zip(*pairs, strict=True))
        if carer := scene.carer:
            self._surfaces.append(self._upload(self._carer, body_mesh(carer.skeleton.figure, carer.look))[0])
            bones = carer.skeleton.transforms(Stance())
            bones[:, 3] += carer.place
            self._carer["bones"].write(bones.astype("f4", "C"))
        backdrop = self._gl.texture(scene.backdrop.shape[1::-1], 3, scene.backdrop.tobytes())
        self._owned.append(backdrop)
        backdrop.use(0)
        self._depths.use(1)
        lamp_clip = _lamp_clip(scene.light).T.ravel()
        values = asdict(scene.light) | {
            "clip": scene.camera.clip_matrix.T.ravel(),
            "lamp_clip": lamp_clip,
            "depths": 1,
        }
        values |= {"viewer": scene.camera.place, "eye": template_eye()}
        looks = {self._body: scene.look, self._carer: scene.carer and scene.carer.look, self._solids: None}
        for program, look in looks.items():
            own = values | (asdict(look) if look else {}) | UNDISTURBED
            for name in own.keys() & set(program):
                program[name].value = own[name]
        self._depth["clip"].value = lamp_clip
        self._scene = scene

    def _upload(self, program: moderngl.Program, mesh: Mesh) -> list[moderngl.VertexArray]:
        """The mesh bound to its own program, and to the one that casts shadows."""
        table, faces = self._gl.buffer(mesh[0].astype("f4", "C")), self._gl.buffer(mesh[1].astype("i4", "C"))
        arrays = []
        for each in (program, self._depth):
            used = [name for name in COLUMNS if name in set(each)]
            layout = " ".join(f"{size}f" if name in used else f"{size}x4" for name, size in COLUMNS.items())
            arrays.append(self._gl.vertex_array(each, [(table, layout, *used)], faces))
        self._owned += [table, faces, *arrays]
        return arrays


def _lamp_clip(light: Light) -> Floats:
    """A parallel view of the patient from the lamp."""
    towards, up, aside = axes(np.array(light.towards), UP)
    clip = np.eye(4)
    clip[:3, :3] = np.array([aside, up, -towards / 4]) / SHADOW_REACH_M
    clip[:3, 3] = -clip[:3, :3] @ (0, 0.2, 0.1)
    return clip


def _source(name: str) -> str:
    return (Path(__file__).parent / "shaders" / name).read_text()
