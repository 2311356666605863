"""A small bundle of fictional people, written as CSV."""

TABLES = {
    "courses": """course,title,series,start,end,timezone
BIO,Biology,B,2026-02-02,2026-05-29,Europe/Madrid
ART,Art,,2026-02-02,2026-05-29,America/New_York
""",
    "enrolments": """course,learner,name,enrolled_at,left_at,outcome
BIO,007,Ada Quill,2026-01-15 09:00,,pass
BIO,8,"Núñez, Bo",2026-01-16 10:30,2026-03-20 12:00,withdrawn
BIO,9,Cy Reed,2026-03-14 08:00,,fail
ART,8,"Núñez, Bo",2026-01-20 10:30,,pass
""",
    "items": """course,item,title,kind,position
BIO,p1,Cells,page,1
BIO,q1,First quiz,quiz,2
""",
    "events": """course,learner,time,item,kind,count
BIO,007,2026-02-02 00:30:00,p1,page,2
BIO,007,2026-02-02T22:30:00Z,p1,page,1
BIO,007,2026-02-02T23:30:00Z,q1,quiz,1
BIO,8,2026-02-17 14:05:10,p1,page,1
BIO,8,2026-02-17 14:05:10,p1,page,1
BIO,9,2026-03-30 09:00:00,,,5
BIO,teacher,2026-02-13 09:00:00,p1,page,1
ART,8,2026-02-13 23:00:00,a1,page,3
""",
    "assessments": """course,assessment,title,due_at,weight,kind
BIO,essay,Essay,2026-02-27 23:59,37.5,assignment
BIO,final,Final,2026-05-25 09:00,62.5,exam
""",
    "submissions": """course,assessment,learner,submitted_at,graded_at,score
BIO,essay,007,2026-02-26 18:00,2026-03-13 10:00,78.5
BIO,essay,8,2026-02-28 01:00,2026-03-02 10:00,40
BIO,final,007,2026-05-25 11:00,,
""",
}


def write_bundle(folder, **changed):
    """A table given as None is left out."""
    folder.mkdir(exist_ok=True)
    for name, text in (TABLES | changed).items():
        if text is not None:
            (folder / f"{name}.csv").write_text(text, encoding="utf-8")
    return folder
