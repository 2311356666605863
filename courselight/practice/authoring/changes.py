"""What the buttons of an edit form do to it, short of saving."""

import re

from courselight.practice.authoring.sheet import Sheet
from courselight.practice.authoring.writing import blank_sheet, set_figure
from courselight.practice.markdown import is_html
from courselight.practice.questions.base import MOST_PARTS
from courselight.practice.questions.gaps import MARKER
from courselight.practice.questions.numerals import read_quantity
from courselight.practice.questions.pictures import Picture

_SHORTHAND = re.compile(r"\[\[=([^\[\]]+)\]\]")


def apply(sheet: Sheet, command: str) -> str:
    """Such as "add options" or "remove options 2". Returns the path of the row to look at next."""
    verb, path, argument, *_rest = [*command.split(), "", "", ""]
    if verb == "clear-image":
        set_figure(sheet, None)
    if (found := sheet.locate(path)) is None:
        return ""
    owner, name = found
    rows = owner.rows(name)
    index = {str(index): index for index in range(len(rows))}.get(argument)
    if verb == "add" and path == "gaps":
        sheet["prompt"] = (
            f"{sheet['prompt'].rstrip()} {_add_gap(sheet, blank_sheet(argument), argument)}"
        )
    elif verb == "add":
        owner.add(name)
    elif verb == "raise" and index:
        rows.insert(index - 1, rows.pop(index))
        return f"{path}-{index - 1}"
    elif verb == "remove" and index is not None:
        if path == "gaps":
            sheet["prompt"] = _without_marker(sheet["prompt"], index + 1, len(rows))
        del rows[index]
        return f"{path}-{min(index, len(rows) - 1)}"
    return f"{path}-{len(rows) - 1}"


def expand_gaps(sheet: Sheet) -> None:
    """Give each `[[=word]]`, `[[=9.81]]` and `[[=right|wrong]]` a number and fields of its own."""

    def expand(found: re.Match[str]) -> str:
        answers = [answer.strip() for answer in found[1].split("|", MOST_PARTS)]
        if len(answers) > 1:
            options = (Sheet(text=text, correct=not place) for place, text in enumerate(answers))
            return _add_gap(sheet, Sheet(options=options, shuffle=True), "choice")
        if (quantity := read_quantity(answers[0])) and not quantity.unit:
            return _add_gap(sheet, Sheet(answers=[Sheet(value=answers[0])]), "number")
        return _add_gap(sheet, Sheet(answers=[Sheet(text=answers[0])]), "text")

    # One too many is enough for the refusal. The rest stay as typed, and cost no fields.
    if (room := MOST_PARTS + 1 - len(sheet.rows("gaps"))) > 0:
        sheet["prompt"] = _SHORTHAND.sub(expand, sheet["prompt"], room)


def insert_picture(sheet: Sheet, picture: Picture, path: str) -> None:
    """At the end of the field with this path, or else of the prompt."""
    owner, name = sheet.locate(path) or (sheet, "prompt")
    text = owner[name].rstrip()
    if is_html(text):
        owner[name] = f'{text.removesuffix("</html>")}<img src="{picture.reference}" alt=""></html>'
    else:
        owner[name] = f"{text}\n\n![]({picture.reference})".lstrip()


def _add_gap(sheet: Sheet, gap: Sheet, kind: str) -> str:
    sheet.rows("gaps").append(gap.update(kind=kind))
    return f"[[{len(sheet.rows('gaps'))}]]"


def _without_marker(prompt: str, removed: int, count: int) -> str:
    def renumber(marker: re.Match[str]) -> str:
        number = int(marker[1])
        return "" if number == removed else f"[[{number - (removed < number <= count)}]]"

    return MARKER.sub(renumber, prompt)
