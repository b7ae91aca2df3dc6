"""When each submission came, and how late that was. Where that is not certain, its score waits."""

import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from nbgrader.api import Gradebook

from ...content.markdown import when
from ...wording import counted
from ..course import Course, gradebook
from ..flags import Code, Flag
from ..submission import Late, Submission
from .files import TIMESTAMP, download_digest, files_in, stamp_in, time_in, work_digest
from .lateness import for_gradebook, has_late_rule, planned_due
from .lms import Status, read_time, statuses, worksheet_id
from .records import Intake
from .staging import replaced_attempts

# A time by the gradebook's clock, and any reason to doubt it.
_Reading = tuple[datetime | None, str]
# No clock is further ahead of UTC.
_FURTHEST_ZONE = timedelta(hours=14)
# Moodle gives a delay of days to the hour, and a time to the minute.
_MOODLES_ROUNDING = timedelta(minutes=61)


def time_submissions(
    course: Course, book: Gradebook, name: str, intake: Intake, submissions: Sequence[Submission]
) -> list[str]:
    """Fill in who is late, by the dates that `record_dates` left. Returns warnings."""
    only = submissions[0].folder_id or "" if len(submissions) == 1 else ""
    due, rows = gradebook.due_date(book, name), gradebook.timings(book, name, only)
    timer, untimed = _Timer(course, name, intake, statuses(intake.worksheet), due), 0
    for submission in submissions:
        student = submission.folder_id or ""
        until = due and due + (rows[student].extension or timedelta())
        came, doubt = timer.arrival(submission, until) if until else (None, "")
        if came and until:
            submission.late, submission.lms_says_late = timer.lateness(came, until), False
        elif submission.lms_says_late and not doubt:
            doubt = "The LMS says that this is late, and gives no time."
            doubt += f" course.yml gives {name} no `due`." * (not due)
        if doubt and has_late_rule(course):
            submission.doubts.append(timer.flag(student, came, doubt))
        untimed += not (came or doubt or timer.is_said_to_be_on_time(submission))
    words = (
        f"Nothing says when {counted(untimed, 'submission')} came, so none has a late penalty. "
        "Give Moodle's worksheet as the roster, or write a time such as 2027-10-06 09:30 in "
        f"submitted/ID/{name}/{TIMESTAMP}."
    )
    is_expected = course.plan.late_per_day or planned_due(course, name)
    return [words] if untimed and due and is_expected and has_late_rule(course) else []


