"""The fork server, on Linux. It forks workers, and never sees what they are sent."""

import gc
import json
import os
import shutil
import signal
import socket
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from autograder.execution.calls import Call, CallRequest, LocalExecutor
from autograder.sandbox.protocol import FORKSERVER_READY, decode_message, encode_message

# The grader waits for FORKSERVER_READY, so the modules that import IPython are loaded after it is sent.
if TYPE_CHECKING:
    from autograder.sandbox.confinement import Confinement
    from autograder.sandbox.shell import WorkerShell

_MAX_MESSAGE_BYTES = 2**17
_COMMON_IMPORTS = "import numpy.linalg, numpy.random, actlab.explore"
_LARGE_IMPORTS = """
import scipy.special, ipywidgets, matplotlib.pyplot
matplotlib.pyplot.close(matplotlib.pyplot.figure())
"""


def run_forkserver(is_confined: bool) -> None:
    """Fork a worker for each message on standard input, a socket.

    A message has two pipes and a list: whether to load the large libraries, the scratch directory, and then
    the hidden paths.
    """
    control = socket.socket(fileno=0)
    matplotlib_directory = Path("matplotlib").resolve()
    matplotlib_directory.mkdir()
    confinement = None
    if is_confined:
        try:
            from autograder.sandbox.confinement import Confinement

            confinement = Confinement(matplotlib_directory)
        except Exception as error:
            control.send(f"{type(error).__name__}: {error}".encode())
            return
    try:
        control.send(FORKSERVER_READY)
        _copy_font_cache(matplotlib_directory)
        os.environ["MPLCONFIGDIR"] = str(matplotlib_directory)
        _serve_forks(control, _create_warm_shell(), confinement, has_large_libraries=False)
    finally:
        # The grader has exited. The process group holds only the servers and their workers.
        os.killpg(os.getpgrp(), signal.SIGKILL)


def _copy_font_cache(directory: Path) -> None:
    """Without this cache, matplotlib lists the fonts in a thread, which a worker may not start.

    A child process copies it, because a loaded matplotlib makes each later fork slower.
    """
    if pid := os.fork():
        os.waitpid(pid, 0)
        return
    try:
        # The import creates the cache if it is missing.
        import matplotlib.font_manager

        for path in Path(matplotlib.get_cachedir()).glob("fontlist-*.json"):
            shutil.copy(path, directory)
    finally:
        os._exit(0)


def _serve_forks(
    control: socket.socket, shell: WorkerShell, confinement: Confinement | None, has_large_libraries: bool
) -> None:
    """The large libraries slow every fork, so their requests go to a second server, forked on demand."""
    from autograder.sandbox.server import serve_requests

    gc.freeze()
    gc.enable()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    second_server: socket.socket | None = None
    while True:
        message, pipes, _, _ = socket.recv_fds(control, _MAX_MESSAGE_BYTES, 2)
        if not pipes:
            return
        needs_large_libraries, scratch_directory, *hidden_paths = json.loads(message)
        confine = confinement.prepare(tuple(hidden_paths)) if confinement else None
        if needs_large_libraries and not has_large_libraries:
            if second_server is None:
                second_server, second_control = socket.socketpair(type=socket.SOCK_SEQPACKET)
                if os.fork() == 0:
                    # Standard input stays open, so that no later pipe gets its descriptor.
                    os.dup2(second_control.fileno(), control.fileno())
                    for descriptor in (*pipes, second_server.detach(), second_control.detach()):
                        os.close(descriptor)
                    exec(_LARGE_IMPORTS, {})
                    return _serve_forks(control, shell, confinement, has_large_libraries=True)
                second_control.close()
            socket.send_fds(second_server, [message], pipes)
        elif os.fork() == 0:
            try:
                control.detach()
                if second_server:
                    second_server.close()
                serve_requests(shell, pipes[0], pipes[1], scratch_directory, confine)
            finally:
                os._exit(0)
        for pipe in pipes:
            os.close(pipe)


def _create_warm_shell() -> WorkerShell:
    """Do once what is slow the first time, so that no worker pays for it. The shell's state stays new."""
    from autograder.sandbox.shell import create_shell

    shell = create_shell()
    exec(_COMMON_IMPORTS, {})
    request = encode_message(CallRequest((Call((np.zeros(2),)),) * 20))
    for _ in range(10):
        shell.run_cell("try:\n    pass\nfinally:\n    pass")
        encode_message(LocalExecutor(np.exp).run(decode_message(request)))
    return shell
