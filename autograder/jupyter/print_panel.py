"""The summary page's print button. JupyterLab's own printing needs the internet for formulas."""

import ipywidgets as widgets

from actlab.language import localize_text
from actlab.live.components import create_button
from actlab.live.panel import Panel, create_row
from autograder.jupyter.frontend_bridge import FrontendBridge


def print_summary() -> Panel:
    """A button that prints only the summary page's tables."""
    return PrintPanel()


class PrintPanel(Panel):
    def __init__(self) -> None:
        super().__init__(localize_text("Print, or save as PDF", "Drukuj lub zapisz jako PDF"))
        self.bridge = FrontendBridge(scroll_into_view=True)

    def create_children(self) -> list[widgets.Widget]:
        return [create_row(create_button(self.title, lambda: self.bridge.send_request("print"))), self.bridge]
