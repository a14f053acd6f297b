"""The balance check-up at home. Everything is spoken, since the patient's eyes may be closed."""

from collections.abc import Callable
from contextlib import closing
from math import ceil

import numpy as np

from edge_coach.balance.boards import BalanceBoard, Scales
from edge_coach.balance.evdev import Sample
from edge_coach.balance.live_view import draw_sway, empty_board
from edge_coach.balance.recording import CHANGES_S, DURATION_S
from edge_coach.balance.stored import pack, results_of
from edge_coach.coaching.activities.check_up import EndedEarlyError, Findings
from edge_coach.coaching.dialogue import Dialogue, Stage
from edge_coach.coaching.events import Reason
from edge_coach.coaching.scenes import Countdown, LiveView, Scene
from edge_coach.coaching.signals import Button
from edge_coach.plan.check_ups import Condition

MAX_WAIT_S = 180.0  # for each step of getting ready
TARE_S = 2.0
SETTLE_S = 3.0  # between the first instruction and the start
STEPPED_OFF_SHARE = 0.5  # of the weight at the start
MIN_PATH_S = 1.0
NOTE_S = 1.5
ENCOURAGEMENT = "balance_keep_going"


def check_balance(
    open_board: Callable[[], BalanceBoard], dialogue: Dialogue, findings: Findings
) -> Stage[Reason | None]:
    prescribed = dialogue.plan.balance
    findings.update(condition=prescribed.condition, sway_shown=prescribed.show_sway)
    if reason := (yield from _make_safe(dialogue)):
        yield from dialogue.inform(Scene("balance_never_alone", go="ok", stop=None), NOTE_S)
        return reason
    with closing(open_board()) as board:
        attempt = Attempt(dialogue, Scales(board), findings)
        try:
            yield from attempt.run()
        except EndedEarlyError as ended:
            reason = ended.reason
    dialogue.store_activity(reason)
    dialogue.voice.hush()
    if attempt.invited:
        title = "balance_cut_short" if reason else "balance_finished"
        lost = ["balance_board_lost"] if reason is Reason.BOARD_LOST else []
        yield from dialogue.ask(Scene(title, detail="balance_step_off", go="ok", stop=None), *lost)
    elif reason is Reason.BOARD_LOST:
        yield from dialogue.inform(Scene("balance_no_board", go="ok", stop=None), NOTE_S)
    return reason


def _make_safe(dialogue: Dialogue) -> Stage[Reason | None]:
    if not (yield from dialogue.ask(Scene("balance_support", detail="balance_support_how"))):
        return Reason.SKIPPED
    helped = yield from dialogue.ask(Scene("balance_helper", detail="balance_helper_press"))
    return None if helped else Reason.NO_HELPER


def cues(condition: Condition) -> dict[float, str]:
    """Gives what is said, by the time into the recording."""
    begin_s, end_s = CHANGES_S
    return {
        begin_s: f"balance_{condition}",
        (begin_s + end_s) / 2: ENCOURAGEMENT,
        end_s: f"balance_{condition}_end",
    }


