"""The course's imports, for a kernel in which the learner ran another cell before the setup cell."""

from typing import Any

from actlab.files.notebook import read_notebook
from actlab.paths import get_notebook_directory
from actlab.workspace.install import START_PAGE_FILENAME


def run_packaged_setup_cell(namespace: dict[str, Any], language: str) -> None:
    """Add the setup cell's names to `namespace`, unless it has run. The JupyterLab extension calls this.

    The source is the packaged one, since the learner's copy of the cell may contain their own code.
    """
    if "actlab" in namespace:
        return
    path = get_notebook_directory("chapters", language) / START_PAGE_FILENAME
    definitions: dict[str, Any] = {}
    exec(read_notebook(path.read_bytes()).get_source("setup"), definitions)
    namespace.update(definitions | namespace)
