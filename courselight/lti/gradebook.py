"""Assignment and Grade Services."""

from datetime import datetime
from math import isclose
from typing import Any
from urllib.parse import urlsplit

from pydantic import Field

from courselight.addresses import origin_of, with_query
from courselight.errors import LastingError
from courselight.i18n import _
from courselight.lti.messages import Id, Message, Text
from courselight.lti.replies import parsed
from courselight.lti.service_client import ServiceClient
from courselight.lti.vocabulary import CANVAS, COLUMN_SCOPE, RESULT_SCOPE, SCORE_SCOPE

COLUMN_TAG = "courselight"
FULL_MARKS = 100

_COLUMN = "application/vnd.ims.lis.v2.lineitem+json"
_COLUMNS = "application/vnd.ims.lis.v2.lineitemcontainer+json"
_RESULTS = "application/vnd.ims.lis.v2.resultcontainer+json"
_SCORE = "application/vnd.ims.lis.v1.score+json"


class _Column(Message):
    id: str
    key: Text | None = Field(default=None, validation_alias="resourceId")


class _Result(Message):
    subject: Id = Field(validation_alias="userId")
    score: float | None = Field(default=None, validation_alias="resultScore")
    maximum: float | None = Field(default=None, validation_alias="resultMaximum")


def describe_column(key: str, label: str) -> dict[str, Any]:
    return {"label": label, "scoreMaximum": FULL_MARKS, "resourceId": key, "tag": COLUMN_TAG}


class Gradebook:
    def __init__(self, client: ServiceClient, product: str | None) -> None:
        self._client = client
        self._product = product

    def find_or_create_column(self, columns_url: str, key: str, label: str) -> str:
        # No `limit`: Moodle's links to further pages are malformed, but it sends all by default.
        pages = self._client.pages(columns_url, COLUMN_SCOPE, _COLUMNS)
        listed = (column for page in pages for column in parsed(page, list[_Column]))
        column = next((column for column in listed if column.key == key), None)
        if column is None:
            headers = {"Accept": _COLUMN, "Content-Type": _COLUMN}
            body = describe_column(key, label)
            reply = self._client.call("POST", columns_url, COLUMN_SCOPE, headers, json=body)
            column = parsed(reply, _Column)
        if origin_of(column.id) != origin_of(columns_url):
            raise LastingError(_("The LMS named a gradebook column on another site."))
        return column.id

    def post_score(self, column_url: str, subject: str, score: float, now: datetime) -> None:
        """`now` is the time of sending: platforms refuse a score older than their last."""
        body: dict[str, Any] = {
            "userId": subject,
            "scoreGiven": score,
            "scoreMaximum": FULL_MARKS,
            "activityProgress": "Completed",
            "gradingProgress": "FullyGraded",
            "timestamp": now.isoformat(timespec="milliseconds"),
        }
        if self._product == CANVAS:
            # Or each score would use up an attempt. `prioritize_non_tool_grade` is no use here:
            # whatever its name says, it also keeps our own first score for ever.
            body["https://canvas.instructure.com/lti/submission"] = {"new_submission": False}
        url = _below(column_url, "scores")
        reply = self._client.call("POST", url, SCORE_SCOPE, {"Content-Type": _SCORE}, json=body)
        if reply.content.strip():  # Moodle confirms with nothing, and Canvas with JSON
            parsed(reply, object)

    def would_overwrite_a_teacher(self, column_url: str, subject: str, last_sent: float) -> bool:
        """Moodle keeps a teacher's mark apart from ours. Canvas has one place for both."""
        if self._product != CANVAS:
            return False
        held = self._results(with_query(_below(column_url, "results"), user_id=subject))
        return not isclose(held.get(subject, last_sent), last_sent, abs_tol=0.01)

    def scores(self, column_url: str) -> dict[str, float]:
        """What the gradebook holds now, by subject, out of `FULL_MARKS`."""
        return self._results(_below(column_url, "results"))

    def _results(self, url: str) -> dict[str, float]:
        return {
            result.subject: FULL_MARKS * result.score / (result.maximum or 1)
            for page in self._client.pages(url, RESULT_SCOPE, _RESULTS)
            for result in parsed(page, list[_Result])
            if result.score is not None
        }


def _below(url: str, name: str) -> str:
    """Moodle's column URLs have a query, which must stay at the end."""
    parts = urlsplit(url)
    return parts._replace(path=f"{parts.path.rstrip('/')}/{name}").geturl()
