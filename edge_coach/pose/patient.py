"""Chooses the patient among the people in the room, and keeps to them."""

from dataclasses import dataclass
from math import hypot, inf

from edge_coach.body import Floats, Frame, Group, Image
from edge_coach.pose.company import Company
from edge_coach.pose.crop import Crop
from edge_coach.pose.guards import undo_back_view
from edge_coach.pose.likeness import Person, same_place
from edge_coach.pose.network import PoseNetwork, RawPose, refine_crop

MEMORY_S = 3.0  # unseen for longer, the patient may be anywhere and look different
SEARCH_EVERY_S = 0.4
SEATED_AFTER_S = 2.0
SEAT_TRUNKS = 0.3  # someone who moves further has not yet sat down
MIN_TRUNK_PX = 24
CLEAR_DIFFERENCE = 0.08  # in doubt, a person may be the patient, who must never be shut out


@dataclass(frozen=True)
class _Sighting:
    raw_pose: RawPose
    time_s: float


class PatientFinder:
    def __init__(self, network: PoseNetwork) -> None:
        self._network = network
        self._company = Company(network)
        self._patient: Person | None = None  # as last seen
        self._seen_s = -inf
        self._arrived: _Sighting | None = None  # when they came to where they are now
        self._seat: RawPose | None = None
        self._crop: Crop | None = None
        self._searched_s = -inf
        self._confirmed = False
        self._not_patients: list[Person] = []  # those last seen beside a confirmed patient

    @property
    def others(self) -> list[Person]:
        return self._company.others

    @property
    def group(self) -> Group | None:
        if not (self._patient and self.others):
            return None
        return Group.of(self._patient.raw_pose.neck, [other.raw_pose.neck for other in self.others])

    def find(self, frame: Frame) -> RawPose | None:
        recent = self._patient if frame.time_s - self._seen_s < MEMORY_S else None
        found = self._find_again(frame, recent) if recent else self._find_afresh(frame)
        if found is None:
            return None
        self._remember(found, frame.time_s)
        self._company.update(frame, found.raw_pose)
        if self._confirmed and self.others:
            self._not_patients = self.others
        return found.raw_pose

    def keep_to(self, neck_px: Floats) -> bool:
        """Confirms the person nearest a place as the patient. Returns whether that is a change of person."""
        if self._patient is None:
            return False
        people = [self._patient, *self.others]
        chosen = min(people, key=lambda person: hypot(*(person.raw_pose.neck - neck_px)))
        changed = chosen is not self._patient
        if changed:
            self._switch_to(chosen, people)
            self._seat = None
        self._confirmed = True
        self._not_patients = self.others
        return changed

    def _find_again(self, frame: Frame, recent: Person) -> Person | None:
        image = self._company.hidden(frame, recent.raw_pose)
        followed = self._follow(image, recent)
        strayed = followed and self._seat and not same_place(followed.raw_pose, self._seat)
        if (followed and not strayed) or not self._may_search(frame.time_s):
            return followed
        found = self._in_seat(image, recent) or followed or self._search(frame.image, recent)
        if found and found is not followed:
            self._crop = found.raw_pose.crop
        return found

    def _find_afresh(self, frame: Frame) -> Person | None:
        """The likeliest patient in the picture, leaving out those who are known not to be."""
        if not self._may_search(frame.time_s):
            return None
        first = self._in_seat(frame.image, None) or self._search(frame.image, None)
        if first is None:
            return None
        self._company.reset([])
        self._company.search(frame, first.raw_pose)
        people = [first, *self.others]
        possible = [person for person in people if not self._is_known_other(person)]
        chosen = min(possible, key=lambda person: self._unlikelihood(person, frame.image), default=None)
        if chosen is None:
            return None
        self._switch_to(chosen, people)
        if not self.others:
            return chosen
        return self._follow(self._company.hidden(frame, chosen.raw_pose), chosen) or chosen

    def _may_search(self, time_s: float) -> bool:
        """Whether a search is due. If so, it counts as made."""
        due = time_s - self._searched_s >= SEARCH_EVERY_S
        if due:
            self._searched_s = time_s
        return due

    def _follow(self, image: Image, last: Person) -> Person | None:
        crop = self._crop or last.raw_pose.crop
        raw_pose = self._network.locate(image, crop)
        if raw_pose is None or not (found := Person.seen_in(image, raw_pose)).continues(last):
            return None
        self._crop = crop.following(raw_pose.crop)
        if self.others:
            raw_pose = self._network.recheck_arms(image, raw_pose)
        return Person(undo_back_view(raw_pose), 0.9 * last.colour + 0.1 * found.colour)

    def _in_seat(self, image: Image, recent: Person | None) -> Person | None:
        """The person in the patient's chair. They come first, as a passer-by can drag the crop away."""
        raw_pose = self._seat and self._network.locate(image, self._seat.crop)
        if not (self._seat and raw_pose and same_place(raw_pose, self._seat)):
            return None
        found = Person.seen_in(image, undo_back_view(raw_pose))
        return None if recent and not found.same_colour(recent) else found

    def _search(self, image: Image, recent: Person | None) -> Person | None:
        found = (refine_crop(self._network, image, crop) for crop in self._network.search(image))
        people = [
            Person.seen_in(image, undo_back_view(one))
            for one in found
            if one and one.trunk_px >= MIN_TRUNK_PX
        ]
        if recent:
            people = [person for person in people if person.continues(recent)]
        return min(people, key=lambda person: _distance_score(person.raw_pose, image), default=None)

    def _is_known_other(self, person: Person) -> bool:
        patient = self._patient
        return patient is not None and any(
            person.difference(other) + CLEAR_DIFFERENCE < person.difference(patient)
            for other in self._not_patients
        )

    def _unlikelihood(self, person: Person, image: Image) -> float:
        return person.difference(self._patient) if self._patient else _distance_score(person.raw_pose, image)

    def _switch_to(self, chosen: Person, people: list[Person]) -> None:
        self._patient = chosen
        self._crop = chosen.raw_pose.crop
        self._company.reset([person for person in people if person is not chosen])

    def _remember(self, patient: Person, time_s: float) -> None:
        self._patient = patient
        self._seen_s = time_s
        if self._arrived is None or not same_place(patient.raw_pose, self._arrived.raw_pose, SEAT_TRUNKS):
            self._arrived = _Sighting(patient.raw_pose, time_s)
        elif time_s - self._arrived.time_s > SEATED_AFTER_S:
            self._seat = patient.raw_pose


def _distance_score(person: RawPose, image: Image) -> float:
    """Ranks people as the likely patient: lowest for someone central and near the camera."""
    height, width = map(int, image.shape[:2])
    off_centre_px = hypot(*((person.neck + person.pelvis) / 2 - (width / 2, height / 2)))
    return (off_centre_px + height / 4) / person.trunk_px
