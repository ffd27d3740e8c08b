"""Starting JupyterLab with the configuration in jupyter/. The user's own settings are only read.

jupyter/common loads the course's extension, exposes the application to the panels, raises the upload limit,
and disables nbgrader's menus and Jupyter's news prompt.
"""

import os
import shutil
import sysconfig
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from jupyterlab.commands import get_user_settings_dir
from jupyterlab.labapp import LabApp

from actlab.workspace.install import START_PAGE_FILENAME

_CONFIG_DIRECTORY = Path(__file__).with_name("jupyter")
_LANGUAGE_SETTINGS_FILE = "@jupyterlab/translation-extension/plugin.jupyterlab-settings"


def launch_jupyterlab(
    directory: Path, language: str, override_menu_language: bool, options: Sequence[str]
) -> None:
    """Block until JupyterLab stops. `override_menu_language` ignores the choice in its Settings menu."""
    _prepend_to_path_variable(
        "JUPYTER_CONFIG_PATH", _CONFIG_DIRECTORY / language, _CONFIG_DIRECTORY / "common"
    )
    # So that `autograder status` works in JupyterLab's terminal, with no environment activated.
    _prepend_to_path_variable("PATH", Path(sysconfig.get_path("scripts")))
    default_arguments = {
        "root_dir": f"--ServerApp.root_dir={directory}",
        "default_url": f"--LabApp.default_url=/lab/tree/{START_PAGE_FILENAME}",
    }
    arguments = [
        argument
        for name, argument in default_arguments.items()
        if not any(name in option for option in options)
    ]
    settings_directory = Path(get_user_settings_dir())
    with TemporaryDirectory() as temporary_directory:
        if override_menu_language and (settings_directory / _LANGUAGE_SETTINGS_FILE).is_file():
            shutil.copytree(settings_directory, temporary_directory, dirs_exist_ok=True)
            Path(temporary_directory, _LANGUAGE_SETTINGS_FILE).unlink()
            arguments.append(f"--LabApp.user_settings_dir={temporary_directory}")
        LabApp.launch_instance([*arguments, *options])


def _prepend_to_path_variable(variable: str, *directories: Path) -> None:
    os.environ[variable] = os.pathsep.join(filter(None, [*map(str, directories), os.environ.get(variable)]))
