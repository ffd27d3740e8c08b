"""Discarding what one thread prints. `redirect_stdout` affects all threads, and races between them."""

import sys
import threading
from typing import Any


class _ThreadState(threading.local):
    depth = 0


_thread_state = _ThreadState()


def is_output_suppressed() -> bool:
    return _thread_state.depth > 0


class _FilteredStream:
    """Forwards everything to `stream`, except text from a thread that is inside `SuppressedOutput`."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        return len(text) if is_output_suppressed() else self._stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


class SuppressedOutput:
    """A context manager that discards the current thread's writes to `sys.stdout`."""

    def __enter__(self) -> None:
        # Only the main thread assigns sys.stdout, so no thread can restore a stream that another replaced.
        if type(sys.stdout) is not _FilteredStream and threading.current_thread() is threading.main_thread():
            sys.stdout = _FilteredStream(sys.stdout)
        _thread_state.depth += 1

    def __exit__(self, *_: object) -> None:
        _thread_state.depth -= 1
