"""Small valid inputs, from which the fuzzer sets out. The people in them are fictional."""

import csv
import io
import json
from base64 import b64encode
from collections.abc import Iterator
from datetime import datetime
from html import escape

from xlsxwriter import Workbook

from courselight.adapters.questions.moodle.xml_export import write_moodle_xml
from courselight.adapters.questions.moodle.xml_obstacles import obstacle
from courselight.adapters.questions.question_file import FileQuestion
from courselight.adapters.questions.sheet_template import template_csv
from courselight.practice.authoring.sheet import Sheet
from courselight.practice.authoring.writing import sheet_of
from courselight.practice.questions.details import Details
from fuzzing.containers import as_uploaded, of_parts, opened, parts_of, rows_of
from tests.support.bundles import TABLES
from tests.support.moodle_logs import HEADER, view
from tests.support.question_files import material, moodle, options, png, qti, rule, zipped
from tests.support.questions import PICTURE, one_of_each
from tests.support.workbooks import ods

_IMAGE = png(size=(8, 8))
_HTML = (
    r'<div><p dir="ltr">Is <b>a&lt;b</b> in \(\frac{a}{b}\)<br> or $$x^2$$?</p>'
    '<a href="https://example.org/a">see</a><math><mi>x</mi></math><table><tr><td>1</td></tr>'
    '</table><img src="/equation_images/x%255E2" alt="x"></div>'
)
_MARKDOWN = (
    "# Title¶¶- *one* `two` ~~three~~ H<sub>2</sub>O [a](https://example.org) $a_1$¶¶"
    r"$$¶\begin{array}{l|r} \color{red} a & \sqrt[3]{b} \\ \hline \text{c} & d \end{array}¶$$"
    "¶¶| a | b |¶|---|---|¶| 1 | 2 |¶¶> ![alt](https://example.org/a.png)"
)


def gift_and_aiken() -> list[bytes]:
    texts = [
        "// [id:a1] [tag:draft]\n$CATEGORY: top/Cells\n\n::One::Which? {=a#yes ~b#no ####why}\n",
        "Some? {\n~%50%a\n~%50%b\n~%-100%c\n}\n\nIce sinks. {F#no#yes}\n\nWrite. {}\n",
        "Name it. {=cell =%50%c*l#near}\n\nThe {~sun =moon} orbits \\{us\\}\\n.\n",
        "When? {#1822:5}\n\nPi? {#3.1..3.2}\n\nYear? {#\n=1822:0#yes\n=%50%1822:2\n~#no\n}\n",
        "[markdown]Match **these**. {=a -> 1 =b -> 2 = -> 3}\n",
        "::H::[html]" + _HTML.translate({ord(c): f"\\{c}" for c in "{}=:"}) + "{T}\n",
        "Which?\nA. one\nB) two\nANSWER: B\n\n2. And now?\nA. x\nB. y\nC. z\nANSWER: A\n",
    ]
    return [*(text.encode() for text in texts), texts[0].encode("utf-16")]


def moodle_xml() -> list[bytes]:
    exported = [
        b"".join(write_moodle_xml([FileQuestion(one, Details(), "A / B", key="k")], _picture))
        for one in one_of_each().values()
        if not obstacle(one)
    ]
    file = f'<file name="a.png" path="/" encoding="base64">{b64encode(_IMAGE).decode()}</file>'
    drag = "<drag><no>1</no><text>x</text><draggroup>1</draggroup></drag>"
    drop = "<drop><no>1</no><choice>1</choice><xleft>2</xleft><ytop>3</ytop></drop>"
    zone = "<drop><no>1</no><shape>%s</shape><coords>%s</coords><choice>1</choice></drop>"
    choices = "<{0}><text>a</text><group>1</group></{0}><{0}><text>b</text><group>1</group></{0}>"
    written = [
        moodle("cloze", "A {1:MC:=a#yes~%50%b~c} B {2:SA:=x~*#no} C {:NM:=3.5:0.1~%50%4:1}"),
        moodle("cloze", r"A {1:MULTIRESPONSE_S:=a~=b~%-50%c} {1:SAC:=a\}b&amp;} {1:MCVS:=1~2}"),
        moodle("cloze", _HTML + '<img src="@@PLUGINFILE@@/a.png"> {1:SA:=a}', files=file),
        moodle("gapselect", "A [[1]] B [[2]]", choices.format("selectoption")),
        moodle("ddwtos", "A [[1]] B [[2]]", choices.format("dragbox")),
        moodle(
            "ddimageortext",
            "Drag",
            file + drag + drag.replace("1</no><text>x", "2</no><text>y") + drop,
        ),
        moodle("ddmarker", "Mark", file + drag + zone % ("polygon", "1,1;5,1;3,6")),
        moodle("ddmarker", "Mark", file + drag + zone % ("circle", "4,4;2")),
    ]
    return [*exported, *(text.encode() for text in written)]


