"""The custom variables that we ask platforms to fill in, and how to read them."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime

from courselight.clock import timezone_names
from courselight.lti.vocabulary import CANVAS
from courselight.text import cleaned

_STANDARD = {
    "context_id_history": "$Context.id.history",
    "person_address_timezone": "$Person.address.timezone",
}
_CANVAS = {
    "canvas_api_domain": "$Canvas.api.domain",
    "canvas_course_start_at": "$Canvas.course.startAt",
    "canvas_course_end_at": "$Canvas.course.endAt",
    "canvas_term_start_at": "$Canvas.term.startAt",
    "canvas_term_end_at": "$Canvas.term.endAt",
    "canvas_section_ids": "$Canvas.course.sectionIds",
    "canvas_section_restricted": "$Canvas.course.sectionRestricted",
    "canvas_student_view": "$com.instructure.User.student_view",
    "canvas_user_id": "$Canvas.user.id",
}
_MOODLE = {
    "coursesection_timeframe_begin": "$CourseSection.timeFrame.begin",
    "coursesection_timeframe_end": "$CourseSection.timeFrame.end",
    "moodle_person_usergroupids": "$Moodle.Person.userGroupIds",
}

# All that keeps Canvas's `2018-01-15 00:00:00 -0700` from being ISO 8601.
_LOOSE_ZONE = re.compile(r" (?=[+-])| UTC$")


def wanted_variables(product: str | None) -> dict[str, str]:
    return _STANDARD | (_CANVAS if product == CANVAS else _MOODLE)


class Variables:
    """Null and an unexpanded `$Name` are absent, and 7 is the same as "7"."""

    def __init__(self, custom: Mapping[str, object]) -> None:
        scalars = ((name, value) for name, value in custom.items() if isinstance(value, str | int))
        texts = ((name, cleaned(str(value)).strip()) for name, value in scalars)
        self._values = {name: text for name, text in texts if not text.startswith("$")}

    def text(self, name: str) -> str | None:
        return self._values.get(name) or None

    @property
    def user_id(self) -> str | None:
        return self.text("canvas_user_id")

    @property
    def domain(self) -> str | None:
        return self.text("canvas_api_domain")

    @property
    def starts_at(self) -> datetime | None:
        return self._time(
            "canvas_course_start_at", "canvas_term_start_at", "coursesection_timeframe_begin"
        )

    @property
    def ends_at(self) -> datetime | None:
        return self._time(
            "canvas_course_end_at", "canvas_term_end_at", "coursesection_timeframe_end"
        )

    @property
    def timezone(self) -> str | None:
        """The person's own. Moodle sends "99" for its server's, which tells us nothing."""
        name = self.text("person_address_timezone")
        return name if name in timezone_names() else None

    @property
    def copied_from(self) -> list[str]:
        return [one for one in self._list("context_id_history") or () if one != "truncated"]

    @property
    def groups(self) -> list[str] | None:
        return self._list("canvas_section_ids", "moodle_person_usergroupids")

    @property
    def limited_to_groups(self) -> bool | None:
        return self._flag("canvas_section_restricted")

    @property
    def student_view(self) -> bool:
        return bool(self._flag("canvas_student_view"))

    def _flag(self, name: str) -> bool | None:
        return {"true": True, "false": False}.get(self._values.get(name, "").lower())

    def _list(self, *names: str) -> list[str] | None:
        text = next((self._values[name] for name in names if name in self._values), None)
        return None if text is None else text.replace(",", " ").split()

    def _time(self, *names: str) -> datetime | None:
        for name in names:
            try:
                time = datetime.fromisoformat(_LOOSE_ZONE.sub("", self._values.get(name, "")))
            except ValueError:
                continue
            if 1970 < time.year < 3000:
                return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
        return None
