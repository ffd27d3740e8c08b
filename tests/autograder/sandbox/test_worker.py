"""The worker: what it can reach, and what terminates it."""

import os
import socket
import subprocess
import sys
import sysconfig
from contextlib import closing
from importlib import import_module
from pathlib import Path

import pytest

import autograder
from actlab.files.archive import create_file_entry
from actlab.paths import get_notebook_directory
from autograder.execution.calls import Call, CallRequest
from autograder.sandbox import limits
from autograder.sandbox.launcher import Launcher
from autograder.sandbox.worker import WorkerTerminatedError
from tests.support.submissions import linux_only

pytestmark = pytest.mark.integration
# An installed library that stands in for a course directory among the libraries.
HIDDEN_LIBRARY = Path(sysconfig.get_path("purelib"), "jinja2")
COUNT_SOCKETS = """
import contextlib, os, stat
socket_count = 0
for descriptor in range(256):
    with contextlib.suppress(OSError):
        socket_count += stat.S_ISSOCK(os.fstat(descriptor).st_mode)
socket_count
"""


@pytest.fixture(scope="module")
def launcher():
    if sys.platform != "linux":
        pytest.skip("workers are confined only on Linux")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRADER_ONLY", "1")
        with Launcher([HIDDEN_LIBRARY]) as launcher:
            yield launcher


def get_error_type(launcher, source):
    with closing(launcher.start_worker()) as worker:
        error = worker.run_cell(f"import ctypes, os, sys, socket\n{source}").error
    return error and error.type


def test_worker_reads_libraries_but_no_other_files(launcher, tmp_path):
    (tmp_path / "other.ipynb").write_text("{}", encoding="utf-8")
    source = "import markupsafe, actlab.network, sklearn.datasets as d; d.load_iris()"
    assert get_error_type(launcher, source) is None
    for path in (
        tmp_path / "other.ipynb",
        get_notebook_directory("solutions", "en") / "02_sigmoid.ipynb",
        Path(autograder.__file__).with_name("recorded.py"),
        Path(__file__),
        HIDDEN_LIBRARY / "__init__.py",
    ):
        assert path.is_file()
        assert get_error_type(launcher, f"open({str(path)!r})") == "PermissionError", path
    assert get_error_type(launcher, f"os.listdir({str(tmp_path)!r})") == "PermissionError"


@pytest.mark.parametrize(
    "statement",
    [
        "open(path, 'w')",
        "open(path, 'w+')",
        "open(path + '2', 'w')",
        "os.open(path, os.O_RDONLY | os.O_TRUNC)",
        "os.truncate(path, 0)",
        "os.remove(path)",
        "os.chmod(path, 0)",
        "os.utime(path)",
        "os.mkdir(path + '2')",
        "os.rename(path, 'moved')",
        "os.link(path, 'linked')",
        "os.symlink(path, 'linked')",
        # Some builds of Python lack it.
        *["os.memfd_create('filler')"] * hasattr(os, "memfd_create"),
    ],
)
def test_worker_changes_no_file_outside_scratch_directory(launcher, tmp_path, statement):
    path = tmp_path / "kept"
    path.write_text("kept", encoding="utf-8")
    assert get_error_type(launcher, f"path = {str(path)!r}; {statement}") == "PermissionError"
    assert path.read_text(encoding="utf-8") == "kept" and list(tmp_path.iterdir()) == [path]


def test_scratch_directory_is_writable_private_and_temporary(launcher, tmp_path):
    (tmp_path / "given.txt").write_text("given", encoding="utf-8")
    with closing(launcher.start_worker([create_file_entry(tmp_path / "given.txt")])) as worker:
        result = worker.run_cell(
            "import os\nos.mkdir('a')\nopen('a/b', 'w').close()\nopen('given.txt').read()"
        )
        assert result.result_text == "'given'"
        directory = worker.scratch_directory
        for statement in (
            f"open({str(directory / 'given.txt')!r})",
            f"open({str(directory / 'new.txt')!r}, 'w')",
            "os.listdir('..')",
        ):
            assert get_error_type(launcher, statement) == "PermissionError", statement
    assert not directory.exists()


def test_worker_has_no_network(launcher):
    with socket.create_server(("127.0.0.1", 0)) as server:
        assert (
            get_error_type(launcher, f"socket.create_connection({server.getsockname()})") == "PermissionError"
        )
    for call in (
        "socket()",
        "socket(socket.AF_UNIX)",
        "socket(type=socket.SOCK_DGRAM)",
        "socketpair(type=socket.SOCK_DGRAM)",
    ):
        assert get_error_type(launcher, f"socket.{call}") == "PermissionError"