def qti_files() -> list[bytes]:
    box = '<response_str ident="r"><render_fib fibtype="%s"/></response_str>'
    between = (
        '<respcondition continue="No"><conditionvar><or><varequal respident="r">2</varequal><and>'
        '<vargte respident="r">1.5</vargte><varlte respident="r">2.5</varlte></and></or>'
        '</conditionvar><setvar>100</setvar><displayfeedback linkrefid="f"/></respcondition>'
        f'<itemfeedback ident="f">{material("Good")}</itemfeedback>'
    )
    but_not = rule("a").replace("</cond", "<not><varequal>b</varequal></not></cond")
    two = "".join(
        options("ab", f"response_{name}").replace("<render", material(name) + "<render", 1)
        for name in "xy"
    )
    shares = rule("a", 50, "response_x", "Add") + rule("b", 50, "response_y", "Add")
    spot = (
        '<response_xy ident="r"><render_hotspot><material><matimage uri="a.png"/></material>'
        '<response_label rarea="rectangle">0.1,0.1,0.5,0.5</response_label></render_hotspot>'
        "</response_xy>"
    )
    several = options("abc", cardinality="Multiple")
    items = [
        qti("multiple_choice_question", _HTML, options("abc"), rule("a") + rule("b", 50)),
        qti("true_false_question", "So?", options(["True", "False"]), rule(["True"])),
        qti("multiple_answers_question", "Which?", several, but_not),
        qti("", "Which?", several, rule("a", 50, action="Add") + rule("b", 50, action="Add")),
        qti("ordering_question", "Order", options("abc", cardinality="Ordered"), rule("bca")),
        qti("short_answer_question", "Name?", box % "String", rule("ab")),
        qti("numerical_question", "Many?", box % "Decimal", between),
        qti("fill_in_multiple_blanks_question", "[x] and [y]", two, shares),
        qti("multiple_dropdowns_question", "[x] and [y]", two, shares),
        qti("matching_question", "Match", two, shares),
        qti("categorization_question", "Sort", two, shares),
    ]
    shuffling = "<shuffle_answers>true</shuffle_answers>"
    package = {
        "a/quiz.xml": qti("hot_spot_question", '<img src="%24IMS-CC-FILEBASE%24/a.png">', spot),
        "a/assessment_meta.xml": f'<quiz identifier="a">{shuffling}</quiz>',
        "web_resources/a.png": _IMAGE,
    }
    return [*(item.encode() for item in items), zipped(package), opened(zipped(package))]


def question_sheets() -> list[bytes]:
    header, *rows = rows_of(template_csv().decode("utf-8-sig"))
    number = [["Type", "Question", "Answer", "Tolerance"], ["number", "Planck?", 6.626e-34, 1e-36]]
    return [*(_csv([header, row]) for row in rows), *_in_each_format(number)]


def moodle_logs() -> list[bytes]:
    home = "The user with id '6' viewed the course with id '2'."
    rows = [view(), view(user=6, name="Bo Núñez", description=home), view(description="")]
    borrowed = view("2 Oct 2026, 9:30 PM", user=7, name="Ada Quill as Cy Reed")
    german = ["Zeit", "Name", "Betroffen", "Kontext", "Teil", "Ereignis", "Text", "Herkunft", "IP"]
    dated = view(datetime(2026, 10, 14, 9, 30))  # noqa: DTZ001
    return [
        _csv([["Biology"], german, *rows, borrowed], delimiter=";"),
        _csv([HEADER, *rows]),
        *_in_each_format([HEADER, dated, rows[1]]),
        json.dumps([[dict(zip(HEADER, row, strict=True)) for row in rows]], indent=1).encode(),
    ]


def canvas_activity() -> list[bytes]:
    rows = rows_of(
        "Student ID,Course ID,Student Name,Content Type,Content Name,Times Viewed,"
        "Times Participated,Start Date,Last Viewed,First Viewed\n"
        "21070000000000144,31,Di Lark,course.pages.page,Cells,3,1,2026-10-14,"
        "2026-10-14T18:00:00Z,2026-10-14T09:05:00+02:00\n"
        ",31,Ada Quill,external tool,Quiz,12,0,10/15/2026,46310.5,1792054800\n"
    )
    brief = _csv(rows_of("name,Start Date,Times Viewed\nAda Quill,14 Oct,2\nBo Núñez,3 Nov,1"))
    return [brief, _csv(rows), _csv(rows[:2]), opened(ods(rows))]


