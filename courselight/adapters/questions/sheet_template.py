"""The spreadsheet that instructors fill in, with an example of each type."""

import csv
import io

from openpyxl import Workbook
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

OPTIONS = [f"Option {letter}" for letter in "ABCDEF"]
COLUMNS = ["Topic", "Type", "Question", "Answer", *OPTIONS, "Tolerance", "Explanation", "ID"]

_EXAMPLES = [
    ("single choice", "Which planet is the largest?", "B", ["Mars", "Jupiter", "Venus"]),
    ("multiple choice", "Which planets have rings?", "A, C", ["Saturn", "Mars", "Uranus"]),
    ("true or false", "The Sun is a star.", "true", []),
    ("short answer", "Which galaxy are we in?", "Milky Way", ["the Milky Way"]),
    ("number", r"What is \(g\) on Earth, in m/s²?", "9.81", []),
    ("gaps", "The [[Moon]] orbits the [[Earth|world]].", "", []),
    ("matching", "Match each moon to its planet.", "", ["Io -> Jupiter", "Titan -> Saturn"]),
    ("sequence", "Order these from the Sun outwards.", "", ["Mercury", "Venus", "Earth"]),
]
_WIDTHS = {"Question": 48, "Explanation": 36}
_TYPE_CELLS = "B2:B5000"


def template_csv() -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([COLUMNS, *_rows()])
    return text.getvalue().encode("utf-8-sig")


def template_xlsx() -> bytes:
    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "Questions", "A2"
    for row in [COLUMNS, *_rows()]:
        sheet.append([cell or None for cell in row])
    for name, cells in zip(COLUMNS, sheet.columns, strict=True):
        column = sheet.column_dimensions[get_column_letter(cells[0].column or 1)]
        column.width = _WIDTHS.get(name, 18)
        cells[0].font = Font(bold=True)
        # As text, or the spreadsheet turns 1/2 into a date.
        column.number_format = "@"
        for cell in cells:
            cell.number_format = "@"
    types = ",".join(example[0] for example in _EXAMPLES)
    sheet.add_data_validation(DataValidation("list", f'"{types}"', sqref=_TYPE_CELLS))
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def _rows() -> list[list[str]]:
    rows = []
    for kind, question, answer, options in _EXAMPLES:
        cells = {"Topic": "Examples", "Type": kind, "Question": question, "Answer": answer}
        cells |= dict(zip(OPTIONS, options, strict=False))
        if kind == "number":
            cells |= {"Tolerance": "0.05", "Explanation": "It varies a little with latitude."}
        rows.append([cells.get(column, "") for column in COLUMNS])
    return rows
