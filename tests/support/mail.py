"""A real SMTP server on loopback."""

from contextlib import contextmanager
from dataclasses import replace
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller

from tests.support.servers import free_port


class Mailbox:
    """Keeps what it accepts. `refusals` maps an address to the server's reply to it."""

    def __init__(self):
        self.mails, self.recipients, self.refusals = [], [], {}
        self.hangs_up = False  # after taking a mail, before confirming it
        self.before_confirming = lambda: None

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if address not in self.refusals:
            envelope.rcpt_tos.append(address)
        return self.refusals.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        self.mails.append(message_from_bytes(envelope.content, policy=policy.default))
        self.recipients += envelope.rcpt_tos
        self.before_confirming()
        if self.hangs_up:
            server.transport.abort()
        return "250 OK"


def with_mail(site, **settings):
    """The same site with a mail server in its settings, on a port where none listens yet."""
    mail = {"smtp_host": "127.0.0.1", "smtp_port": free_port(), "mail_from": "light@example.edu"}
    return replace(site, settings=site.settings.model_copy(update=mail | settings))


@contextmanager
def mail_server(site, **options):
    mailbox = Mailbox()
    server = Controller(mailbox, "127.0.0.1", site.settings.smtp_port, **options)
    server.start()
    try:
        yield mailbox
    finally:
        server.stop()
