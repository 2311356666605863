"""Questions' images. They need no session, as an `<img>` in a frame without cookies has none."""

from flask import Blueprint, Response

from courselight.practice.markdown import IMAGE_PATH
from courselight.services.questions.images import find_picture
from courselight.services.site import Site
from courselight.web.guards import public

blueprint = Blueprint("images", __name__)

_HEADERS = {
    "Cache-Control": "private, max-age=31536000, immutable",
    "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'; sandbox",
    "X-Robots-Tag": "noindex",
}


@blueprint.get(f"{IMAGE_PATH}<name>")
@public
def show(site: Site, name: str) -> Response:
    picture = find_picture(site, name)
    return Response(picture.data, mimetype=picture.media_type, headers=_HEADERS)
