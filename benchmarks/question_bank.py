"""Saving, listing and searching a bank of 20,000 simulated questions, and showing each type."""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import cycle
from random import Random
from statistics import median

import click

from courselight.practice.questions.content import Content, read_content, stored_form
from courselight.roles import Role
from courselight.services.questions.saving import Entry, save_questions
from courselight.services.site import open_site
from courselight.settings import Settings
from courselight.web.app import create_app
from tests.support.clients import client_of
from tests.support.factories import enrol, make_course
from tests.support.questions import one_of_each

QUESTIONS = 20_000


def report(name: str, action: Callable[[], object], runs: int = 15) -> None:
    spent = []
    for _ in range(runs):
        start = time.process_time()
        action()
        spent.append(time.process_time() - start)
    click.echo(f"{name:<36}{1000 * median(spent):>10.2f} ms of CPU")


def load_ask_and_review(content: Content) -> None:
    loaded = read_content(stored_form(content))
    loaded.ask(Random(0))
    loaded.review({}, Random(0))


def main() -> None:
    entries = [
        Entry(
            f"Topic {number // 200}", one.model_copy(update={"prompt": f"{one.prompt} *{number}*"})
        )
        for number, one in zip(range(QUESTIONS), cycle(one_of_each().values()))
    ]
    with tempfile.TemporaryDirectory() as folder:
        site = open_site(Settings(data_dir=folder, database_url=None, broker_url=None))
        course = make_course(site)
        for name in ("Save 20,000 new questions", "Save them again"):
            report(name, partial(save_questions, site, course.id, entries), runs=1)
        client = client_of(create_app(site), enrol(site, course, Role.INSTRUCTOR))
        pages = {
            "First page": "",
            "Last page": "?page=400",
            "Search": "?words=mitosis+1999",
            "Edit form": "6",
        }
        for name, path in pages.items():
            address = f"/courses/{course.id}/questions/{path}"
            assert client.get(address).status_code == 200
            report(name, partial(client.get, address))
        site.database.close()
    for kind, content in one_of_each().items():
        report(f"Load, ask and review: {kind}", partial(load_ask_and_review, content), runs=200)


if __name__ == "__main__":
    main()
