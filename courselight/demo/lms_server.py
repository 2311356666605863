"""The small LMS on a free port, in a thread of this process."""

import logging
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from threading import Thread

from werkzeug.serving import make_server

from courselight.demo.catalogue import Catalogue
from courselight.demo.installation import Installation
from courselight.demo.lms import create_lms
from courselight.demo.platform import LtiPlatform
from courselight.services.site import Site


@contextmanager
def running_lms(site: Site, catalogue: Catalogue) -> Iterator[str]:
    """Registers the LMS with the tool, serves it, and gives its address."""
    logging.getLogger("werkzeug").setLevel(logging.WARNING)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        host, port = listener.getsockname()
        # To a browser, localhost and the tool's 127.0.0.1 are different sites, as in real life.
        lti = LtiPlatform(f"http://localhost:{port}", site.settings.origin)
        lti.details = replace(lti.details, deployment_id=catalogue.key)
        app = create_lms(lti, Installation(site, catalogue, lti.details))
        server = make_server(host, port, app, threaded=True, fd=listener.fileno())
        Thread(target=server.serve_forever, args=[0.1], name="small LMS", daemon=True).start()
        try:
            yield lti.details.issuer
        finally:
            server.shutdown()
