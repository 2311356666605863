"""What a machine can check of WCAG 2.2 AA, all on one showing of a page."""

from pathlib import Path

from axe_playwright_python.base import AXE_SCRIPT

DESKTOP, PHONE = {"width": 1024, "height": 480}, {"width": 320, "height": 480}

_CHECKS = Path(__file__).with_name("checks.js").read_text()
_RULES_OF_LAYOUT = ["target-size", "scrollable-region-focusable"]


class Audit:
    """Collects the faults of each page or state that it is shown, so one run lists them all."""

    def __init__(self, page):
        self.page = page
        self.faults = {}
        self._devtools = page.context.new_cdp_session(page)
        page.add_init_script(f"{AXE_SCRIPT};\n{_CHECKS}")

    def show(self, where, html):
        """Writes over the open page, as starting axe afresh would double the time."""
        self.page.set_content(html)
        self._run(where, "on arrival", "arrival()")
        self.check(where)

    def check(self, where):
        self.page.set_viewport_size(DESKTOP)
        desktop = ["axe()", "reflow()", "edges()", "focus()", "charts()", "motion()"]
        self._run(where, "on a desktop", "unfold()", *desktop)
        self.page.set_viewport_size(PHONE)
        phone = ["reflow()", f"axe({_RULES_OF_LAYOUT})", "focus()", "spacedReflow()"]
        self._run(where, "at 320 px", *phone)
        self._set_low_vision(text_size=32, forced_colours="active")
        self._run(where, "with 200% text and forced colours", "reflow()", "drawn()", "states()")
        self._set_low_vision(text_size=16, forced_colours="none")

    def assert_clean(self):
        """A fault is listed with the first place that had it."""
        assert not self.faults, "\n".join(f"{at}: {fault}" for fault, at in self.faults.items())

    def _run(self, where, condition, *checks):
        calls = ", ".join(f"...await checks.{check}" for check in checks)
        for fault in self.page.evaluate(f"async () => [{calls}]"):
            self.faults.setdefault(f"{condition}, {fault}", where)

    def _set_low_vision(self, text_size, forced_colours):
        """The size is the browser's own setting, which media queries follow too."""
        self._devtools.send("Page.setFontSizes", {"fontSizes": {"standard": text_size}})
        self.page.emulate_media(forced_colors=forced_colours)