def live_events() -> list[bytes]:
    time, host, shard = "2026-10-14T09:05:00.000Z", "school.example.org", 21070000000000000
    account = {"root_account_uuid": "u", "root_account_id": str(shard + 1)}

    def canvas(kind: str, path: str) -> dict[str, object]:
        who = {"user_id": str(shard + 5), "context_type": "Course", "context_id": str(shard + 3)}
        where = {"hostname": host, "url": f"https://{host}/courses/3/{path}", "request_id": "r"}
        what = {"event_name": "asset_accessed", "event_time": time}
        asset = {"asset_type": kind, "asset_id": str(shard + 9), "asset_subtype": "files"}
        return {"metadata": what | account | who | where, "body": asset}

    def own(**fields: object) -> dict[str, object]:
        return {"extensions": {"com.instructure.canvas": fields}}

    caliper = {
        "action": "NavigatedTo",
        "eventTime": time,
        "actor": own(entity_id=str(shard + 5), **account),
        "group": own(context_type="Course", entity_id=str(shard + 3)),
        "object": own(asset_type="quizzes:quiz", entity_id="9"),
    } | own(hostname=host, request_url=f"https://{host}/courses/3/quizzes/9")
    kinds = {"wiki_page": "pages/a%20b", "attachment": "files/9", "course": "", "content_tag": ""}
    events = [{"data": [caliper]}, *(canvas(*one) for one in kinds.items())]
    return [json.dumps(event, indent=0).encode() for event in events]


def bundles() -> list[bytes]:
    tables = TABLES | {
        "answers": "course,learner,question,time,correct\nBIO,8,q,17/02/2026 14:05,yes\n",
        "styles": "learner,dimension,score\n8,visual_verbal,-3\n",
        "groups": "course,learner,attribute,value\nBIO,8,campus,North\n",
    }
    choices = [
        ("events",),
        ("assessments", "submissions"),
        ("items", "answers", "styles", "groups"),
    ]
    seeds = [
        of_parts({f"{name}.{suffix}": tables[name].replace("007", "7").encode() for name in names})
        for names in [("courses", "enrolments", *more) for more in choices]
        for suffix in ("csv", "parquet")
    ]
    return [*seeds, as_uploaded(seeds[0]), opened(as_uploaded(seeds[1]))]


def style_scores() -> list[bytes]:
    wide = [["Student", "Active/Reflective", "visual_verbal"], ["Ada", -3, 11], ["Bo", "n/a", 5.0]]
    long = [["id", "dimension", "score"], ["5.0", "sensing_intuitive", "\N{MINUS SIGN}7"]]
    listed = json.dumps([dict(zip(wide[0], wide[1], strict=True))]).encode()
    return [*_in_each_format(wide), _csv(long, delimiter="\t"), listed]


def edit_forms() -> list[bytes]:
    tried = {
        "short_answer": "?text=a secret Code",
        "numeric": "?text=4,9x10^2 cm\ncommand=raise answers 1",
        "gaps": "?gap1=0\n?gap2=glucose\n?gap3=6\n?gap4=0\ncommand=remove gaps 3",
        "matching": "?gap1=0\n?gap2=1",
        "sequencing": "?place0=1\n?place1=2\n?place2=3\n?place3=4",
        "image_areas": "?x0=100\n?y0=120\nareas-2-label=Tip\nareas-2-shapes=1,1 9,1 5,9",
    }
    forms = [
        "\n".join(
            [f"type={kind}", *_fields(sheet_of(content, Details())), tried.get(kind, "?choice=0")]
        )
        for kind, content in one_of_each().items()
    ]
    statement = "type=true_false\nanswer=true\nmaterials-0-url=https://example.org\nprompt="
    forms += [statement + _MARKDOWN, f"{statement}<html>{_HTML}</html>", statement + escape(_HTML)]
    forms.append("type=gaps\nprompt=[[=a|b]] [[=9.81]] [[=word]]\n?gap2=9.81")
    return [form.encode() for form in forms]


def _fields(sheet: Sheet, path: str = "") -> Iterator[str]:
    for name, text in sheet._texts.items():
        yield f"{path}{name}={text}".replace("\n", "¶")
    for name, rows in sheet._rows.items():
        for place, row in enumerate(rows):
            yield from _fields(row, f"{path}{name}-{place}-")


def _picture(name: str) -> object:
    return PICTURE


def _csv(rows: list[list[object]], delimiter: str = ",") -> bytes:
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    return text.getvalue().encode()


def _in_each_format(rows: list[list[object]]) -> list[bytes]:
    with Workbook(xlsx := io.BytesIO(), {"default_date_format": "dd/mm/yy hh:mm"}) as book:
        sheet = book.add_worksheet()
        for place, row in enumerate(rows):
            sheet.write_row(place, 0, row)
    with_data = {
        name: part
        for name, part in parts_of(opened(xlsx.getvalue())).items()
        if not name.startswith(("docProps/", "xl/theme/"))
    }
    return [_csv(rows), xlsx.getvalue(), of_parts(with_data), opened(ods(rows))]
