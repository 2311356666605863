import pytest
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from courselight.errors import InputError
from courselight.practice.questions import pictures
from courselight.practice.questions.pictures import read_picture
from tests.support.questions import make_image


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF", "WEBP"])
def test_a_clean_image_is_kept_as_it_is(kind):
    picture = read_picture(make_image(kind))
    assert (picture.data, picture.media_type) == (make_image(kind), f"image/{kind.lower()}")


@pytest.mark.parametrize("kind", ["BMP", "TIFF"])
def test_what_browsers_show_badly_becomes_png(kind):
    picture = read_picture(make_image(kind))
    assert (picture.media_type, read_picture(picture.data)) == ("image/png", picture)


def test_a_photo_is_turned_upright_and_loses_its_caption():
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010E: "The answer"})
    picture = read_picture(make_image("JPEG", exif=exif, comment="The answer"))
    assert (picture.width, picture.height) == (240, 400)
    assert b"The answer" not in picture.data
    assert read_picture(picture.data) == picture


def test_a_png_loses_its_notes():
    notes = PngInfo()
    notes.add_text("Title", "The answer")
    assert b"The answer" not in read_picture(make_image(pnginfo=notes)).data


@pytest.mark.parametrize("data", [b"", b"<svg xmlns='a'/>", b"<html>", make_image()[:300]], ids=len)
def test_anything_else_is_refused(data):
    with pytest.raises(InputError, match="not an intact"):
        read_picture(data)


def test_an_image_past_a_limit_is_refused(monkeypatch):
    with pytest.raises(InputError, match="8 MB"):
        read_picture(bytes(pictures.MOST_BYTES + 1))
    monkeypatch.setattr(pictures, "MOST_PIXELS", 400 * 240 - 1)
    with pytest.raises(InputError, match="pixels"):
        read_picture(make_image())
