"""`autograder push`."""

from collections import Counter, defaultdict

from ..errors import UserError, printable
from ..output.push.courier import Courier, Outcome
from ..output.push.log import PushLog, same_mark
from ..output.push.parcels import parcels
from ..pages import number
from .arguments import Assignment, Provisional, Yes
from .grade import grade_first
from .pull import pulled_course
from .terminal import warn

_NAMED = 10


def run(assignment: Assignment, yes: Yes = False, provisional: Provisional = False) -> None:
    with pulled_course(assignment) as (course, site, pulled):
        target, title = pulled.assignment, site.lms.title
        if refusal := site.why_no_marks(target):
            raise UserError(f'In {title}, "{target.name}" {refusal}.')
        marks, outcomes = grade_first(course, assignment).marks, list[Outcome]()
        courier = Courier(site, target, PushLog(course, assignment, target), sends=yes)
        for together in parcels(course, assignment, pulled, marks, provisional):
            for outcome in courier.deliver(together):
                outcomes.append(outcome)
                if outcome.state in ("due", "sent"):
                    print(printable(_change(outcome, target.maximum)), flush=True)
    listed = {pulled.students.get(each.id) for each in pulled.accounts if each.is_assigned}
    if others := [x.student for x in marks if x.status == "graded" and x.student not in listed]:
        warn([f"Not sent for {_some(others)}: {title} does not list them for this assignment."])
    warn([f"Held back for {who}: {why}." for why, who in _by_reason(outcomes, "held").items()])
    for why, who in _by_reason(outcomes, "sent").items():
        warn([f"{title} shows less for {who} than their feedback does: {why}."])
    counts = Counter(each.state for each in outcomes)
    rest = f"{counts['there']} were already there, and {counts['held']} held back."
    if yes:
        print(printable(f'Sent {counts["sent"]} to "{target.name}". {rest}'))
    else:
        news = f'Would send {counts["due"]} to "{target.name}". {rest} Nothing was sent: add --yes.'
        print(printable(news))
    if target.hidden_until and (counts["sent"] or counts["due"]):
        print(f"Students will not see their marks until you {target.hidden_until} in {title}.")
    if failures := [f"for {who}: {why}" for why, who in _by_reason(outcomes, "failed").items()]:
        raise UserError(f"{title} failed to take what was sent {'; '.join(failures)}.")


def _change(outcome: Outcome, maximum: float) -> str:
    parcel = outcome.parcel
    who = f"{parcel.student} {parcel.name}".strip()
    mark = f"{number(parcel.mark)} / {number(maximum)}" + " (provisional)" * parcel.is_provisional
    if same_mark(outcome.before, parcel.mark):
        return f"{who}: stays {mark}, with new feedback"
    was = "" if outcome.before is None else f"from {number(outcome.before)} to "
    return f"{who}: {was}{mark}, with feedback"


def _by_reason(outcomes: list[Outcome], state: str) -> dict[str, str]:
    students = defaultdict(list)
    for each in (each for each in outcomes if each.state == state and each.reason):
        students[each.reason].append(each.parcel.student)
    return {reason: _some(own) for reason, own in students.items()}


def _some(students: list[str]) -> str:
    more = f" and {len(students) - _NAMED} more" * (len(students) > _NAMED)
    return ", ".join(students[:_NAMED]) + more
