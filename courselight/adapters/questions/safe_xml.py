"""XML that fetches nothing, expands nothing, and stays within the limits."""

from collections.abc import Iterable

from lxml import etree

from courselight.adapters.questions.limits import DEEPEST_XML, MOST_XML_TAGS, refuse_over
from courselight.errors import InputError
from courselight.i18n import _

Element = etree._Element

_TOO_DEEP = f"boolean({'/*' * (DEEPEST_XML + 1)})"


def read_xml(content: bytes, file: str) -> Element:
    """The root, with no namespace on any tag."""
    refuse_many_tags([content], file)
    parser = etree.XMLParser(
        resolve_entities=False,
        no_network=True,
        huge_tree=True,  # an embedded file is one long text
        remove_comments=True,
        remove_pis=True,
    )
    try:
        root = etree.fromstring(content.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(_fault(error, file)) from None
    if root.getroottree().docinfo.internalDTD and _uses_entities(root):
        raise InputError(_("%s uses XML entities of its own, which are not read.") % file)
    if root.xpath(_TOO_DEEP):
        raise InputError(_too_deep(file))
    if b"xmlns" in content or root.nsmap:
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
    return root


def refuse_many_tags(documents: Iterable[bytes], file: str) -> None:
    tags = sum(content.count(b"<") + content.count(b"=") for content in documents)
    refuse_over(MOST_XML_TAGS, tags, file, _("has more than %s XML tags and attributes"))


def text_in(parent: Element, path: str, default: str = "") -> str:
    return (parent.findtext(path) or "").strip() or default


def markup_in(element: Element | None) -> str:
    """Also where an author left HTML unescaped, so that it became part of the XML."""
    if element is None:
        return ""
    if len(element):
        etree.cleanup_namespaces(element)
    inner = (etree.tostring(child, encoding="unicode") for child in element)
    return (element.text or "") + "".join(inner)


def _uses_entities(root: Element) -> bool:
    declared = root.getroottree().docinfo.internalDTD.entities()  # type: ignore[attr-defined]
    return bool(declared) or next(root.iter(etree.Entity), None) is not None


def _too_deep(file: str) -> str:
    cause = _("%(file)s nests its XML more than %(limit)d deep.")
    return cause % {"file": file, "limit": DEEPEST_XML}


def _fault(error: etree.XMLSyntaxError, file: str) -> str:
    if "depth" in error.msg:
        return _too_deep(file)
    if "encoding" in error.msg.lower():
        cause = _(
            "%(file)s, line %(line)s: the text is not UTF-8, or not in the encoding "
            "that its first line names. Save it as UTF-8."
        )
    else:
        cause = _("%(file)s, line %(line)s: the XML is damaged or cut short (%(fault)s).")
    return cause % {"file": file, "line": error.lineno, "fault": error.msg[:200]}
