"""Each check fails on a page that has its fault, and the sample leaves out only what is alike."""

import re

from tests.accessibility.sampling import Page, unlike

FRAME = """<!doctype html><html lang="en"><title>Faults</title>
<style>{}</style><body><main><h1>Faults</h1>{}</main></html>"""
STYLES = """
:focus-visible { outline: 2px solid }
#pale { color: #bbb }
#ringless { outline: none }
#veiled { position: relative } #veiled::after { content: ""; position: absolute; inset: 0 }
#edgeless { border: 1px solid #eee }
#wide { width: 400px }
#tight { width: 10ch; overflow: hidden; font-family: monospace; white-space: nowrap }
#growing { width: 300px; overflow: hidden } #growing > p { width: 15rem }
#moving { transition: color 1s }
[aria-current] { color: darkred }
@media (width < 400px) { .tiny { display: block; width: 12px; height: 12px; padding: 0 } }
"""
FAULTS = {
    "on a desktop, image-alt": '<img src="data:,">',
    "on a desktop, color-contrast": '<p id="pale">Pale</p>',
    "on a desktop, heading-order": "<h4>A best practice</h4>",
    "on a desktop, label-content-name-mismatch": '<button aria-label="Stop">Go on</button>',
    "on a desktop, no ring.*ringless": '<button id="ringless">Ringless</button>',
    "on a desktop, covered": '<p id="veiled"><button>Covered</button></p>',
    "on a desktop, faint edge": '<input id="edgeless" aria-label="Edgeless">',
    "on a desktop, no table": '<figure><svg><rect class="own" fill="red"/></svg></figure>',
    "on a desktop, moves": '<p id="moving">Moving</p>',
    "on arrival, not in focus": '<p role="alert">Unheard</p>',
    "at 320 px, the page is .* wide": '<p id="wide">Wide</p>',
    "at 320 px, target-size": '<p><button class="tiny">1</button><button class="tiny">2</button>',
    "at 320 px, with wide spacing, text is cut off.*tight": '<p id="tight">0123456789</p>',
    "200% text.*cut off.*growing": '<div id="growing"><p>Growing</p></div>',
    "forced colours, keeps its own colour": '<svg><circle class="own" fill="red"/></svg>',
    "forced colours, marked by colour alone": '<p><a href="/" aria-current="page">Here</a></p>',
}


def test_every_check_can_fail(audit):
    audit.page.goto("data:text/html,")
    audit.show("sound", FRAME.format(STYLES, "<button>Sound</button>"))
    audit.assert_clean()
    audit.show("faulty", FRAME.format(STYLES, "".join(FAULTS.values())))
    assert [fault for fault in FAULTS if not re.search(fault, "\n".join(audit.faults))] == []


def test_a_page_is_left_out_only_if_it_differs_in_nothing_but_words(monkeypatch):
    monkeypatch.delenv("AUDIT_EVERY_PAGE", raising=False)

    def page(content, route="one"):
        return Page(route, content, FRAME.format("", content))

    audited = page('<h2>A</h2><h3>B</h3><a href="/1">C</a><input aria-label="D">')
    different = [
        page("<h2>A</h2><h3>B</h3>", route="another"),
        page("<h3>B</h3><h2>A</h2>"),
        page('<h2>A</h2><h3>B</h3><a href="/1"></a>'),
        page("<h2>A</h2><h3>B</h3><input>"),
    ]
    alike = page('<h2>W</h2><h3>X</h3><a href="/2">Y</a>')
    assert set(unlike([alike, *different], [audited])) == set(different)
