import socket
from contextlib import closing, suppress
from threading import Event, Thread

import pytest

from courselight.errors import NotTakenError, PassingError
from courselight.transport import Transport
from tests.support.servers import free_port


@pytest.mark.parametrize(
    "opening",
    [
        b"HTTP/1.1 200 OK\r\nServer: ",
        b"HTTP/1.1 200 OK\r\nContent-Length: 9999\r\n\r\n",
        b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n",
    ],
    ids=["headers", "body", "size of a chunk"],
)
def test_a_reply_that_drips_is_given_up(opening):
    given_up, ran_dry = Event(), Event()

    def drip():
        with listener.accept()[0] as connection, suppress(OSError):
            connection.sendall(opening)
            for _ in range(500):
                if given_up.wait(0.02):
                    return
                connection.sendall(b"0")
            ran_dry.set()

    with socket.create_server(("127.0.0.1", 0)) as listener, closing(Transport(seconds=0.3)) as web:
        Thread(target=drip, daemon=True).start()
        with pytest.raises(PassingError, match="did not answer in time") as raised:
            web.request("POST", f"http://127.0.0.1:{listener.getsockname()[1]}")
        given_up.set()
    assert not ran_dry.is_set()
    assert raised.type is not NotTakenError


def test_a_request_that_found_no_server_was_surely_not_taken():
    with closing(Transport()) as web, pytest.raises(NotTakenError):
        web.request("POST", f"http://127.0.0.1:{free_port()}")
