"""What is in an edit form, exactly as typed, whether or not it makes a question yet."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from courselight.text import cleaned

# "gaps-0-options-2-text" is the field "text" of the third option of the first gap.
_ROW = r"([a-z_]+)-([0-9]{1,3})-"
_PATH = re.compile(rf"(?:{_ROW}){{0,2}}(?P<name>[a-z_]+)")


class Sheet:
    def __init__(self, **fields: "str | bool | Iterable[Sheet]") -> None:
        self._texts: dict[str, str] = {}
        self._rows: dict[str, list[Sheet]] = defaultdict(list)
        self.update(**fields)

    @classmethod
    def from_form(cls, form: Mapping[str, str]) -> "Sheet":
        sheet, made = cls(), dict[str, Sheet]()
        for path, text in form.items():
            if found := _PATH.fullmatch(path):
                owner = sheet
                for row in re.finditer(_ROW, path):
                    if path[: row.end()] not in made:
                        made[path[: row.end()]] = owner.add(row[1])
                    owner = made[path[: row.end()]]
                owner[found["name"]] = cleaned(text).replace("\r\n", "\n")
        return sheet

    def __getitem__(self, name: str) -> str:
        return self._texts.get(name, "")

    def __setitem__(self, name: str, text: str) -> None:
        self._texts[name] = text

    def update(self, **fields: "str | bool | Iterable[Sheet]") -> "Sheet":
        for name, value in fields.items():
            if isinstance(value, bool):
                self[name] = "on" if value else ""
            elif isinstance(value, str):
                self[name] = value
            else:
                self._rows[name] = list(value)
        return self

    def rows(self, name: str) -> list["Sheet"]:
        return self._rows[name]

    def filled(self, name: str) -> list["Sheet"]:
        """The rows in which anything was entered."""
        return [row for row in self.rows(name) if any(map(str.strip, row._texts.values()))]

    def add(self, name: str) -> "Sheet":
        self.rows(name).append(Sheet())
        return self.rows(name)[-1]

    def locate(self, path: str) -> tuple["Sheet", str] | None:
        """The row that a field's or list's path leads to, and the name at the path's end."""
        found, owner = _PATH.fullmatch(path), self
        if found is None:
            return None
        for name, index in re.findall(_ROW, path):
            if int(index) >= len(owner.rows(name)):
                return None
            owner = owner.rows(name)[int(index)]
        return owner, found["name"]
