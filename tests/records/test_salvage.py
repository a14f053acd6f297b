import random
import re

import pytest

from edge_coach.errors import CoachError
from edge_coach.records import writer
from edge_coach.records.database import FILE_NAME
from edge_coach.records.rows import RepetitionRow
from edge_coach.records.salvage import DUE_FILE, PAGE_BYTES
from tests.records.story import PLAN, Story

STORED = 100
MAX_ON_A_PAGE = 13


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    story = Story(tmp_path_factory.mktemp("sound"))
    story.begin()
    for number in range(STORED):
        story.repeat(number)
    story.end()
    story.recorder.close()
    return (story.folder / FILE_NAME).read_bytes()


def overwritten(content, page):
    start = page * PAGE_BYTES
    return content[:start] + random.Random(page).randbytes(PAGE_BYTES) + content[start + PAGE_BYTES :]


DAMAGES = {
    "first page": (lambda sound: overwritten(sound, 0), STORED),
    "a page of repetitions": (
        lambda sound: overwritten(sound, sound.rindex(b"}") // PAGE_BYTES),
        STORED - MAX_ON_A_PAGE,
    ),
    "the root of the repetitions": (lambda sound: overwritten(sound, 9), STORED),
    "cut short": (lambda sound: sound[: len(sound) * 3 // 4], STORED // 2),
    "not a database": (lambda sound: b"Dear diary" * 50, 0),
}


@pytest.mark.parametrize(("damage", "least_kept"), DAMAGES.values(), ids=DAMAGES)
def test_a_damaged_database_is_kept_and_what_can_be_read_lives_on(sound, tmp_path, damage, least_kept):
    (tmp_path / FILE_NAME).write_bytes(damage(sound))
    story = Story(tmp_path)
    story.begin()
    story.repeat(1000)
    story.recorder.close()
    *kept, new = [row.number for row in story.rows(RepetitionRow)]
    assert (story.recorder.writer.salvaged, story.recorder.writer.fault, new) == (True, None, 1000)
    assert len(kept) >= least_kept
    assert kept == sorted(set(kept))
    [aside] = tmp_path.glob("damaged-*")
    assert (aside / FILE_NAME).read_bytes() == damage(sound)


@pytest.mark.parametrize("switched_off", [False, True])
def test_damage_in_a_large_database_is_found_behind_one_visit_and_salvaged_before_the_next(
    sound, tmp_path, monkeypatch, switched_off
):
    monkeypatch.setattr(writer, "MAX_CHECKED_FIRST_BYTES", 0)
    monkeypatch.setattr(writer, "WAITING_STEP_S", 0.001)
    in_a_trace = re.search(rb"[A-Za-z0-9+/]{300}", sound).start()
    (tmp_path / FILE_NAME).write_bytes(overwritten(sound, in_a_trace // PAGE_BYTES))
    (leftover := tmp_path / ".salvage-cut_short").mkdir()
    story, feeds = Story(tmp_path), []
    assert story.recall().movements_today == STORED
    story.recorder.writer._check.wait()
    assert (tmp_path / DUE_FILE).exists() and not story.recorder.writer.salvaged
    if switched_off:
        story.restart()
    history = story.recorder.begin_visit(PLAN, may_resume=True, while_salvaging=lambda: feeds.append(1))
    story.recorder.close()
    assert (history.movements_today, story.recorder.writer.salvaged) == (STORED, True)
    assert feeds and not leftover.exists() and not (tmp_path / DUE_FILE).exists()


def test_one_garbled_row_hides_no_other(sound, story, tmp_path, caplog):
    story.folder = tmp_path / "other"
    story.folder.mkdir()
    head, _, tail = sound.rpartition(b'{"forward_deg":1.5')
    (story.folder / FILE_NAME).write_bytes(head + b'\xff"forward_deg":1.5' + tail)
    assert len(story.rows(RepetitionRow)) == STORED - 1
    assert "garbled" in caplog.text


def test_reading_a_damaged_database_says_what_to_do(sound, story, tmp_path):
    story.folder = tmp_path / "other"
    story.folder.mkdir()
    (story.folder / FILE_NAME).write_bytes(overwritten(sound, 0))
    with pytest.raises(CoachError, match=r"damaged.*edge-coach run"):
        story.rows(RepetitionRow)
