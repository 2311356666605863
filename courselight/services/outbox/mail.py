"""Mail in Courselight's own name, by SMTP."""

import smtplib
import ssl
from contextlib import ExitStack, closing, suppress
from email.errors import MessageError
from email.header import Header
from email.headerregistry import Address
from email.mime.text import MIMEText
from email.utils import format_datetime, formataddr, make_msgid

from courselight.errors import LastingError, NotTakenError, PassingError
from courselight.services.outbox.letters import Letter
from courselight.services.site import Site
from courselight.settings import Settings

_TIMEOUT_SECONDS = 20
_IMPLICIT_TLS_PORT = 465
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


def send_mail(site: Site, address: str, letter: Letter) -> None:
    """One attempt. Only after a plain `PassingError` is it unknown whether the message went."""
    sender, recipient = _parsed(site.settings.mail_from or ""), _parsed(address)
    message = MIMEText(letter.body, "plain", "utf-8")
    message["From"] = formataddr(("Courselight", sender.addr_spec))
    message["To"] = recipient.addr_spec
    # Always encoded, or a subject that looks like an encoded word would be read as one.
    message["Subject"] = Header(letter.subject, "utf-8", header_name="Subject").encode()
    message["Date"] = format_datetime(site.now())
    message["Message-ID"] = make_msgid(domain=sender.domain)
    message["Auto-Submitted"] = "auto-generated"
    with closing(_connect(site.settings)) as server:
        try:
            server.send_message(message, sender.addr_spec, [recipient.addr_spec])
        except smtplib.SMTPRecipientsRefused as refusal:
            raise _refused(refusal.recipients[recipient.addr_spec][0]) from None
        except smtplib.SMTPResponseException as refusal:
            raise _refused(refusal.smtp_code) from None
        except smtplib.SMTPNotSupportedError:
            raise LastingError("The mail server takes only ASCII addresses.") from None
        except OSError:
            raise PassingError("The mail server did not confirm the message.") from None
        with suppress(OSError):
            server.quit()


def _connect(settings: Settings) -> smtplib.SMTP:
    host, port, tls = settings.smtp_host or "", settings.smtp_port, ssl.create_default_context()
    try:
        with ExitStack() as on_failure:
            server = (
                smtplib.SMTP_SSL(host, port, timeout=_TIMEOUT_SECONDS, context=tls)
                if port == _IMPLICIT_TLS_PORT
                else smtplib.SMTP(host, port, timeout=_TIMEOUT_SECONDS)
            )
            on_failure.callback(server.close)
            if port != _IMPLICIT_TLS_PORT and (settings.smtp_user or host not in _THIS_MACHINE):
                server.starttls(context=tls)
            if settings.smtp_user and settings.smtp_password:
                server.login(settings.smtp_user, settings.smtp_password.get_secret_value())
            on_failure.pop_all()
    except OSError as error:
        raise NotTakenError(f"Cannot use the mail server {host}:{port}: {error}") from None
    return server


def _parsed(address: str) -> Address:
    try:
        return Address(addr_spec=address.strip())
    except (ValueError, IndexError, MessageError):
        raise LastingError("The email address is not valid.") from None


def _refused(code: int) -> Exception:
    """Without the server's own words, which tend to quote the address."""
    kind = LastingError if code >= 500 else NotTakenError
    return kind(f"The mail server refused the message with code {code}.")
