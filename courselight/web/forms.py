"""A submitted form as a pydantic model."""

from typing import TypeVar, get_origin

from flask import request
from pydantic import BaseModel, ValidationError

from courselight.errors import InputError
from courselight.text import cleaned

Form = TypeVar("Form", bound=BaseModel)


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
        message = fault["msg"].removeprefix("Value error, ")
        if not fault["loc"]:
            raise InputError(message) from None
        name = str(fault["loc"][0])
        raise InputError(f"{model.model_fields[name].title or name}: {message}") from None
