"""What a case is, and the installation that it is tried on."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from courselight.roles import Role
from courselight.services.site import Site
from courselight.web.app import create_app
from tests.support.clients import admin_client, client_of, text_of
from tests.support.factories import enrol, make_course
from tests.support.jobs import run_due_jobs
from tests.support.moodle_logs import AUTUMN

MB = 1 << 20


class Campus:
    """A course with an instructor and a student."""

    def __init__(self, site: Site) -> None:
        self.site, self.app = site, create_app(site)
        self.course = make_course(site, **AUTUMN)
        self.home = f"/courses/{self.course.id}"
        self.instructor = client_of(self.app, enrol(site, self.course, Role.INSTRUCTOR))
        self.enrolled = enrol(site, self.course, lms_id="5", name="Ada Quill")
        self.student, self.admin = client_of(self.app, self.enrolled), admin_client(self.app)

    def upload(self, client, url: str, path: Path, job: str = "", page: str = "", **form) -> str:
        """The page that the user sees once the file has been read."""
        with path.open("rb") as file:
            reply = client.post(url, data={"file": (file, "file"), **form})
        if reply.status_code == 303 and job:
            run_due_jobs(self.site, only=[job])
            reply = client.get(page or url)
        return shown(reply)


@dataclass(frozen=True)
class Case:
    name: str
    send: Callable[[Campus, Path], str]
    expected: str  # a pattern, in what the user is shown
    make: Callable[[Path], object] = Path.touch  # neither timed nor capped
    seconds: float = 5  # of CPU
    megabytes: int = 1024


def shown(reply) -> str:
    return f"HTTP {reply.status_code} {text_of(reply)}"
