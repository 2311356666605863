"""One log on standard error, a JSON object to a line, that holds nothing about a person.

Nobody can foresee what an exception or a library will quote, so their words are left out, not
searched: the log keeps types, codes and places in the source.
"""

import errno
import json
import logging
import sys
import threading
import warnings
from collections.abc import Iterator
from datetime import UTC, datetime
from traceback import walk_tb
from typing import Any

log = logging.getLogger("courselight")

_FIELDS = ("job", "kind", "course", "platform", "seconds", "endpoint", "method")  # from `extra`


def start_logging(part: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(LineFormatter(part, for_terminal=sys.stderr.isatty()))
    logging.basicConfig(handlers=[handler])
    log.setLevel(logging.INFO)  # libraries stay at WARNING
    logging.raiseExceptions = False  # or a faulty call to the log prints its arguments
    sys.excepthook = lambda _, error, __: _log_uncaught(error)
    threading.excepthook = lambda event: _log_uncaught(event.exc_value)
    sys.unraisablehook = lambda event: _log_uncaught(event.exc_value)
    warnings.showwarning = _log_warning


class LineFormatter(logging.Formatter):
    def __init__(self, part: str, *, for_terminal: bool = False) -> None:
        super().__init__()
        self._part, self._for_terminal = part, for_terminal

    def format(self, record: logging.LogRecord) -> str:
        entry: dict[str, Any] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "part": self._part,
            "source": f"{record.name}:{record.lineno}",
            "message": _message(record),
        }
        entry |= {name: value for name in _FIELDS if (value := vars(record).get(name)) is not None}
        if record.exc_info and record.exc_info[1]:
            entry["errors"] = [
                {"type": _named(error), "traceback": _places(error)}
                for error in _with_causes(record.exc_info[1])
            ]
        return _readable(entry) if self._for_terminal else json.dumps(entry, default=str)


def _message(record: logging.LogRecord) -> str:
    if not isinstance(record.msg, str):
        return _named(record.msg)
    if record.name.partition(".")[0] == log.name:
        values = tuple(
            _named(one) if isinstance(one, BaseException) else one for one in record.args or ()
        )
        return record.msg % values if values else record.msg
    # A message with blanks has not been filled in yet. granian quotes only below its first line.
    if record.args or record.name == "_granian":
        return record.msg.strip().partition("\n")[0]
    return "A library's message was left out"


def _named(error: object) -> str:
    """Its type, and the database's or the system's code for what happened."""
    name = type(error).__name__
    code = getattr(error, "sqlstate", None) or getattr(error, "sqlite_errorname", None)
    if isinstance(error, OSError):
        code = errno.errorcode.get(error.errno or 0)
    return f"{name} ({code})" if code else name


def _with_causes(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def _places(error: BaseException) -> list[str]:
    return [
        f"{frame.f_code.co_filename}:{line} in {frame.f_code.co_name}"
        for frame, line in walk_tb(error.__traceback__)
    ]


def _readable(entry: dict[str, Any]) -> str:
    lines = ["{time} {level} [{part}] {message}".format_map(entry)]
    for error in entry.get("errors", ()):
        lines += [f"  {error['type']}", *(f"    {place}" for place in error["traceback"])]
    return "\n".join(lines)


def _log_uncaught(error: BaseException | None) -> None:
    log.error("Nothing handled this error", exc_info=error)


def _log_warning(
    message: object,
    category: type[Warning],
    filename: str,
    lineno: int,
    file: object = None,
    line: object = None,
) -> None:
    log.warning("%s at %s:%d", category.__name__, filename, lineno)
