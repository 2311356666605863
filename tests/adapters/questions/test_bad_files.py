from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from courselight.adapters.questions import archive, limits, safe_xml
from courselight.adapters.questions.sheet_template import template_csv, template_xlsx
from courselight.errors import InputError
from tests.support.question_files import moodle, only, options, qti, reason, rule, zipped

XML = moodle("cloze", "Café {1:MC:=a#Yes~%50%b} {2:NM:=1:0.5}")
QTI = qti("multiple_answers_question", "?", options("abc", cardinality="Multiple"), rule("ab"))
GIFT = "$CATEGORY: a/b\n\n::N::Café?{=a#Yes ~%50%b}\n\nN?{#1..2}\n\nM?{=a->b =c->d}\n"
SEEDS = [
    *(text.encode() for text in (XML, QTI, GIFT, "Q?\nA) a\nB) b\nANSWER: A")),
    template_csv(),
    template_xlsx(),
    zipped({"quiz.xml": QTI}),
]
LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


@st.composite
def damaged(draw):
    content = draw(st.sampled_from(SEEDS))
    for _damage in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(content)))
        patch = draw(st.binary(max_size=4) | st.text('{}~=#%:-<>"0,\n', max_size=3).map(str.encode))
        content = (
            content[:start] + patch + content[start + draw(st.sampled_from([len(patch), 9])) :]
        )
    return content


@settings(
    max_examples=400,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(st.binary() | damaged())
def test_any_bytes_give_a_result_or_our_own_error(read, content):
    with suppress(InputError):
        file = read(content)
        assert file.questions or file.skipped


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is not Moodle XML"),
        (b"%PDF-1.7", "is not Moodle XML"),
        (b"Dear colleague,\n\nhere is no question.", "is not Moodle XML"),
        (b"<quiz/>", "holds no questions"),
        (XML[:-20].encode(), "line 1: the XML is damaged or cut short"),
        (XML.encode("cp1252"), "not UTF-8"),
        (GIFT.encode("cp1252"), "not UTF-8"),
        ("Question,Answer\nCafé?,x".encode("cp1252"), "not UTF-8"),
        (SEEDS[-1][:-30], "damaged"),
        (zipped({"a.txt": "x"}), "holds no quiz"),
        ("<quiz>" + "<a>" * 64 + "</a>" * 64 + "</quiz>", "more than 64 deep"),
        ("<quiz>" + "<a>" * 9000 + "</a>" * 9000 + "</quiz>", "more than 64 deep"),
        (f'<!DOCTYPE quiz [<!ENTITY e0 "ha">{LAUGHS}]><quiz a="&e9;">&e9;</quiz>', "entit"),
        ("Q?{T}\n\n" * (limits.MOST_QUESTIONS + 1), "more than 50,000 questions"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(read, content, cause):
    with pytest.raises(InputError, match=rf"^bank\.txt.*{cause}"):
        read(content)


@pytest.mark.parametrize(
    "content",
    [
        "Q? {=%200%a" + " ~b" * 2000 + "}",
        moodle("cloze", "{1:SA:=a}" * 101 + "{1:UNKNOWN:a}"),
        moodle("shortanswer", "Q?", '<answer fraction="?"><text>a</text></answer>' * 2000),
    ],
    ids=["GIFT", "cloze", "XML"],
)
def test_too_many_parts_are_refused_without_reading_on(read, content):
    assert "more than 100 options or parts" in reason(read(content))


def test_attributes_count_towards_the_limit_on_tags(read, monkeypatch):
    monkeypatch.setattr(safe_xml, "MOST_XML_TAGS", 3)
    with pytest.raises(InputError, match="more than 3 XML tags and attributes"):
        read('<quiz a="" b="" c=""/>')


def test_xml_cannot_read_another_file(read, tmp_path):
    (secret := tmp_path / "secret").write_text("hidden")
    declared = f'<!DOCTYPE quiz [<!ENTITY x SYSTEM "{secret.as_uri()}">]>'
    with pytest.raises(InputError, match="entities"):
        read(declared + XML.replace("Café", "&x;"))


def test_a_zip_is_refused_by_what_it_would_unpack_to(read, monkeypatch):
    monkeypatch.setattr(archive, "LARGEST_UNPACKED", 1 << 20)
    with pytest.raises(InputError, match="unpacks to more than 1 MB"):
        read(zipped({"quiz.xml": QTI, "filler": bytes(1 << 20)}))


def test_deeply_nested_html_costs_only_its_own_question(read):
    assert "too much markup" in reason(read(moodle("cloze", "<div>" * 5000 + "{1:SA:=a}")))


@pytest.mark.parametrize("encoding", ["ISO-8859-1", "windows-1252", "UTF-16"])
def test_xml_is_read_in_the_encoding_that_it_declares(read, encoding):
    declared = f'<?xml version="1.0" encoding="{encoding}"?>{XML}'
    assert only(read(declared.encode(encoding))) == only(read(XML))


@pytest.mark.parametrize("ending", ["\r\n", "\r", " \n"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_text_is_read_as_notepad_saves_it(read, ending, encoding):
    assert read(GIFT.replace("\n", ending).encode(encoding)) == read(GIFT)