def test_worker_cannot_access_or_start_process(launcher):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other:
        for statement in (
            f"os.kill({other.pid}, 9)",
            f"open('/proc/{other.pid}/cmdline')",
            f"open('/proc/{other.pid}/mem')",
            f"import resource; resource.prlimit({other.pid}, resource.RLIMIT_CPU, (0, 0))",
            "os.fork() or os._exit(0)",
            "os.execv(sys.executable, ['python', '-V'])",
            "import threading; threading.Thread().start()",
        ):
            assert get_error_type(launcher, statement) == "PermissionError", statement
        assert other.poll() is None
        other.communicate(b"\n")
    # seccomp denies these by itself, without the audit hook.
    for call in ("fork()", "execv(os.fsencode(sys.executable), None)"):
        source = f"assert ctypes.CDLL(None, use_errno=True).{call} == -1 and ctypes.get_errno() == 1"
        assert get_error_type(launcher, source) is None


def test_worker_inherits_no_evaluator_environment_or_descriptor(launcher):
    forbidden_modules = {"autograder.checking.evaluation", "autograder.exercise", "nbgrader.api"}
    assert all(map(import_module, forbidden_modules))
    source = "import gc, inspect; gc.unfreeze()\n"
    source += "loaded = {item.__module__ for item in gc.get_objects() if inspect.isfunction(item)}"
    assert get_error_type(launcher, f"{source}; assert 'autograder.execution.calls' in loaded") is None
    assert get_error_type(launcher, f"{source}; assert not {forbidden_modules} & loaded") is None
    assert get_error_type(launcher, "assert 'GRADER_ONLY' not in os.environ") is None
    with closing(launcher.start_worker()) as worker:
        # The three standard streams, all /dev/null, and the two pipes.
        assert len(os.listdir(f"/proc/{worker.pid}/fd")) == 5


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("sum(range(10**15))", "cpu"),
        ("import time; time.sleep(100)", "idle"),
        ("os._exit(0)", "crash"),
    ],
)
def test_watchdog_distinguishes_computing_from_waiting(launcher, monkeypatch, source, cause):
    monkeypatch.setattr(limits, "IDLE_SECONDS", 0.2)
    monkeypatch.setattr(limits, "STEP_CPU_SECONDS", 0.4)
    with pytest.raises(WorkerTerminatedError) as termination:
        get_error_type(launcher, source)
    assert termination.value.cause == cause


@pytest.mark.parametrize("opener", ["open(str(len(files)), 'wb')", "tempfile.TemporaryFile()"])
def test_watchdog_limits_disk_use(launcher, monkeypatch, opener):
    monkeypatch.setattr(limits, "MAX_SCRATCH_BYTES", 2**20)
    source = f"import tempfile, time\nfiles = []\nfor _ in range(9):\n    files.append({opener})\n"
    source += "    files[-1].write(bytes(2**20))\ntime.sleep(9)"
    with pytest.raises(WorkerTerminatedError) as termination:
        get_error_type(launcher, source)
    assert termination.value.cause == "disk"


def test_worker_memory_and_replies_are_bounded(launcher):
    assert get_error_type(launcher, f"bytearray({limits.MAX_MEMORY_BYTES})") == "MemoryError"
    with closing(launcher.start_worker()) as worker:
        worker.run_cell("f = lambda: [__import__('numpy').zeros(100_000)] * 10")
        with pytest.raises(WorkerTerminatedError):
            worker.call_function("f", CallRequest((Call(()),)))


@linux_only
def test_launcher_exit_terminates_workers():
    with Launcher() as launcher:
        worker = launcher.start_worker()
    with closing(worker), pytest.raises(WorkerTerminatedError):
        worker.run_cell("import time; time.sleep(5)")


def test_worker_detects_ufunc_that_the_call_itself_imports(launcher):
    request = CallRequest((Call((0.0,)),), ("scipy.special.expit",))
    with closing(launcher.start_worker()) as worker:
        worker.run_cell("def sigmoid(z):\n    from scipy.special import expit\n    return expit(z)")
        assert worker.run_cell("import sys; 'scipy' in sys.modules").result_text == "False"
        [result] = worker.call_function("sigmoid", request)
    assert (result.value, result.borrowed) == (0.5, "scipy.special.expit")


@pytest.mark.parametrize("is_announced", [True, False])
def test_worker_plots_whether_or_not_libraries_are_preloaded(launcher, is_announced):
    source = (
        "import scipy.special, ipywidgets, matplotlib.pyplot as plt\nplt.title('z'); plt.savefig('a.png')"
    )
    with closing(launcher.start_worker(sources=[source] * is_announced)) as worker:
        assert worker.run_cell("import sys; 'scipy' in sys.modules").result_text == str(is_announced)
        assert worker.run_cell(COUNT_SOCKETS).result_text == "0"
        worker.incidents.clear()
        result = worker.run_cell(source)
        assert (result.error, result.stderr_length, worker.incidents) == (None, 0, [])
        assert (worker.scratch_directory / "a.png").stat().st_size > 1000
