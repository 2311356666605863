from tests.support.canvas import canvas, pauses  # noqa: F401
