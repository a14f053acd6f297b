"""What the tracker asks of a pose network."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import dist
from typing import Protocol

from edge_coach.body import HEAD, SHOULDERS, Floats, Image, Joint
from edge_coach.pose.crop import Crop

MARGIN_TRUNKS = 0.3  # from a shoulder joint to the outside of the hanging arm, with room to spare


@dataclass(frozen=True)
class RawPose:
    """A network's answer. It places every joint, seen or not; a score from 0.5 means seen."""

    points: Floats
    scores: Floats
    depths_px: Floats | None
    crop: Crop  # the one this network would like next

    @cached_property
    def neck(self) -> Floats:
        neck: Floats = (self.points[Joint.LEFT_SHOULDER] + self.points[Joint.RIGHT_SHOULDER]) / 2
        return neck

    @property
    def pelvis(self) -> Floats:
        pelvis: Floats = (self.points[Joint.LEFT_HIP] + self.points[Joint.RIGHT_HIP]) / 2
        return pelvis

    @cached_property
    def trunk_px(self) -> float:
        return max(dist(self.neck.tolist(), self.pelvis.tolist()), 1.0)

    @property
    def columns(self) -> range:
        """The picture's columns that the head and trunk take up, with the arms hanging."""
        across_px, margin_px = self.points[HEAD + SHOULDERS, 0], MARGIN_TRUNKS * self.trunk_px
        return range(max(int(across_px.min() - margin_px), 0), max(int(across_px.max() + margin_px), 0))


class PoseNetwork(Protocol):
    def search(self, image: Image) -> list[Crop]:
        """Crops that may each hold a person."""

    def locate(self, image: Image, crop: Crop) -> RawPose | None:
        """The person in the crop, if there is one."""

    def recheck_arms(self, image: Image, raw_pose: RawPose) -> RawPose:
        """The pose with its doubtful arms looked at again, where that helps this network."""

    def find_another(self, image: Image, known: Sequence[RawPose]) -> RawPose | None:
        """Someone beside the known people. With nobody there, it costs about one run of a network."""


def refine_crop(network: PoseNetwork, image: Image, crop: Crop) -> RawPose | None:
    """Locates the person from a rough crop, repeating until the network's own crop settles."""
    for _ in range(3):
        raw_pose = network.locate(image, crop)
        if raw_pose is None or crop.following(raw_pose.crop) is crop:
            break
        crop = raw_pose.crop
    return raw_pose
