"""Checking an image before it is stored."""

import hashlib
from dataclasses import dataclass, field
from io import BytesIO

from PIL import Image, ImageOps

from courselight.errors import InputError
from courselight.i18n import _
from courselight.practice.questions.figures import MOST_PIXELS, Figure

MOST_BYTES = 8 << 20

_SHOWN = ("PNG", "JPEG", "GIF", "WEBP")
_CONVERTED = ("BMP", "TIFF")
_NOTES = {"exif", "xmp", "comment", "photoshop"}


@dataclass(frozen=True)
class Picture:
    data: bytes = field(repr=False)
    media_type: str
    width: int
    height: int

    @property
    def name(self) -> str:
        """Unguessable without the image, and silent about what it shows, unlike a file's name."""
        return hashlib.sha256(self.data).hexdigest()

    @property
    def reference(self) -> str:
        """Its address within a question's text."""
        return f"image:{self.name}"

    def figure(self, alt: str = "") -> Figure:
        return Figure(image=self.reference, width=self.width, height=self.height, alt=alt)


def read_picture(data: bytes) -> Picture:
    """Upright, and without notes such as a caption or a place. A clean image is kept as it is."""
    if len(data) > MOST_BYTES:
        raise InputError(_("An image can have at most %d MB.") % (MOST_BYTES >> 20))
    try:
        with Image.open(BytesIO(data), formats=_SHOWN + _CONVERTED) as image:
            if image.width * image.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            image.load()
            has_notes = _NOTES & image.info.keys() or getattr(image, "text", None)
            moves = image.format != "MPO" and getattr(image, "is_animated", False)
            if image.format in _SHOWN and (moves or not has_notes):
                return Picture(data, Image.MIME[image.format], *image.size)
            return _rewritten(image)
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise InputError(
            _("An image can have at most %d million pixels.") % (MOST_PIXELS // 10**6)
        ) from None
    except (OSError, SyntaxError, ValueError, EOFError):
        raise InputError(
            _("This is not an intact PNG, JPEG, GIF or WebP image. Save a drawing (SVG) as PNG.")
        ) from None


def _rewritten(image: Image.Image) -> Picture:
    kind = {"JPEG": "JPEG", "MPO": "JPEG", "WEBP": "WEBP"}.get(image.format or "", "PNG")
    upright = ImageOps.exif_transpose(image)
    upright.info = {
        name: value for name, value in image.info.items() if name in ("transparency", "icc_profile")
    }
    written = BytesIO()
    upright.save(written, kind, quality=90, icc_profile=upright.info.get("icc_profile"))
    return Picture(written.getvalue(), Image.MIME[kind], *upright.size)
