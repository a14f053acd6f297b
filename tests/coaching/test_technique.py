"""Another movement than the one asked for, and a lift by the other hand."""

from edge_coach.coaching.events import RepetitionMade, TargetPlaced
from tests.coaching.story import Story


def made(story):
    return [event.repetition for event in story.events(RepetitionMade)]


def test_another_movement_is_stored_as_effort_and_places_no_target():
    story = Story().to_exercise().forget().repeat(movement="side_raise").settle()
    [repetition] = made(story)
    assert (repetition.different_movement, repetition.reached, repetition.reach) == (True, False, None)
    assert story.said == ["1", "different_movement", "cup_how"]
    assert not story.events(TargetPlaced)
    assert len(story.repeat(movement="cup").events(TargetPlaced)) == 1


def test_another_movement_through_the_target_is_neither_shown_as_reached_nor_praised():
    story = Story().to_exercise().repeat(movement="cup").settle().forget().repeat(2, movement="side_raise")
    assert not any(target.reached for step in story.steps for target in step.scene.body.targets)
    assert set(story.settle().said) == {"2", "3", "different_movement", "cup_how"}
    assert story.said.count("different_movement") == 1


def test_help_is_stored_mentioned_once_and_places_no_target():
    story = Story().to_exercise().repeat(3, movement="cup", helped=True).settle()
    assert [(each.helped, each.score < 50) for each in made(story)] == [(True, True)] * 3
    assert (story.said.count("own_strength"), story.events(TargetPlaced)) == (1, [])
