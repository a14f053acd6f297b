import ast
import json
import re
from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest

from edge_coach.coaching.activities.activity import Choice
from edge_coach.coaching.events import Site
from edge_coach.coaching.sets.corrections import CORRECTIONS
from edge_coach.coaching.sets.cues import PRAISE
from edge_coach.coaching.signals import Notice
from edge_coach.exercises import prescribable_names
from edge_coach.records.rows import CHECK_UPS
from edge_coach.speech.phrases import LANGUAGES, Pace, languages, load_phrasebook, read_language, script_of
from edge_coach.speech.sounds import SAMPLE_RATE_HZ, load_sound
from edge_coach.terms import Pattern, Side

ENGLISH = load_phrasebook("en")
TOPICS = {"name", "how"}
SIDED = (
    "use_{}_arm",
    "{}_arm",
    "{}_arm_helped",
    "{}_arm_on_table",
    "with_{}_arm",
    "sit_side_{}",
    "sit_oblique_{}",
)


def keys_in_the_code():
    """Outside the enumerations of events and states, each single word in quotes names a phrase or a label."""
    folder = Path(str(files("edge_coach.coaching")))
    sources = [
        path for path in folder.rglob("*.py") if path.stem not in ("events", "history", "signals", "states")
    ]
    for source in sources:
        nodes = list(ast.walk(ast.parse(source.read_text())))
        pieces = {id(piece) for node in nodes if isinstance(node, ast.JoinedStr) for piece in node.values}
        texts = (node.value for node in nodes if isinstance(node, ast.Constant) and id(node) not in pieces)
        yield from (text for text in texts if isinstance(text, str) and re.fullmatch("[a-z_]+", text))


def test_every_phrase_that_the_coach_uses_is_written_and_no_other():
    sided = [key.format(side) for side in Side for key in SIDED]
    topical = [f"{name}_{topic}" for name in [*prescribable_names(), "exercise"] for topic in TOPICS]
    sites = [f"{site}_hurt" for site in Site] + [
        f"pain_in_{site}" for site in Site if site is not Site.ELSEWHERE
    ]
    used = (
        {*keys_in_the_code(), *sided, *Notice, *Pattern, *Choice, *PRAISE, *CORRECTIONS, *sites}
        - TOPICS
        - set(CHECK_UPS)
    )
    check_ups = {key for key in ENGLISH.phrases if key.partition("_")[0] in CHECK_UPS}  # tested with each
    assert used - set(ENGLISH.labels) <= set(ENGLISH.phrases)
    assert set(ENGLISH.phrases) <= used | set(topical) | check_ups


def test_every_phrase_has_a_picture():
    assert set(ENGLISH.phrases) <= set(ENGLISH.pictures)


def test_an_exercise_with_no_words_of_its_own_still_has_some():
    assert (ENGLISH.about("cup", "how"), ENGLISH.about("wave", "how")) == ("cup_how", "exercise_how")


def test_english_is_short_and_has_no_contractions():
    for text in ENGLISH.phrases.values():
        assert "'" not in text and text.count("*") % 2 == 0
        assert max(len(sentence.split()) for sentence in re.split("[.?!]", text)) <= 8, text


def test_a_correction_is_over_within_two_seconds():
    assert max(ENGLISH.durations_s[pattern] for pattern in Pattern) < 2


@pytest.mark.parametrize("language", languages())
def test_each_language_is_complete_and_its_sound_is_of_its_present_words(language):
    words = read_language(language)
    assert (set(words["phrases"]), set(words["labels"])) == (set(ENGLISH.phrases), set(ENGLISH.labels))
    rendered = json.loads((LANGUAGES / language / "rendered.json").read_bytes())
    assert {key: entry["text"] for key, entry in rendered.items()} == script_of(words["phrases"])
    assert {entry["voice"] for entry in rendered.values()} == {words["voice"]}


@pytest.mark.parametrize("pace", Pace)
@pytest.mark.parametrize("language", languages())
def test_each_sound_is_audible_and_as_long_as_the_coach_believes(language, pace):
    for phrase, duration_s in load_phrasebook(language, pace).durations_s.items():
        sound = load_sound(phrase, language, pace)
        assert sound.dtype == np.int16 and sound.std() > 1500, phrase
        assert len(sound) / SAMPLE_RATE_HZ == pytest.approx(duration_s, abs=0.02), phrase


def test_slow_speech_is_about_110_words_a_minute():
    words = sum(len(text.split()) for text in ENGLISH.phrases.values())
    durations_s = load_phrasebook("en", Pace.SLOW).durations_s
    assert 100 < 60 * words / sum(durations_s[phrase] for phrase in ENGLISH.phrases) < 120


def test_the_slow_pace_is_slower_and_the_volume_is_heeded():
    assert sum(load_phrasebook("en", Pace.SLOW).durations_s.values()) > 1.15 * sum(
        ENGLISH.durations_s.values()
    )
    full, half = (load_sound("welcome", "en", Pace.NORMAL, volume).std() for volume in (100, 50))
    assert half / full == pytest.approx(0.25, abs=0.01)
