"""One QTI item: its texts, and the rules that score it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from html import escape

from lxml import etree

from courselight.adapters.questions.numbers import number
from courselight.adapters.questions.safe_xml import Element, markup_in, text_in
from courselight.adapters.questions.wording import Common, Wording
from courselight.errors import InputError
from courselight.i18n import _

RESPONSES = ("response_lid", "response_str", "response_num", "response_xy", "response_grp")
GENERAL_FEEDBACK = "general_fb"
VERDICTS = ("correct_fb", "general_incorrect_fb")


def metadata_of(element: Element, path: str = "itemmetadata/qtimetadata") -> dict[str, str]:
    return {
        text_in(entry, "fieldlabel"): text_in(entry, "fieldentry")
        for entry in element.iterfind(f"{path}/qtimetadatafield")
    }


def html_of(parent: Element | None) -> str:
    """The material that belongs to this element itself, and not to its responses or options."""
    return "" if parent is None else " ".join(_material(parent)).strip()


def _material(parent: Element) -> Iterator[str]:
    for child in parent:
        if child.tag in ("mattext", "matemtext", "mat_formattedtext"):
            text = markup_in(child)
            is_html = len(child) or "html" in child.get("texttype", child.get("type", "")).lower()
            yield text if is_html else escape(text.strip(), quote=False).replace("\n", "<br>")
        elif child.tag == "matimage":
            source = child.get("uri") or f"data:,{child.text or ''}"
            yield f'<img src="{escape(source)}" alt="{escape(child.get("label", ""))}">'
        elif child.tag in ("mataudio", "matvideo", "matapplet", "matapplication"):
            yield "<object></object>"
        elif child.tag == "matbreak":
            yield "<br>"
        elif child.tag == "math":
            etree.cleanup_namespaces(child)
            yield etree.tostring(child, encoding="unicode", with_tail=False)
        elif child.tag in ("material", "flow", "flow_mat", "mat_extension"):
            yield from _material(child)


def strange_rules() -> InputError:
    return InputError(_("It is scored by rules that Courselight cannot follow."))


@dataclass(frozen=True)
class Rule:
    test: Element
    points: float | None  # None where it only gives feedback
    adds: bool
    final: bool
    feedback: list[str]

    @classmethod
    def of(cls, element: Element) -> "Rule":
        test, setting = element.find("conditionvar"), element.find("setvar")
        action = "Set" if setting is None else setting.get("action", "Set")
        if test is None or action not in ("Set", "Add", "Subtract"):
            raise strange_rules()
        sign = -1 if action == "Subtract" else 1
        return cls(
            test,
            None if setting is None else sign * number(setting.text or "0"),
            adds=action != "Set",
            # Canvas leaves the attribute out where it means to go on, against the standard.
            final=element.get("continue") == "No",
            feedback=[link.get("linkrefid", "") for link in element.iterfind("displayfeedback")],
        )

    @property
    def earns(self) -> bool:
        return (self.points or 0) > 0

    def wanted(self, response: str | None = None) -> list[str]:
        """The values that it asks for, as against those that it rules out."""
        return [
            value_of(test)
            for test in self.test.iter("varequal")
            if response in (None, test.get("respident"))
            and next(test.iterancestors("not"), None) is None
        ]


@dataclass
class Outcome:
    points: float = 0
    feedback: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Item:
    element: Element
    metadata: dict[str, str]
    wording: Wording
    shuffled: bool  # by its quiz
    stimulus: str  # HTML that New Quizzes shows beside it

    @property
    def type(self) -> str:
        return self.metadata.get("question_type") or self.metadata.get("cc_profile", "")

    @cached_property
    def responses(self) -> list[Element]:
        return list(self.element.iter(*RESPONSES))

    @cached_property
    def rules(self) -> list[Rule]:
        return [Rule.of(rule) for rule in self.element.iter("respcondition")]

    @property
    def prompt_html(self) -> str:
        own = html_of(self.element.find("presentation")) or html_of(self.responses[0])
        return f"<div>{self.stimulus}</div><hr><div>{own}</div>" if self.stimulus else own

    @property
    def explanation(self) -> str:
        return self.feedback([GENERAL_FEEDBACK])

    @property
    def common(self) -> Common:
        return {"prompt": self.wording(self.prompt_html), "explanation": self.explanation}

    def labels(self, response: Element) -> dict[str, str]:
        labels = list(response.iter("response_label"))
        texts = {label.get("ident", ""): self.wording(html_of(label)) for label in labels}
        if len(texts) < len(labels):
            raise InputError(_("Two of its options have the same identifier."))
        return texts

    def shuffles(self, response: Element) -> bool:
        return self.shuffled or response.find("render_choice[@shuffle='Yes']") is not None

    def feedback(self, names: list[str]) -> str:
        texts = [self._feedback[name] for name in dict.fromkeys(names) if self._feedback.get(name)]
        joined = "".join(f"<div>{text}</div>" for text in texts)
        return replace(self.wording, vital=False)(joined)

    def own_feedback(self, response: str, value: str) -> str:
        """What is said of this one answer, whatever the others are."""
        rules = (rule for rule in self.rules if rule.feedback and rule.wanted(response) == [value])
        names = (name for rule in rules for name in rule.feedback)
        return self.feedback([name for name in names if name not in (GENERAL_FEEDBACK, *VERDICTS)])

    def outcome(self, chosen: set[str]) -> Outcome:
        """Of choosing these options, in an item with one response."""
        outcome, scored = Outcome(), False
        for rule in self.rules:
            if all(_holds(test, chosen, scored) for test in rule.test):
                outcome.feedback += [name for name in rule.feedback if name != GENERAL_FEEDBACK]
                if rule.points is not None:
                    outcome.points = rule.points + (outcome.points if rule.adds else 0)
                    scored = True
                if rule.final:
                    break
        return outcome

    @cached_property
    def _feedback(self) -> dict[str, str]:
        return {one.get("ident", ""): html_of(one) for one in self.element.iter("itemfeedback")}


def value_of(test: Element) -> str:
    return (test.text or "").strip()


def _holds(test: Element, chosen: set[str], scored: bool) -> bool:
    inner = (_holds(part, chosen, scored) for part in test)
    match test.tag:
        case "varequal":
            return value_of(test) in chosen
        case "and":
            return all(inner)
        case "or":
            return any(inner)
        case "not":
            return not any(inner)
        case "other":
            return not scored
        case "unanswered":
            return False
    raise strange_rules()