class _Timer:
    def __init__(
        self,
        course: Course,
        name: str,
        intake: Intake,
        statuses: Mapping[str, Status],
        due: datetime | None,
    ) -> None:
        self.course, self.name, self.intake, self.statuses = course, name, intake, statuses
        self.due, self.grace = due, course.plan.late_grace

    def arrival(self, submission: Submission, until: datetime) -> _Reading:
        """By its own timestamp.txt, or else the worksheet, or else an earlier attempt's."""
        course, student = self.course, submission.folder_id or ""
        if (stamp := stamp_in(course.folder("submitted", student, self.name))).strip():
            return self._from_stamp(self._first_stamp(submission, stamp), until)
        came, doubt = self._from_worksheet(submission, until)
        stamps = [x for x in map(stamp_in, replaced_attempts(course, self.name, student)) if x]
        if not stamps or student in self.intake.chosen:
            return came, doubt
        typed = stamps[-1].decode("utf-8-sig", "replace").strip()[:40]
        doubt = f"An earlier attempt had the time {typed}, and this one has no {TIMESTAMP}."
        return came or self._from_stamp(stamps[-1], until)[0], doubt

    def lateness(self, came: datetime, until: datetime) -> Late | None:
        if came <= until + self.grace:
            return None
        due, arrived = self._by_the_clock(until), self._by_the_clock(came)
        # In the hour that the clocks repeat, later work can show an earlier time.
        delay = arrived - due if arrived > due else came - until
        return Late(due, arrived, delay.total_seconds())

    def flag(self, student: str, came: datetime | None, doubt: str) -> Flag:
        outcome = f"takes it to be {when(self._by_the_clock(came))}" if came else "gives no penalty"
        words = (
            f"{doubt} Write its time, such as 2027-10-06 09:30, in submitted/{student}/{self.name}/"
            f"{TIMESTAMP}, or --accept {student} {outcome}."
        )
        return Flag(Code.LATENESS, str(came or ""), words)

    def is_said_to_be_on_time(self, submission: Submission) -> bool:
        """Only Canvas numbers its files, and it names those that are late."""
        receipt, status = (
            self.intake.receipts.get(submission.folder_id or ""),
            self._status(submission),
        )
        return bool(receipt and receipt.serial) or bool(status and status.delay is not None)

    def _first_stamp(self, submission: Submission, stamp: bytes) -> bytes:
        """The same work, handed in again, counts from when it first came. A typed time stands."""
        course, student = self.course, submission.folder_id or ""
        others, receipt = (
            replaced_attempts(course, self.name, student),
            self.intake.receipts.get(student),
        )
        folder = course.folder("submitted", student, self.name)
        if not (others and receipt and receipt.digest == download_digest(files_in(folder))):
            return stamp
        same = [stamp_in(x) for x in others if work_digest(x) == submission.attempt]
        return min([stamp, *filter(_certain_time, same)], key=lambda x: time_in(x) or datetime.min)

    def _status(self, submission: Submission) -> Status | None:
        return self.statuses.get(worksheet_id(submission.person, self.name))

    def _by_the_clock(self, time: datetime) -> datetime:
        zone = self.course.plan.timezone
        zoned = time.replace(tzinfo=UTC).astimezone(ZoneInfo(zone)) if zone else time
        return zoned.replace(tzinfo=None)

    def _from_stamp(self, stamp: bytes, until: datetime) -> _Reading:
        time, course = _certain_time(stamp), self.course
        # A date from the formgrader is nbgrader's, and so is the way to compare a time with it.
        if not planned_due(course, self.name) and not (time and course.plan.timezone):
            time = time_in(stamp)
        if time is None:
            return None, f"The time in its {TIMESTAMP} cannot be read with certainty."
        if came := for_gradebook(course, time):
            return came, ""
        latest = time.astimezone(UTC).replace(tzinfo=None) + _FURTHEST_ZONE
        if latest <= until + self.grace:
            return latest, ""
        return None, (
            "Whether this is late depends on where the course is: add a line such as "
            "`timezone: Europe/London` to course.yml."
        )

    def _from_worksheet(self, submission: Submission, until: datetime) -> _Reading:
        student, status = submission.folder_id or "", self._status(submission)
        if not status or status.time is None:
            return None, ""
        receipt, timed = self.intake.receipts.get(student), self.intake.timed.get(student, {})
        digest = self.intake.chosen.get(student) or (receipt and receipt.digest)
        own = [time for time, attempt in timed.items() if attempt == digest]
        if own and student in self.intake.chosen and status.time not in own:
            status = Status(own[-1])
        came = for_gradebook(self.course, read_time(status.time or ""))
        if not status.time or (timed and status.time not in own):
            return came, "The worksheet and the download are not of one date: give both afresh."
        if not came:
            return None, f'The worksheet\'s time, "{status.time}", cannot be read with certainty.'
        if not self._agrees(status.delay, came, until):
            return came, (
                f'Moodle says "{status.text}", but here it is due on '
                f"{when(self._by_the_clock(until))}: see to `due` and `extensions` in course.yml."
            )
        return came, ""

    def _agrees(self, delay: timedelta | None, came: datetime, until: datetime) -> bool:
        """Moodle's `delay` is from the class's date, unless it too knows of the extension."""
        is_late = self.lateness(came, until) is not None
        if delay is None or (delay <= self.grace and not is_late):
            return True
        if not delay:
            return False
        dates = [x for x in (self.due, until) if x and x < came]
        return any(abs(came - x - delay) <= _MOODLES_ROUNDING for x in dates)


def time_on_file(course: Course, name: str, student_id: str) -> datetime | None:
    """What the submission's timestamp.txt says, by the same clock as the gradebook's due date."""
    stamp = stamp_in(course.folder("submitted", student_id, name))
    return for_gradebook(course, _certain_time(stamp))


def _certain_time(stamp: bytes) -> datetime | None:
    """A time that has just one reading. nbgrader's own parser guesses at 05/10/2027 and at BST."""
    text = stamp.decode("utf-8-sig", "replace").strip()
    try:
        return datetime.fromisoformat(re.sub(" (UTC|GMT)$", "Z", text)) if ":" in text else None
    except ValueError:
        return None
