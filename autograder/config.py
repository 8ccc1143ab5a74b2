"""The settings that `grading_config.py` is written with. This module is public."""

from contextlib import suppress
from datetime import datetime
from ipaddress import ip_address
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    StringConstraints,
    ValidationInfo,
    field_validator,
    model_validator,
)

__all__ = [
    "Assignment",
    "Canvas",
    "Category",
    "Config",
    "Exercise",
    "LatePolicy",
    "Limits",
    "Mail",
    "Moodle",
]

Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][A-Za-z0-9_]*$", max_length=50)]
Percent = Annotated[float, Field(ge=0, le=100)]
_ALIASES = {"np": "numpy", "pd": "pandas", "plt": "matplotlib.pyplot"}


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Exercise(Settings):
    """What an exercise is worth, how close an answer must be, and the rules of the task."""

    points: NonNegativeFloat
    rtol: NonNegativeFloat = 1e-6
    atol: NonNegativeFloat = 1e-8
    decimals: Annotated[int, Field(ge=0, le=6)] = 6
    """A typed number may be rounded to this many decimals."""
    may_change_arguments: bool = False
    forbid: list[str] = []
    """Modules or things in them, builtins, "for" and "while", and with a leading dot methods."""
    near_miss: Annotated[float, Field(ge=0, le=1)] = 0
    """The least share of the points for an answer that one small edit makes right."""

    @field_validator("forbid")
    @classmethod
    def _can_match(cls, rules: list[str]) -> list[str]:
        # A rule that matches nothing would give marks in silence.
        for rule in rules:
            first, *rest = rule.split(".")
            if not all(map(str.isidentifier, [first, *rest] if first else [rule[1:]])):
                raise ValueError(
                    f'{rule!r} is not a name such as "numpy.sort", "sorted" or ".sort"'
                )
            if first in _ALIASES:
                raise ValueError(f'write {rule!r} in full: "{".".join([_ALIASES[first], *rest])}"')
            if rule in {*dir(list), *dir(dict)} - {"copy"}:
                raise ValueError(f'{rule!r} is a method, so write it with a dot: ".{rule}"')
        return rules


class Assignment(Settings):
    """One notebook. A time with no zone of its own is in `Config.timezone`."""

    exercises: dict[Name, Exercise] = {}
    """A solved notebook has its own. Here one can be given other settings, or be added."""
    due: datetime | None = None
    extensions: dict[str, datetime] = {}
    groups: bool = False
    excused: list[str] = []
    adjustments: dict[str, float] = {}
    """Points added to a student's mark, or with a minus sign taken off."""
    only: list[str] | None = None
    """The ids of the students for whom it is set, if that is not everybody."""
    replaces: str | None = None
    """In the term, its percentage takes that assignment's place if it is higher."""
    cap: Percent | None = None
    """The most that it can give in the other's place."""
    lms_name: Annotated[str, StringConstraints(min_length=1)] | None = None
    """Its name in the LMS, where the two do not match by themselves."""

    def is_set_for(self, student: str) -> bool:
        return self.only is None or student in self.only

    def due_for(self, student: str) -> datetime | None:
        """Return a student's due time before any extension. Only an LMS can make that differ."""
        return self.due

    @model_validator(mode="after")
    def _caps_a_resit(self) -> "Assignment":
        if self.cap is not None and not self.replaces:
            raise ValueError("cap limits a resit, so it needs replaces")
        return self

    @field_validator("due", "extensions", mode="before")
    @classmethod
    def _has_a_time_of_day(cls, value: Any) -> Any:
        # A bare date would mean the midnight before it, a day earlier than people expect.
        for time in value.values() if isinstance(value, dict) else [value]:
            if time is not None and ":" not in str(time):
                raise ValueError(f'{time} needs a date and a time, as in "2031-03-04 17:00"')
        return value


class Category(Settings):
    """A part of the term's total: the mean of its assignments' percentages."""

    assignments: Annotated[list[str], Field(min_length=1)]
    weight: NonNegativeFloat
    drop_lowest: NonNegativeInt = 0

    @field_validator("drop_lowest")
    @classmethod
    def _leaves_one(cls, count: int, info: ValidationInfo) -> int:
        if count >= len(info.data.get("assignments", [])) > 0:
            raise ValueError("that would drop every assignment")
        return count


class LatePolicy(Settings):
    """Each started day after the due time costs a share of the student's marks."""

    grace_minutes: NonNegativeFloat = 0
    percent_per_day: Percent = 0
    max_percent: Percent = 100


