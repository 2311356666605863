"""The parts of Moodle's replies that we read. Everything else, such as a post's text, is dropped
as the reply is parsed."""

from datetime import UTC, datetime
from html import unescape
from typing import Annotated

import nh3
from pydantic import AfterValidator, BaseModel, Field

from courselight.text import cleaned


def _plain(markup: str) -> str:
    return " ".join(cleaned(unescape(nh3.clean(markup.replace("</", " </"), tags=set()))).split())


Text = Annotated[str, AfterValidator(_plain)]
Seconds = int | None  # since 1970; 0 also means never


def moment(seconds: Seconds) -> datetime | None:
    return datetime.fromtimestamp(seconds, UTC) if seconds else None


class Failure(BaseModel):
    errorcode: str = ""
    message: Text = ""


class Identified(BaseModel):
    id: int


class Named(BaseModel):
    name: str


class SiteInfo(BaseModel):
    username: str
    release: str = ""
    userissiteadmin: bool = False
    functions: list[Named]

    @property
    def offered(self) -> set[str]:
        return {function.name for function in self.functions}


class Contact(BaseModel):
    fullname: Text


class Course(Identified):
    fullname: Text
    categoryid: int  # 0 for the site's front page
    categoryname: Text = ""
    summary: Text = ""
    contacts: list[Contact] = []
    enrollmentmethods: list[str] = []
    # Only for an account that may enter the course.
    startdate: Seconds = None
    enddate: Seconds = None
    visible: bool | None = None
    showgrades: bool = False
    groupmode: int = 0
    enablecompletion: bool = False


class Courses(BaseModel):
    courses: list[Course]


class Date(BaseModel):
    dataid: str = ""
    timestamp: int


class Files(BaseModel):
    mimetypes: list[str] = []


class Module(Identified):
    name: Text
    modname: str
    instance: int
    url: str | None = None
    visible: bool = True
    uservisible: bool = True  # to the token's account
    completion: int = 0
    dates: list[Date] = []
    contentsinfo: Files = Files()

    @property
    def kind(self) -> str:
        """Moodle logs a video or a picture as it does any other file."""
        media = {mimetype.partition("/")[0] for mimetype in self.contentsinfo.mimetypes}
        if self.modname == "resource" and media in ({"video"}, {"image"}):
            return f"resource:{media.pop()}"
        return self.modname

    @property
    def due(self) -> Seconds:
        closing = ("duedate", "timeclose", "deadline", "submissionend", "timeavailableto")
        return next((date.timestamp for date in self.dates if date.dataid in closing), None)


class Section(BaseModel):
    name: Text
    visible: bool = True
    uservisible: bool = True
    component: str | None = None  # with `itemid`, the module that a subsection stands for
    itemid: int | None = None
    modules: list[Module]


class User(Identified):
    fullname: str
    email: str | None = None
    suspended: bool = False  # the account, not the enrolment
    lastcourseaccess: Seconds = None
    groups: list[Identified] = []


class Holders(BaseModel):
    capability: str
    users: list[Identified]


class GradeItems(BaseModel):
    items: list[Identified] = Field(validation_alias="gradeItems")


class Grade(Identified):
    """One gradebook item, whose id this has, as it stands for one student."""

    itemname: str | None = None
    itemtype: str
    iteminstance: int | None = None
    itemnumber: int | None = None
    categoryid: int | None = None
    outcomeid: int | None = None
    cmid: int | None = None
    graderaw: float | None = None
    gradedatesubmitted: Seconds = None
    gradedategraded: Seconds = None
    gradeishidden: bool = True
    gradeneedsupdate: bool = False
    gradeisoverridden: bool | None = None
    # A teacher can switch each of these off in the course's grade settings.
    weightraw: float | None = None
    grademin: float = 0
    grademax: float | None = None
    percentageformatted: str = ""

    @property
    def title(self) -> str:
        return _plain(self.itemname or "")


class Report(BaseModel):
    userid: int
    gradeitems: list[Grade]


class Reports(BaseModel):
    usergrades: list[Report]


class Submission(BaseModel):
    userid: int  # 0 for a group's
    groupid: int
    status: str
    attemptnumber: int
    timecreated: int
    timemodified: int


class Assignment(BaseModel):
    assignmentid: int
    submissions: list[Submission]


class Assignments(BaseModel):
    assignments: list[Assignment]


class Attempt(BaseModel):
    timefinish: Seconds = None


class Attempts(BaseModel):
    attempts: list[Attempt]


class Discussion(Identified):
    """With the id, author and time of its first post."""

    discussion: int
    userid: int | None
    created: int
    timemodified: int  # of its latest post
    numreplies: int
    pinned: bool


class Discussions(BaseModel):
    discussions: list[Discussion]
    warnings: list[object] = []  # one for each discussion left out


class Author(BaseModel):
    id: int | None = None


class Post(Identified):
    author: Author
    timecreated: Seconds = None
    isdeleted: bool = False


class Posts(BaseModel):
    posts: list[Post]


class Rule(BaseModel):
    rulename: str


class Completion(BaseModel):
    cmid: int
    modname: str
    state: int
    timecompleted: Seconds = None
    overrideby: int | None = None
    details: list[Rule] = []


class Completions(BaseModel):
    statuses: list[Completion]


class Completed(BaseModel):
    completed: bool


class CourseCompletion(BaseModel):
    completionstatus: Completed


class Sent(BaseModel):
    msgid: int
    errormessage: Text = ""


class LogReply(BaseModel):
    rows: str  # JSON, which spares Moodle checking every cell
    oldest: Seconds
    newest: Seconds
