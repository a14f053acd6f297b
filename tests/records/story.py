"""Records visits from events, on a clock that the test sets."""

from dataclasses import replace
from datetime import datetime, timedelta

from simulated.stick_figure import perform, reach_to

from edge_coach.assessment.posture import NOT_JUDGED, Posture
from edge_coach.assessment.results import Assessment, Movement, Repetition
from edge_coach.coaching import events
from edge_coach.plan.model import default_plan
from edge_coach.records.database import read_records
from edge_coach.records.recorder import MeasuredBy, Recorder
from edge_coach.records.rows import Stamp
from edge_coach.terms import PoseModel, Side

WEDNESDAY = datetime.fromisoformat("2027-03-10T10:00:00+01:00")
ON_CORAL, ON_CPU = MeasuredBy(PoseModel.MOVENET, "edgetpu"), MeasuredBy(PoseModel.BLAZEPOSE, "ai-edge-litert")
PLAN = default_plan()
CLEAN = Repetition(0, 0, True, (), 1.0, 0.9, 100.0, None, {"forward_deg": 1.5, "tilt_deg": None}, 90.0)


def assessed(poses, labels=NOT_JUDGED):
    return [
        Assessment(time_s, pose, None, Posture(), Posture(), labels, Movement()) for time_s, pose in poses
    ]


TRACE = tuple(assessed(perform(reach_to(1), rate_hz=10, noise_px=1)))


class Story:
    def __init__(self, folder):
        self.folder = folder
        self.measured_by = ON_CORAL
        self.stamp = Stamp(WEDNESDAY, True, "first boot", 100.0)
        self.recorder = Recorder(folder, lambda: self.stamp)

    def wait(self, seconds, **changes):
        later = {
            "time": self.stamp.time + timedelta(seconds=seconds),
            "uptime_s": self.stamp.uptime_s + seconds,
        }
        self.stamp = replace(self.stamp, **later | changes)

    def restart(self):
        self.recorder.close()
        self.recorder = Recorder(self.folder, lambda: self.stamp)

    def record(self, *happened):
        self.recorder.record(happened, self.stamp.uptime_s, self.measured_by)

    def recall(self, plan=PLAN):
        return self.recorder.begin_visit(plan, may_resume=True)

    def begin(self, plan=PLAN):
        resumed = self.recall(plan).resume is not None
        setup = plan.setup(plan.exercises[0], Side.LEFT)
        self.record(events.VisitBegun(plan, Side.LEFT, resumed))
        self.record(events.SessionBegun(0, setup, 2, 10, 1, False, False, resumed))

    def repeat(self, number=1, **measures):
        self.wait(4)
        timed = replace(CLEAN, start_s=self.stamp.uptime_s - 3, end_s=self.stamp.uptime_s, **measures)
        self.record(made := events.RepetitionMade(1, number, timed, TRACE, 0.8))
        return made

    def end(self, reason=None):
        self.record(events.SessionEnded(reason), events.VisitEnded(reason))

    def receipts(self):
        """The receipts given now, and after the retry that asking prompts."""
        self.wait(5)
        writer = self.recorder.writer
        first = writer.receipts(self.stamp.uptime_s)
        writer.settle()
        return first + writer.receipts(self.stamp.uptime_s)

    def rows(self, kind):
        self.recorder.writer.settle()
        with read_records(self.folder) as database:
            return database.rows(kind)
