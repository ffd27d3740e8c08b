"""Reading and editing a learner's notebooks, and running the `actlab` command."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from urllib.request import ProxyHandler, build_opener

from actlab.files.notebook import compute_source_digest
from autograder.jupyter.progress import read_progress
from tests.support.jupyterlab import wait_for_server

RIGHT_SIGMOID = "def sigmoid(z):\n    return 1 / (1 + np.exp(-z))"
FRAGILE_SIGMOID = "def sigmoid(z):\n    return np.exp(z) / (1 + np.exp(z))"
WRONG_DERIVATIVE = "def sigmoid_derivative(z):\n    return z * (1 - z)"
CHAPTER_FILENAME = "02_sigmoid.ipynb"
ACTLAB_COMMAND = (sys.executable, "-c", "from actlab.cli import app; app()")


def read_json(path):
    return json.loads(path.read_bytes())


def read_sources(path):
    return {cell["id"]: "".join(cell["source"]) for cell in read_json(path)["cells"]}


def write_sources(path, **cells):
    """Set sources by cell id. An unknown id adds a code cell after the first answer cell."""
    notebook = read_json(path)
    cells_by_id = {cell["id"]: cell for cell in notebook["cells"]}
    for id, source in cells.items():
        if id not in cells_by_id:
            cells_by_id[id] = {
                "id": id,
                "cell_type": "code",
                "metadata": {},
                "outputs": [],
                "execution_count": None,
            }
            notebook["cells"].insert(notebook["cells"].index(cells_by_id["sigmoid"]) + 1, cells_by_id[id])
        cells_by_id[id]["source"] = source
    path.write_text(json.dumps(notebook), encoding="utf-8")


def save_verdict(path, name, verdict, **metadata):
    """Add the output that checking the current answer `name` saves. `metadata` overrides its keys."""
    notebook = read_json(path)
    saved = {
        "exercise": name,
        "verdict": verdict,
        "answer_digest": compute_source_digest(read_sources(path)[name]),
    }
    test_cell = next(cell for cell in notebook["cells"] if cell["id"] == f"{name}_check")
    test_cell["outputs"] = [
        {"output_type": "display_data", "data": {}, "metadata": {"actlab": saved | metadata}}
    ]
    path.write_text(json.dumps(notebook), encoding="utf-8")


def attach_image(path, cell_id, base64):
    notebook = read_json(path)
    cell = next(cell for cell in notebook["cells"] if cell["id"] == cell_id)
    cell["attachments"] = {"plot.png": {"image/png": base64}}
    path.write_text(json.dumps(notebook), encoding="utf-8")


def get_states(directory):
    chapters = read_progress(directory)
    return {progress.exercise: progress.state for chapter in chapters for progress in chapter.exercises}


def read_files(directory):
    return {
        path.relative_to(directory).as_posix(): path.read_bytes()
        for path in directory.rglob("*")
        if path.is_file()
    }


@contextmanager
def run_server_command(home, command):
    """Start JupyterLab with `command` and the home directory `home`. Yield its process, URL and token."""
    runtime_directory = home / "runtime"
    directories = {
        "HOME": home,
        "USERPROFILE": home,
        "JUPYTER_CONFIG_DIR": home / "config",
        "JUPYTER_RUNTIME_DIR": runtime_directory,
    }
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        "--LabApp.extension_manager=readonly",
    ]
    environment = os.environ | {name: str(path) for name, path in directories.items()}
    server = subprocess.Popen([*command, *options], cwd=home, env=environment)
    try:
        server_info = wait_for_server(server, runtime_directory)
        yield server, server_info["url"], server_info["token"]
    finally:
        server.terminate()
        server.wait()


@contextmanager
def run_polish_jupyterlab(home, actlab=ACTLAB_COMMAND):
    """Run the `actlab` command with `home` as the home directory. Yield the server's URL and token."""
    with run_server_command(home, [*actlab, "--lang", "pl", "--"]) as (_, url, token):
        yield url, token


def fetch_url(url, token, path):
    return build_opener(ProxyHandler({})).open(f"{url}{path}?token={token}").read()
