"""Checks on a page in a real browser."""

import os
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe

PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 800}
_RULES = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]


def open_tab(chromium, origin, **options):
    """A tab that notes, in `complaints`, script errors and requests to any other site."""
    tab = chromium.new_context(**options).new_page()
    tab.set_default_timeout(30_000)
    tab.complaints = []
    tab.on("request", lambda r: r.url.startswith((origin, "data:")) or tab.complaints.append(r.url))
    tab.on("pageerror", lambda error: tab.complaints.append(error))
    tab.on("console", lambda m: "Content Security" in m.text and tab.complaints.append(m.text))
    return tab


def inspect(tab, name):
    """No violation for axe and no sideways scrolling. TECHLENS_TEST_SHOTS keeps a screenshot."""
    tab.wait_for_load_state()
    assert tab.complaints == []
    if folder := os.environ.get("TECHLENS_TEST_SHOTS"):
        width, language = tab.viewport_size["width"], tab.get_attribute("html", "lang")
        tab.screenshot(path=Path(folder) / f"{name}-{language}-{width}.png", full_page=True)
    found = Axe().run(tab, options={"runOnly": _RULES, "preload": False})
    assert found.violations_count == 0, f"{name}: {found.generate_report()}"
    assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth"), name
    tab.complaints.clear()  # Screenshots and axe add styles of their own, which the policy refuses.
