from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Barrier

from courselight.adapters.moodle.web_services.client import Client
from tests.support.moodle import TOKEN, Moodle


def test_one_moodle_is_asked_while_another_has_yet_to_answer(serve):
    moodle, both_asked = Moodle(), Barrier(2, timeout=10)

    def slow(environ, start_response):
        both_asked.wait()
        return moodle(environ, start_response)

    def release_of(url):
        with closing(Client(url, TOKEN)) as client:
            assert client.site is client.site
            return client.site.release

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(release_of, [serve(slow), serve(slow)])) == ["5.0", "5.0"]
    assert moodle.calls.total() == 2
