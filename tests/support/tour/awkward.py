"""Text that means something to a browser, a template, a spreadsheet, mail or a database."""

import re
from html.parser import HTMLParser
from itertools import chain
from zlib import crc32

from courselight.text import UNWANTED

TAG = "<x-x>"
CORE = "\"' x-y>" + TAG + "{{6+6}}{0}%s%(a)s%_');--&"
FORMULA_STARTS = "=+-@\t\r"
_TAIL = "\\z\r\nBcc:x\0\u202e\u200f."
_WRITTEN = re.compile(r"«([^«»]*)»")


def awkward(label):
    """The marks around the label let it be found again."""
    start = FORMULA_STARTS[crc32(label.encode()) % len(FORMULA_STARTS)]
    return f"{start}«{label}»{CORE}{_TAIL}"


def labels_in(texts):
    """The labels, without their numbers, that are followed by all that was written after them."""
    return {
        label[1].rstrip(" 0123456789")
        for text in texts
        for label in _WRITTEN.finditer(text)
        if text.startswith(CORE, label.end())
    }


def garbled(texts):
    """Passages that were escaped twice, filled in or run. One that was cut short is in order."""
    found = (text[label.start() :] for text in texts for label in _WRITTEN.finditer(text))
    return {
        passage[:80]
        for passage in found
        if not CORE.startswith(passage.partition("»")[2][: len(CORE)].partition("…")[0])
    }


def faults_in_page(html):
    leaks = re.finditer(f"{TAG}|{UNWANTED}", html)
    passages = {html[max(leak.start() - 60, 0) : leak.end()] for leak in leaks}
    texts = texts_of(html) if "«" in html else []
    return passages | garbled(texts) | {"x-y"}.intersection(texts)


def texts_of(html):
    """Each run of text, and each attribute's name and value, as a browser reads it."""
    texts, parser = [], HTMLParser()
    parser.handle_data = texts.append
    parser.handle_starttag = lambda _, attributes: texts.extend(filter(None, chain(*attributes)))
    parser.feed(html)
    return texts