class Limits(Settings):
    """What one submission may use."""

    statement_seconds: PositiveFloat = 10
    call_seconds: PositiveFloat = 5
    submission_seconds: PositiveFloat = 300
    memory_mb: PositiveInt = 1024
    processes: PositiveInt = 1
    disk_mb: PositiveInt = 50
    output_kb: PositiveInt = 16
    result_mb: PositiveInt = 8
    file_mb: PositiveInt = 100
    code_kb: PositiveInt = 1024
    zip_entries: PositiveInt = 5000
    zip_mb: PositiveInt = 500


class Mail(Settings):
    """The SMTP server that `send` uses. Its password is never a setting."""

    host: str
    sender: Annotated[str, StringConstraints(pattern=r"^[^@\r\n]+@[^@\s]+$")]
    port: Annotated[int, Field(ge=1, le=65535)] = 587
    username: str = ""
    tls: Literal["starttls", "implicit"] | None = None

    @property
    def starts_plain(self) -> bool:
        return self.tls == "starttls" if self.tls else self.port != 465


class _Site(Settings):
    """A course in an LMS. The token is never a setting."""

    url: str
    course: PositiveInt
    """The number in the address of the course's page."""

    @field_validator("url")
    @classmethod
    def _keeps_the_token_secret(cls, url: str) -> str:
        place = urlsplit(url := url.strip().rstrip("/"))
        if not place.hostname or place.scheme not in ("https", "http"):
            raise ValueError('give an address such as "https://lms.example.edu"')
        if place.scheme == "http" and not is_loopback(url):
            raise ValueError("it must start with https://, or others could read the token")
        is_a_page = place.query or {"api", "courses", "course"} & set(place.path.split("/"))
        if is_a_page or place.fragment or place.username or place.path.endswith(".php"):
            raise ValueError("give the address of the whole site, and not of a page or a user")
        return url


class Canvas(_Site):
    """The course in Canvas that `pull` and `push` use."""


class Moodle(_Site):
    """The course in Moodle that `pull` and `push` use."""


def is_loopback(url: str) -> bool:
    """Return whether an address is on this very machine."""
    host = urlsplit(url).hostname or ""
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


class Config(Settings):
    """A kit's settings."""

    assignments: dict[Name, Assignment]
    limits: Limits = Limits()
    late: LatePolicy = LatePolicy()
    timezone: str = "UTC"
    one_mistake_costs_once: bool = True
    sandbox: bool = True
    """False lets students' code run where it cannot be confined."""
    slides: bool | str = True
    """Whether advice cites slides, or their address with `{slide}` for the number."""
    term: dict[str, Category] = {}
    mail: Mail | None = None
    lms: Canvas | Moodle | None = None

    def settings(self, assignment: str) -> Assignment:
        """The defaults, for one of nbgrader's own that is not listed."""
        return self.assignments.get(assignment) or Assignment()

    @model_validator(mode="before")
    @classmethod
    def _without_require_sandbox(cls, settings: Any) -> Any:
        """Kits of formats 1 and 2 have this line, and its False must not switch the sandbox off."""
        if isinstance(settings, dict) and "require_sandbox" in settings:
            settings = dict(settings)
            if settings.pop("require_sandbox") and not settings.get("sandbox", True):
                raise ValueError("require_sandbox=True contradicts sandbox=False. Delete one")
        return settings

    @field_validator("lms", mode="before")
    @classmethod
    def _says_which_lms(cls, lms: Any) -> Any:
        if not isinstance(lms, _Site | None):
            raise ValueError("give Canvas(url=..., course=...), or Moodle(url=..., course=...)")
        return lms

    @field_validator("term")
    @classmethod
    def _counts_each_once(cls, term: dict[str, Category]) -> dict[str, Category]:
        names = [name for category in term.values() for name in category.assignments]
        if twice := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"{twice[0]} would count twice")
        if term and not any(category.weight for category in term.values()):
            raise ValueError("every weight is 0")
        return term

    @field_validator("slides")
    @classmethod
    def _is_an_address(cls, slides: bool | str) -> bool | str:
        if isinstance(slides, str) and not (
            slides.startswith(("https://", "http://")) and "{slide}" in slides
        ):
            raise ValueError(
                'give False, or an address such as "https://example.org/a.pdf#page={slide}"'
            )
        return slides

    @field_validator("timezone")
    @classmethod
    def _is_a_zone(cls, name: str) -> str:
        try:
            ZoneInfo(name)
        except (KeyError, ValueError, OSError):
            raise ValueError(f'{name!r} is not a time zone such as "Europe/London"') from None
        return name
