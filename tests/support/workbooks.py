"""Small ods workbooks."""

from html import escape

from tests.support.question_files import zipped

_KIND = "application/vnd.oasis.opendocument.spreadsheet"
_SPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "table", "text", "manifest")
)


def ods(rows):
    return ods_of("".join(ods_row(map(ods_cell, row)) for row in rows))


def ods_of(rows):
    content = (
        f"<office:document-content {_SPACES}><office:body><office:spreadsheet>"
        f'<table:table table:name="Sheet1">{rows}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    manifest = f"<manifest:manifest {_SPACES}></manifest:manifest>"
    return zipped({"mimetype": _KIND, "META-INF/manifest.xml": manifest, "content.xml": content})


def ods_row(cells, times=1):
    repeated = f'table:number-rows-repeated="{times}"'
    return f"<table:table-row {repeated}>{''.join(cells)}</table:table-row>"


def ods_cell(value, times=1):
    start = f'<table:table-cell table:number-columns-repeated="{times}"'
    if value is None:
        return start + "/>"
    kind = f'"float" office:value="{value}"' if isinstance(value, int | float) else '"string"'
    text = f"<text:p>{escape(str(value))}</text:p>"
    return f"{start} office:value-type={kind}>{text}</table:table-cell>"
