"""Real JupyterLab in headless Chromium, for the browser tests, the benchmarks and screenshots."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import expect, sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
TIMEOUT_SECONDS = 90
# The visible notebook, when several are open.
ACTIVE_NOTEBOOK_SELECTOR = '.jp-NotebookPanel:not(.lm-mod-hidden, [style*="content-visibility: hidden"])'

SETTINGS = {
    # Otherwise cells outside the viewport are not in the DOM.
    "notebook-extension/tracker": {"windowingMode": "none"},
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "codemirror-extension/plugin": {"defaultConfig": {"autoClosingBrackets": False}},
}


class Lab:
    def __init__(self, page, url, token, directory):
        self.page, self.url, self.token, self.directory = page, url, token, Path(directory)

    def open(self, path):
        """Open a notebook, relative to the served directory, and wait for its kernel."""
        self.page.goto(f"{self.url}lab/tree/{path}?reset&token={self.token}")
        self.page.wait_for_function(
            """path => {
                const panel = window.jupyterapp?.shell.currentWidget;
                return panel?.context?.path === path
                    && panel.sessionContext.session?.kernel?.status === "idle";
            }""",
            arg=str(path),
        )
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")

    def execute_command(self, name, **arguments):
        """Execute a JupyterLab command and wait for it to finish."""
        self.page.evaluate(
            "async ([name, args]) => { await window.jupyterapp.commands.execute(name, args); }",
            [name, arguments],
        )

    def run_all(self):
        self.execute_command("notebook:run-all-cells")

    def get_cell(self, id):
        """The cell with this id; an answer cell's id is its exercise's name."""
        return self.page.locator(f"{ACTIVE_NOTEBOOK_SELECTOR} .jp-Cell").nth(self._select_cell(id))

    def run_cell(self, id):
        self._select_cell(id)
        self.execute_command("notebook:run-cell")

    def type_into(self, id, source):
        self.get_cell(id).locator(".cm-content").first.click()
        self.page.keyboard.press("Control+a")
        self.page.keyboard.insert_text(source)

    def use_theme(self, theme):
        """ "Light" or "Dark"."""
        self.execute_command("apputils:change-theme", theme=f"JupyterLab {theme}")
        self.page.wait_for_selector(f'body[data-jp-theme-name="JupyterLab {theme}"]', state="attached")
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")

    def _select_cell(self, id):
        index = self.page.evaluate(
            """id => {
                const notebook = window.jupyterapp.shell.currentWidget.content;
                const index = notebook.widgets.findIndex(cell => cell.model.id === id);
                notebook.deselectAll();
                notebook.activeCellIndex = index;
                return index;
            }""",
            id,
        )
        assert index >= 0, f"no cell {id}"
        return index


def wait_for_server(server, runtime_directory):
    """Return the server's info file once its port accepts connections, which is after it writes the file."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        if list(runtime_directory.glob("jpserver-*-open.html")):
            server_info = json.loads(next(runtime_directory.glob("jpserver-*.json")).read_text())
            with (
                suppress(ConnectionRefusedError),
                socket.create_connection(("127.0.0.1", server_info["port"])),
            ):
                return server_info
        time.sleep(0.1)
    raise AssertionError(
        "JupyterLab did not start. " + "".join(map(Path.read_text, runtime_directory.glob("log")))
    )


@contextmanager
def run_server(directory):
    """Run a local JupyterLab server with temporary settings. Yield its URL and token."""
    with TemporaryDirectory() as temporary_directory:
        home = Path(temporary_directory)
        for name, values in SETTINGS.items():
            path = home / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(values))
        token = secrets.token_hex(16)
        environment = os.environ | {
            "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
            "JUPYTERLAB_WORKSPACES_DIR": str(home / "workspaces"),
            "JUPYTER_RUNTIME_DIR": str(home),
            "JUPYTER_TOKEN": token,
        }
        command = [
            sys.executable,
            "-m",
            "jupyterlab",
            "--no-browser",
            "--allow-root",
            "--expose-app-in-browser",
        ]
        command += ["--ip=127.0.0.1", "--port=0", "--LabApp.extension_manager=readonly"]
        with (home / "log").open("w") as log:
            server = subprocess.Popen(command, cwd=directory, env=environment, stdout=log, stderr=log)
        try:
            yield wait_for_server(server, home)["url"], token
        finally:
            server.terminate()
            server.wait()


@contextmanager
def open_browser(url, token, directory, width=1024, height=900):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_context(viewport={"width": width, "height": height}).new_page()
        page.set_default_timeout(TIMEOUT_SECONDS * 1000)
        expect.set_options(timeout=TIMEOUT_SECONDS * 1000)
        yield Lab(page, url, token, directory)
        browser.close()


@contextmanager
def open_jupyterlab(directory, **window):
    with run_server(directory) as server, open_browser(*server, directory, **window) as lab:
        yield lab
