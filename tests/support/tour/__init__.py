"""A tour of the whole product: a site on which every page has content, and the way to each page.

    with toured_site(database_url, folder) as tour:
        for stop in tour.stops:
            tour.clients[stop.role].get(stop.url)

`filling` makes the content and `walking` finds the pages. Either works without the other.
"""

from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import cached_property

from flask import Flask

from courselight.services.site import Site
from courselight.settings import Settings
from courselight.store.database import Database
from courselight.store.migrate import migrate
from courselight.vault import Vault, secret_from
from courselight.web.app import create_app
from tests.support.mail import Mailbox, mail_server, with_mail
from tests.support.servers import free_port, serving
from tests.support.site import Clock
from tests.support.tour.cast import Cast
from tests.support.tour.filling import fill_site
from tests.support.tour.walking import find_stops


@dataclass
class Tour:
    site: Site
    app: Flask
    mailbox: Mailbox
    cast: Cast

    @cached_property
    def clients(self):
        return self.cast.clients(self.app)

    @cached_property
    def stops(self):
        """Each can be opened again. `Cast.single_use_urls` gives the pages that cannot."""
        return find_stops(self.app, self.clients, self.cast.entrances())


@contextmanager
def toured_site(database_url, folder, clock=None, **options):
    """Its LMSs and mail server run on loopback meanwhile. `options` are those of `fill_site`."""
    settings = Settings(data_dir=folder, database_url=database_url, port=free_port())
    with closing(Database(database_url)) as database, ExitStack() as servers:

        def serve(app, port=0):
            return f"http://127.0.0.1:{servers.enter_context(serving(app, port))}"

        migrate(database)
        site = Site(settings, database, Vault(secret_from(folder / "secret")), clock or Clock())
        site = with_mail(site)
        mailbox = servers.enter_context(mail_server(site))
        app = create_app(site)
        app.testing = True
        yield Tour(site, app, mailbox, fill_site(app, folder, serve, **options))
