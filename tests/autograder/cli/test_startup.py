import subprocess
import sys

import pytest

SCRIPT = """
import sys
from autograder.cli.startup import configure_interpreter

previous_names = set(sys.modules)
configure_interpreter()
print(*{name.partition(".")[0] for name in sys.modules.keys() - previous_names if sys.modules[name]})
import nbgrader.api
print("jupyter_server" in sys.modules, sys.get_lazy_imports(), callable(nbgrader.load_formgrader))
"""


@pytest.mark.integration
@pytest.mark.skipif(sys.version_info < (3, 15), reason="requires lazy imports")
def test_configure_interpreter_defers_only_the_imports_of_nbgrader():
    """Another library may depend on the order of its imports, so none may load in the lazy mode."""
    output = subprocess.check_output([sys.executable, "-c", SCRIPT], text=True)
    assert output.splitlines() == ["nbgrader", "False normal True"]
