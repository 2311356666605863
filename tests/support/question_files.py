"""Small question files, and marking as a student would meet it."""

import zipfile
from html import escape
from io import BytesIO

import pytest
from PIL import Image

from courselight.adapters.questions.reading import read_question_file


@pytest.fixture
def read(tmp_path):
    def read(content, name="bank.txt"):
        path = tmp_path / "upload"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_question_file(path, name)

    return read


def only(file):
    assert [one.reason for one in file.skipped] == []
    (question,) = file.questions
    return question.content


def reason(file):
    assert file.questions == []
    (skipped,) = file.skipped
    return skipped.reason


def marks(content, *typed):
    return [pytest.approx(content.mark({"text": text})) for text in typed]


def png(colour="red", size=(200, 100)):
    written = BytesIO()
    Image.new("RGB", size, colour).save(written, "PNG")
    return written.getvalue()


def zipped(files):
    written = BytesIO()
    with zipfile.ZipFile(written, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return written.getvalue()


def moodle(kind, prompt, rest="", files=""):
    return (
        f'<quiz><question type="{kind}"><name><text>Q</text></name><questiontext format="html">'
        f"<text>{escape(prompt)}</text>{files}</questiontext>{rest}</question></quiz>"
    )


def material(html):
    return f'<material><mattext texttype="text/html">{escape(html)}</mattext></material>'


def qti(kind, prompt, responses, rules="", ident="q1", **metadata):
    fields = "".join(
        f"<qtimetadatafield><fieldlabel>{label}</fieldlabel><fieldentry>{entry}</fieldentry>"
        "</qtimetadatafield>"
        for label, entry in {"question_type": kind, **metadata}.items()
    )
    return (
        f'<questestinterop><assessment ident="a" title="Quiz"><section><item ident="{ident}">'
        f"<itemmetadata><qtimetadata>{fields}</qtimetadata></itemmetadata><presentation>"
        f"{material(prompt)}{responses}</presentation><resprocessing>{rules}</resprocessing>"
        "</item></section></assessment></questestinterop>"
    )


def options(texts, ident="r", cardinality="Single", attributes=""):
    labels = "".join(
        f'<response_label ident="{text}" {attributes}>{material(text)}</response_label>'
        for text in texts
    )
    return (
        f'<response_lid ident="{ident}" rcardinality="{cardinality}">'
        f"<render_choice>{labels}</render_choice></response_lid>"
    )


def rule(values, points=100, ident="r", action="Set"):
    tests = "".join(f'<varequal respident="{ident}">{value}</varequal>' for value in values)
    return (
        f"<respcondition><conditionvar>{tests}</conditionvar>"
        f'<setvar action="{action}">{points}</setvar></respcondition>'
    )
