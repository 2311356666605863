"""MathML, subscripts and superscripts as a line of plain characters, such as (x² + 1)/2."""

# ruff: noqa: RUF001 (the signs are meant)

import re

_FORMULA = re.compile(r"<math\b(?:(?!<math\b).)*?</math>", re.DOTALL)
_PIECE = re.compile(r"<(/?)(\w+)([^>]*)>|([^<]+)")
_SCRIPT = re.compile(r"<(su[bp])>([^<]*)</\1>")
_ONE_TERM = re.compile(r"[\d.]+|.[²³⁰-₉]*|\([^()]*\)|")
_LOWERED = dict(zip("0123456789+−-=()aeijknx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₐₑᵢⱼₖₙₓ", strict=True))
_RAISED = dict(zip("0123456789+−-=()inx∘′″", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁱⁿˣ°′″", strict=True))
_SPACED = {*"+−±×=≠≈≤≥→", "&lt;", "&gt;"}
_ACCENTS = {"¯": "\u0304", "ˆ": "\u0302", "˜": "\u0303", "˙": "\u0307", "\u0332": "\u0305"}


def with_maths_in_line(html: str) -> str:
    html = _FORMULA.sub(lambda found: _formula(found[0]), html)
    return _SCRIPT.sub(lambda found: _script(found[2], raised=found[1] == "sup"), html)


def _formula(mathml: str) -> str:
    """Without recursion, as an imported formula may be nested thousands deep."""
    opened: list[tuple[str, str, list[str]]] = [("", "", [])]
    for closes, name, attributes, text in _PIECE.findall(mathml):
        if name and not closes:
            opened.append((name, attributes, []))
        if (closes or attributes.endswith("/")) and len(opened) > 1:
            written = _element(*opened.pop())
            opened[-1][2].append(written)
        elif text.strip(" \t\n"):
            opened[-1][2].append(text)
    return "".join(part for *_, parts in opened for part in parts).strip()


def _element(name: str, attributes: str, parts: list[str]) -> str:
    match name, parts:
        case "mfrac", [above, below] if 'linethickness="0' in attributes:
            return f"{above}; {below}"
        case "mfrac", [above, below]:
            return f"{_term(above)}/{_term(below)}"
        case "msqrt", _:
            return "√" + _term("".join(parts))
        case "mroot", [base, degree]:
            return f"{_script(degree, raised=True)}√{_term(base)}"
        case "mover", [base, accent] if "accent=" in attributes:
            return base + _ACCENTS.get(accent, accent)
        case "msup" | "mover" | "msub" | "munder", [base, script]:
            return _base(base) + _script(script, raised=name in ("msup", "mover"))
        case "msubsup" | "munderover", [base, low, high]:
            return _base(base) + _script(low, raised=False) + _script(high, raised=True)
        case "mtable", _:
            return "; ".join(parts)
        case "mtr", _:
            return " ".join(parts)
        case "mo", [sign] if sign.isalpha() and 'rspace="0"' not in attributes and len(sign) > 1:
            return f" {sign} "
        case "mo", [sign] if not attributes and sign in _SPACED:
            return f" {sign} "
        case "mspace", _:
            return " " if attributes.strip("/") else ""
        case "annotation" | "mphantom", _:
            return ""
    return "".join(parts)


def _script(text: str, *, raised: bool) -> str:
    small = _RAISED if raised else _LOWERED
    if all(character in small for character in text):
        return "".join(small[character] for character in text)
    return ("^" if raised else "_") + _term(text)


def _base(text: str) -> str:
    """A name such as `lim` needs no brackets."""
    return text.rstrip() if text.strip().isalpha() else _term(text)


def _term(text: str) -> str:
    text = text.strip()
    return text if _ONE_TERM.fullmatch(text) else f"({text})"
