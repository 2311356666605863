"""The base of every message and reply that a platform sends."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, StringConstraints, ValidationError

from courselight.addresses import is_secure
from courselight.text import cleaned


class Message(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)


def _if_secure(url: str | None) -> str | None:
    return url if url and is_secure(url) else None


Id = Annotated[str, StringConstraints(pattern=r"^[^\x00]+$", max_length=255)]
Text = Annotated[str, AfterValidator(lambda text: cleaned(text).strip()[:500])]
# We would send a token there, so an address without TLS counts as none.
ServiceUrl = Annotated[str | None, AfterValidator(_if_secure)]


def without_nulls(claims: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in claims.items() if value is not None}


def first_fault(invalid: ValidationError) -> str:
    """Names the field and what is wrong with it, but never its value."""
    fault = invalid.errors()[0]
    place = ".".join(str(step).rpartition("/")[2] for step in fault["loc"])
    return f"{place}: {fault['msg']}" if place else fault["msg"]
