"""Accessibility checks of a page in the browser."""

from axe_playwright_python.sync_playwright import Axe


def find_accessibility_violations(page):
    response = (
        Axe().run(page, context={"include": [".jp-OutputArea-output", ".jp-RenderedMarkdown"]}).response
    )
    return [
        (violation["id"], node["html"][:200])
        for violation in response["violations"]
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]
