"""What a request sends: its form as a pydantic model, its page number, and who sent it."""

from typing import Annotated, TypeVar, get_origin

from flask import request
from pydantic import BaseModel, Field, ValidationError

from courselight.errors import InputError
from courselight.i18n import N_, _
from courselight.store.tables.base import LARGEST_ID
from courselight.text import cleaned

Form = TypeVar("Form", bound=BaseModel)
RowId = Annotated[int, Field(ge=1, le=LARGEST_ID)]

_CHOOSE = N_("Choose one of the options.")
_OTHERWISE = N_("This cannot be read. Check it for stray characters.")
_ADVICE = {  # by pydantic's type of error, whose own words are for programmers
    "missing": N_("Fill this in."),
    "string_too_long": N_("Write at most %(max_length)d characters."),
    "int_parsing": N_("Enter a whole number."),
    "float_parsing": N_("Enter a number, such as 12.5."),
    "greater_than_equal": N_("Enter %(ge)g or more."),
    "less_than_equal": N_("Enter %(le)g or less."),
    "date_from_datetime_parsing": N_("Enter a date, such as 2030-10-31."),
    "datetime_from_date_parsing": N_("Enter a date and time, such as 2030-10-31 09:00."),
    "enum": _CHOOSE,
    "literal_error": _CHOOSE,
}


def read_form(model: type[Form]) -> Form:
    """Blank fields take their defaults. A fault is reported under the field's `title`."""
    values: dict[str, object] = {}
    for name, field in model.model_fields.items():
        sent = [text for text in map(cleaned, request.form.getlist(name)) if text.strip()]
        if get_origin(field.annotation) is list:
            values[name] = sent
        elif sent:
            values[name] = sent[0]
    try:
        return model.model_validate(values)
    except ValidationError as invalid:
        fault = invalid.errors()[0]
        title = model.model_fields[str(fault["loc"][0])].title if fault["loc"] else None
        if fault["type"] == "value_error":
            message = fault["msg"].removeprefix("Value error, ")
        elif title:
            message = _(_ADVICE.get(fault["type"], _OTHERWISE)) % fault.get("ctx", {})
        else:  # a field that people do not type in
            message = _("Part of the form is missing or out of date. Reload it and try again.")
        raise InputError(f"{_(title)}: {message}" if title else message) from None


def asked_page() -> int:
    return request.args.get("page", 1, int)


def by_script() -> bool:
    return request.headers.get("Accept") == "application/json"
