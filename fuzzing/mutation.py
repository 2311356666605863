"""Mutations that leave a file well formed: of one cell, value, line or XML element."""

import re
from collections.abc import Callable
from random import Random

Scramble = Callable[[bytes, int], bytes]  # libFuzzer's own, within a size

_VALUE = re.compile(
    rb'(?<=>)[^<>\s][^<>]*(?=<)|(?<=[=: ]")[^"<>\n]*(?=")|(?<=[,=\n])[^,<>"\n\x1e]+|\d+'
)
_BLOCK = re.compile(rb"(?s)<([\w:]+)(?: [^<>]*)?(?:/>|>.*?</\1>)")
_LINE = re.compile(rb"[^\n]*\n")
_AWKWARD = [
    text.encode()
    for text in (
        *("", " ", "0", "-0", "-1", "0.5", "1,5", "100", "1e308", "-1e308", "1e-320", "1e999"),
        *("nan", "inf", "2147483648", "9223372036854775808", "9" * 400, "9" * 5000, "5%"),
        *("²", "①", "٣", "\uff12", "İ", "ß", "\u2028", "\ufdd0", "\uffff", "\0", "\r", "\t"),
        *("*", "^.*$", "#row", "#beyond", "#2", "wanted", "null", "true", "[]", "{}", '"', "\\"),
        *("[[0]]", "[[1]]", "[[2]]", "$$", r"\(", r"\)", "&#0;", "&amp;#xD800;", r"\ud800"),
        *("&lt;b&gt;", "http://[", "data:,", "A1", "XFD1", "A1048576", "1048576"),
        *("0001-01-01", "9999-12-31 23:59:59", "1900-01-01T00:00+14:00", "29/02/25", "24:00"),
    )
]


def mutate(data: bytes, most: int, random: Random, scramble: Scramble) -> bytes:
    pattern = random.choice([None, _VALUE, _VALUE, _VALUE, _BLOCK, _LINE])

    def pick() -> re.Match[bytes] | None:
        return pattern.search(data, random.randrange(len(data) + 1)) if pattern else None

    if not (found := pick()):
        return scramble(data, most)
    old, other = found[0], (pick() or found)[0]
    if pattern is _VALUE:
        awkward, scrambled = random.choice(_AWKWARD), scramble(old, len(old) + 32)
        choices = [awkward, awkward, old + awkward, other, scrambled, _as_text(scrambled)]
    else:
        choices = [b"", old * 2, other, old + other]
    return (data[: found.start()] + random.choice(choices) + data[found.end() :])[:most]


def _as_text(data: bytes) -> bytes:
    return data.decode(errors="ignore").encode()
