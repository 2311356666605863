import io

import pytest

from courselight.adapters.saved.delimited import read_delimited
from courselight.errors import InputError

CLEAN = 'name,note\nZoë,"a, b"\nBo,\n'


def read(content):
    content = content if isinstance(content, bytes) else content.encode()
    return read_delimited(io.BytesIO(content), "log.csv").rows


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        "sep=;\nname;note\nZoë;a, b\nBo;",
        "name\tnote\nZoë\ta, b\nBo\n",
        '"Export of\n2 May",\n\n' + CLEAN + ",\n\n",
        'name, note\n Zoë , "a, b"\nname, note\nBo, \n',
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(content):
    assert read(content).select("name", "note").rows() == [("Zoë", "a, b"), ("Bo", None)]


def test_a_quotation_mark_within_a_cell_swallows_no_rows():
    assert read('item,size\n1,5" disk\n2,none\n3,8" disk\n')["size"].to_list() == [
        '5" disk',
        "none",
        '8" disk',
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Title\n\nname,score\n\nBo,78,5\n", "log.csv, row 5: there are more cells than headers"),
        ('name,note\nBo,"open\nCy,x\n', "row 2: a quotation mark is not closed"),
        ("name,name\n1,2\n", 'two columns are called "name"'),
        (CLEAN.encode("cp1252"), 'pick "CSV UTF-8" in Excel'),
        ("", "no header row"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(content, message):
    with pytest.raises(InputError, match=message):
        read(content)
