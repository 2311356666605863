"""Finding a name however it is typed."""

from unicodedata import combining, normalize


def folded(text: str) -> str:
    """So that "nunez" finds "Núñez", which neither database does by itself."""
    return "".join(char for char in normalize("NFKD", text.casefold()) if not combining(char))
