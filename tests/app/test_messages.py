from simulated.histories import plan_for

from edge_coach.coaching.messages import Message, News
from edge_coach.coaching.scenes import Mirror, Note
from edge_coach.coaching.signals import Button, Light
from edge_coach.devices.mailbox import post
from edge_coach.plan.store import PlanStore
from edge_coach.records.rows import VisitRow

COPYING = Message(News.STICK_COPYING, busy=True)
COPIED = Message(News.STICK_COPIED, News.STICK_TAKE_OUT)


def post_messages(home, topic, *messages):
    post(home.folder, topic, *messages)
    home.loop.parts.mailbox.close()
    home.loop.parts.mailbox.check()


def showing(title):
    return lambda step: step.scene.title == title


def test_a_message_posted_before_the_start_comes_before_the_welcome(home):
    post(home.folder, "setup", Message(News.SETUP_REFUSED, note="*" + "long " * 200))
    home.switch_on(shown=True)
    home.until(showing(News.SETUP_REFUSED))
    home.presses.append(Button.GO)
    home.until(showing("welcome"))
    assert home.rows(VisitRow) == []


def test_a_new_plan_wakes_the_coach_is_spoken_and_is_followed(home):
    home.switch_on()
    home.presses.append(Button.STOP)
    home.until(lambda step: step.light is Light.ASLEEP)
    PlanStore(home.folder).put(plan_for(revision=42))
    post_messages(home, "stick", Message(News.PLAN_TAKEN, News.ITS_NUMBER, "42", stay_s=1), COPIED)
    step = home.until(showing(News.PLAN_TAKEN))
    assert (step.scene.body, step.light) == (Note("42"), Light.WAITING)
    home.until(showing("welcome"))
    assert home.said[-7:-1] == ["plan_taken", "its_number", "4", "2", "stick_copied", "stick_take_out"]
    assert home.loop.plan.revision == 42


def test_news_replaces_its_own_topic_and_no_other(home):
    home.switch_on()
    post_messages(home, "stick", COPIED)
    home.until(showing(News.STICK_COPIED))
    post_messages(home, "stick", COPYING)
    assert next(home.steps).scene.go is None
    post_messages(home, "setup", Message(News.SETUP_REFUSED))
    assert next(home.steps).scene.title == News.STICK_COPYING
    post_messages(home, "stick")
    assert next(home.steps).scene.title == News.SETUP_REFUSED


def test_an_exercise_goes_on_under_a_banner_and_its_visit_keeps_its_plan(home):
    home.switch_on(shown=True)
    home.until_count(1)
    PlanStore(home.folder).put(plan_for(revision=2))
    post_messages(home, "stick", COPIED)
    step = home.until_count(2)
    assert isinstance(step.scene.body, Mirror) and step.scene.notice == News.STICK_COPIED
    home.until(showing("all_done"), pressing=True)
    home.until(showing(News.STICK_COPIED))
    home.presses.append(Button.GO)
    home.until(showing("all_done"))
    assert home.loop.plan.revision == 0
    assert [(visit.ended, visit.stop_reason) for visit in home.rows(VisitRow)] == [(True, None)]


def test_nothing_covers_the_advice_to_call_for_help(home):
    home.switch_on()
    home.until(showing("feel_as_usual"), pressing=True)
    home.presses += [Button.STOP] * 2
    home.until(showing("call_emergency"))
    post_messages(home, "stick", COPIED)
    home.until(lambda _: not home.loop.visit.speaking)
    assert next(home.steps).scene.title == "call_emergency"


def test_a_garbled_message_is_dropped(home):
    (home.folder / "stick.message").write_text('[{"phrase": "no_such_phrase"}]')
    home.switch_on()
    post_messages(home, "setup")
    assert next(home.steps).scene.title == "welcome"
    assert not list(home.folder.glob("stick.*"))