class Attempt:
    def __init__(self, dialogue: Dialogue, scales: Scales, findings: Findings) -> None:
        self._dialogue = dialogue
        self._scales = scales
        self._findings = findings
        self._taken: list[Sample] = []
        self._give_up_s = 0.0
        self.invited = False  # onto the board

    def run(self) -> Stage[None]:
        yield from self._connect()
        yield from self._tare()
        self.invited = True
        yield from self._step_on()
        while not (yield from self._await_helper()):
            yield from self._step_on()
        try:
            yield from self._record()
        finally:
            self._keep_path()
        self._findings.update(results_of(self._findings["path"]))

    def _connect(self) -> Stage[None]:
        scene = Scene("balance_switch_on", go="new_board", stop="stop")
        self._begin(scene.title)
        self._scales.update(self._now_s)
        while not self._scales.connected:
            if (yield from self._show(scene)):
                self._scales.board.pair()
                scene = Scene("balance_pair", go="repeat", stop="stop")
                self._begin(scene.title)

    def _tare(self) -> Stage[None]:
        scene = Scene("balance_keep_off", go="repeat", stop="stop")
        self._begin(scene.title)
        readings: list[Sample] = []
        since_s = self._now_s
        while self._now_s - since_s < TARE_S:
            if (yield from self._show(scene)):
                self._begin(scene.title)
            readings.append(self._scales.recent[-1])
            if not self._scales.empty or self._dialogue.voice.busy:
                readings, since_s = [], self._now_s
        self._scales.tare(readings)

    def _step_on(self) -> Stage[None]:
        self._begin("balance_step_on")
        while not self._scales.stood_on:
            if (yield from self._show(Scene("balance_step_on", self._view(), go="repeat", stop="stop"))):
                self._begin("balance_step_on")

    def _await_helper(self) -> Stage[bool]:
        """Waits for the helper's press. It counts only once asked for, with the patient on the board."""
        self._begin("balance_how", "balance_listen", "balance_start")
        while self._scales.stood_on:
            asked = self._dialogue.voice.latest == "balance_start"
            scene = Scene("balance_start", self._view(), go="start" if asked else None, stop="stop")
            if (yield from self._show(scene)):
                if asked:
                    return self._scales.stood_on
                self._begin("balance_start")
        return False

    def _record(self) -> Stage[None]:
        """Records the sway, on the board's own clock. A press of go says the instruction again."""
        scales, prescribed = self._scales, self._dialogue.plan.balance
        instruction, coming = "balance_stand_still", cues(prescribed.condition)
        self._begin(instruction)
        start_s = scales.recent[-1].time_s + SETTLE_S
        weight_kg = scales.weights_kg(list(scales.recent)).max()
        while (elapsed_s := scales.recent[-1].time_s - start_s) < DURATION_S:
            if coming and elapsed_s >= min(coming):
                self._begin(cue := coming.pop(min(coming)))
                instruction = instruction if cue == ENCOURAGEMENT else cue
            countdown = Countdown(ceil(DURATION_S - max(elapsed_s, 0)), round(DURATION_S))
            view = self._view(countdown) if prescribed.show_sway else LiveView(empty_board(), countdown)
            if (yield from self._show(Scene(instruction, view, go="repeat", stop="stop"))):
                self._begin(instruction)
            if (scales.weights_kg(scales.fresh) < STEPPED_OFF_SHARE * weight_kg).any():
                raise EndedEarlyError(Reason.STEPPED_OFF)
            if scales.silent:
                raise EndedEarlyError(Reason.BOARD_LOST)
            self._taken += [each._replace(time_s=each.time_s - start_s) for each in scales.fresh]

    def _keep_path(self) -> None:
        samples = sorted(each for each in self._taken if each.time_s >= 0)
        if samples and samples[-1].time_s >= MIN_PATH_S:
            times_s = np.array([each.time_s for each in samples])
            self._findings.update(
                recorded_s=round(min(samples[-1].time_s, DURATION_S), 2),
                weight_kg=round(float(np.median(self._scales.weights_kg(samples))), 1),
                path=pack(times_s, self._scales.centres_cm(samples)),
            )

    @property
    def _now_s(self) -> float:
        return self._dialogue.now.time_s

    def _begin(self, *phrases: str) -> None:
        """Says the phrases at once, and starts the wait afresh."""
        self._dialogue.voice.hush()
        self._dialogue.voice.say(*phrases)
        self._give_up_s = self._now_s + MAX_WAIT_S

    def _view(self, countdown: Countdown | None = None) -> LiveView:
        return LiveView(draw_sway(self._scales.centres_cm(list(self._scales.recent))), countdown)

    def _show(self, scene: Scene) -> Stage[bool]:
        """Shows a scene for one step, and gives True if go was pressed."""
        had_board = self._scales.connected
        yield scene
        self._scales.update(self._now_s)
        press = self._dialogue.take_press()
        if press is Button.STOP:
            raise EndedEarlyError(Reason.STOPPED)
        if had_board and not self._scales.connected:
            raise EndedEarlyError(Reason.BOARD_LOST)
        if self._now_s > self._give_up_s:
            raise EndedEarlyError(Reason.LEFT if had_board else Reason.BOARD_LOST)
        return press is Button.GO
