"""Authors' Markdown as HTML that is safe to put in a page."""

from functools import lru_cache

import nh3
from markdown_it import MarkdownIt
from markupsafe import Markup

# Without HTML, text such as `List<String>` stays as it was typed.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
# Most sites refuse to open inside the LMS's frame.
_CLEANER = nh3.Cleaner(set_tag_attribute_values={"a": {"target": "_blank"}})


@lru_cache(maxsize=16_384)
def render(source: str) -> Markup:
    return Markup(_CLEANER.clean(_PARSER.render(source)))


@lru_cache(maxsize=32_768)
def render_phrase(source: str) -> Markup:
    """For an option, where a single line such as "> 5" or "- 3" is no quotation or list."""
    if "\n" in source:
        return render(source)
    return Markup(_CLEANER.clean(_PARSER.renderInline(source)))
