"""Inside the worker: run the cells and calls that the grader requests, and report what happened."""

import io
import os
import random
import sys
import tempfile
from collections.abc import Callable
from dataclasses import astuple
from typing import IO, Any

import numpy as np

from autograder.execution.calls import LocalExecutor
from autograder.sandbox import limits
from autograder.sandbox.incidents import IncidentMonitor, pop_incidents
from autograder.sandbox.notebook_api import NotebookApi
from autograder.sandbox.protocol import decode_message, encode_message
from autograder.sandbox.shell import OutputStream, WorkerShell


def serve_requests(
    shell: WorkerShell,
    request_descriptor: int,
    reply_descriptor: int,
    scratch_directory: str,
    confine: Callable[[str], None] | None = None,
) -> None:
    null_descriptor = os.open(os.devnull, os.O_RDWR)
    for standard_descriptor in (0, 1, 2):
        os.dup2(null_descriptor, standard_descriptor)
    os.close(null_descriptor)
    os.chdir(scratch_directory)
    os.environ["HOME"] = tempfile.tempdir = scratch_directory
    _set_resource_limits()
    if confine:
        confine(scratch_directory)
    if sys.platform == "win32":
        from IPython.core.async_helpers import get_asyncio_loop

        # Its loop connects a pair of loopback sockets, which the monitor would deny.
        get_asyncio_loop()
    sys.path.insert(0, "")
    random.seed(0)
    np.random.seed(0)
    with open(request_descriptor, "rb") as requests, open(reply_descriptor, "wb") as replies:
        server = _RequestServer(shell, requests, replies)
        IncidentMonitor(shell.user_ns, scratch_directory).install()
        server.serve(os.getpid())


class _RequestServer:
    def __init__(self, shell: WorkerShell, requests: IO[bytes], replies: IO[bytes]) -> None:
        self._shell, self._requests, self._replies = shell, requests, replies
        self._api = NotebookApi(shell.user_ns, lambda kind, name: self.serve(["query", kind, name]))
        self._api.install()
        self._stdout, self._stderr = OutputStream(), OutputStream()
        sys.stdin, sys.stdout, sys.stderr = io.StringIO(), self._stdout, self._stderr

    def serve(self, message: Any) -> Any:
        """Send `message`, then handle requests until the grader responds to it or closes the pipe."""
        while True:
            self._replies.write(encode_message(message))
            self._replies.flush()
            if not (line := self._requests.readline()):
                os._exit(0)
            reply: Any = None
            match decode_message(line):
                case ["response", value]:
                    return value
                case ["chdir", path]:
                    os.chdir(path)
                case ["run", source, statement_index, watched_names]:
                    reply = self._run_cell(source, statement_index, watched_names)
                case ["call", name, request]:
                    self._api.cached_origins.clear()
                    namespace = self._shell.user_ns
                    reply = LocalExecutor(namespace.get(name), namespace).run(request)
            message = ["reply", reply, pop_incidents()]

    def _run_cell(self, source: str, statement_index: int | None, watched_names: list[str]) -> list[Any]:
        """Return the fields of a `CellResult`."""
        shell = self._shell
        previous_values = {name: shell.user_ns.get(name) for name in watched_names}
        self._api.cached_origins.clear()
        self._stdout.length = self._stderr.length = 0
        # Cells follow each other faster than a directory's modification time changes.
        sys.path_importer_cache.pop(os.getcwd(), None)
        shell.execute_cell(source, statement_index)
        return [
            shell.error and astuple(shell.error),
            shell.result_text,
            self._stdout.length,
            self._stderr.length,
            shell.statement_count,
            [name for name, value in previous_values.items() if shell.user_ns.get(name) is not value],
        ]


def _set_resource_limits() -> None:
    """The grader polls time, memory and disk use from outside; these limits hold between its polls."""
    if sys.platform == "win32":
        return
    import resource

    requested_limits = {
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_CPU: limits.PROCESS_CPU_SECONDS,
        resource.RLIMIT_FSIZE: limits.MAX_SCRATCH_BYTES,
    }
    if sys.platform == "linux":
        requested_limits |= {
            resource.RLIMIT_DATA: limits.MAX_MEMORY_BYTES,
            # Large libraries map far more memory than they access.
            resource.RLIMIT_AS: 16 * limits.MAX_MEMORY_BYTES,
            resource.RLIMIT_NOFILE: 256,
        }
    for kind, limit in requested_limits.items():
        if (hard_limit := resource.getrlimit(kind)[1]) != resource.RLIM_INFINITY:
            limit = min(limit, hard_limit)
        resource.setrlimit(kind, (limit, limit))
