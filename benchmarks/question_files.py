"""20,000 generated questions through the command, and through the pages with their job."""

import resource
import subprocess
import sys
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

from courselight.roles import Role
from courselight.services.site import open_site
from courselight.settings import Settings
from courselight.store.tables.questions import Question
from courselight.web.app import create_app
from tests.support.clients import client_of, page_of
from tests.support.factories import enrol, make_course, rows
from tests.support.jobs import run_due_jobs

QUESTIONS = 20_000


def moodle_xml(questions=QUESTIONS):
    def question(number):
        # One prompt in four has markup and a formula, which take the slow way.
        cell = rf"<b>cell</b> \(c_{{{number}}}\)" if number % 4 == 0 else f"cell {number}"
        answers = "".join(
            f'<answer fraction="{100 * (place == 0)}"><text>Part {number}.{place}</text></answer>'
            for place in range(4)
        )
        return (
            f'<question type="multichoice"><name><text>Q{number}</text></name><questiontext>'
            f"<text><![CDATA[<p>Which part of {cell} makes ATP?</p>]]></text></questiontext>"
            f"<generalfeedback><text>Page {number}.</text></generalfeedback>{answers}</question>"
        )

    return f"<quiz>{''.join(map(question, range(questions)))}</quiz>".encode()


def cpu_seconds():
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return process_time() + children.ru_utime + children.ru_stime


@contextmanager
def timed(name):
    wall, cpu = perf_counter(), cpu_seconds()
    yield
    print(
        f"{name:<22} {perf_counter() - wall:5.1f} s, {cpu_seconds() - cpu:5.1f} s CPU", flush=True
    )


def measure_pages(site, content):
    course = make_course(site)
    client = client_of(create_app(site), enrol(site, course, Role.INSTRUCTOR))
    url = f"/courses/{course.id}/questions/files"

    def after(address, **data):
        client.post(address, data=data)
        run_due_jobs(site, only=["read_question_upload"])
        return page_of(client.get(url))

    with timed("upload to preview"):
        preview = after(url, file=(BytesIO(content), "bank.xml"))
    with timed("import"):
        after(preview.select_one("form[action$=confirm]")["action"])
    with timed("the same file again"):
        assert "nothing to add" in after(url, file=(BytesIO(content), "bank.xml")).text
    with timed("export"):
        assert client.get(f"{url}/export.xml").data.count(b"multichoice") == QUESTIONS
    assert len(rows(site, Question)) == QUESTIONS


def main():
    with TemporaryDirectory() as folder:
        path = Path(folder, "bank.xml")
        path.write_bytes(content := moodle_xml())
        print(f"{QUESTIONS:,} questions, {len(content) / 1e6:.0f} MB of Moodle XML, on SQLite")
        with timed("inspect questions"):
            command = [sys.executable, "-m", "courselight", "inspect", "questions", path, "--json"]
            subprocess.run(command, check=True, capture_output=True)
        measure_pages(open_site(Settings(data_dir=Path(folder, "data"))), content)


if __name__ == "__main__":
    main()
