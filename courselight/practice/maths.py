"""LaTeX as MathML that needs neither a script nor an inline style."""

import re
from html import escape

from math_core import LatexError, LatexToMathML

_CONVERTER = LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)
# The converter recurses without a limit, and takes the process with it when the stack runs out.
MOST_PARTS = 500
_NESTING = re.compile(r"[\\{^_]")
_DEFINITION = re.compile(r"\\(?:[a-z]*command|[gex]?def|let|DeclareMathOperator)(?![a-zA-Z])")
_STYLE = re.compile(r'(?: class="([^"<>]*)")? style="([^"<>]*)"')
_COLOUR = re.compile(r"(?:^|;)\s*color:\s*(#[0-9A-Fa-f]{6})")
# The pages' policy forbids the styles that the converter writes. questions.css has these instead.
_CLASS_OF_STYLE = {
    "text-align: left": "math-left",
    "text-align: right": "math-right",
    "padding-left: 0;": "math-flush-left",
    "padding-right: 0;": "math-flush-right",
    "border-top": "math-rule-top",
    "border-bottom": "math-rule-bottom",
    "border-left": "math-rule-left",
    "border-right": "math-rule-right",
}
CLASSES = set(_CLASS_OF_STYLE.values())
FAULT_CLASS = "math-fault"


def to_mathml(latex: str, *, display: bool) -> str:
    """A formula that cannot be converted is shown as it was typed, with the cause as its title."""
    if len(_NESTING.findall(latex)) > MOST_PARTS or _DEFINITION.search(latex):
        cause = f"A formula can have {MOST_PARTS} commands and groups, and can define none."
        return _as_typed(latex, cause)
    try:
        mathml = _CONVERTER.convert_with_local_state(latex, displaystyle=display)
    except LatexError as error:
        return _as_typed(latex, str(error))
    return _STYLE.sub(_without_style, mathml)


def _as_typed(latex: str, cause: str) -> str:
    return f'<code class="{FAULT_CLASS}" title="{escape(cause)}">{escape(latex)}</code>'


def _without_style(found: re.Match[str]) -> str:
    classes = [name for style, name in _CLASS_OF_STYLE.items() if style in found[2]]
    colour = _COLOUR.search(found[2])
    return f' class="{" ".join(classes)}"' + (f' mathcolor="{colour[1]}"' if colour else "")
