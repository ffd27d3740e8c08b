"""Enforcing a worker's time, memory and disk limits from outside its process."""

import os
import sys
import threading
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Literal

import psutil

from autograder.sandbox import limits

type TerminationCause = Literal["cpu", "idle", "memory", "disk", "crash"]
_POLL_INTERVAL_SECONDS = 0.05
_POLLS_PER_DISK_CHECK = 5


class Watchdog:
    """Polls the process `pid` on a thread, and kills it when it exceeds a limit."""

    def __init__(self, pid: int, scratch_directory: Path) -> None:
        self._process, self._scratch_directory = psutil.Process(pid), scratch_directory
        self._idle_seconds = 0.0
        self._is_stopped = threading.Event()
        # The CPU time at which the current request times out; None while the worker waits for the grader.
        self.cpu_deadline: float | None = None
        # As of the last poll, so that reading it is cheap, and possible after the process has exited.
        self.cpu_seconds = 0.0
        self.termination_cause: TerminationCause = "crash"
        threading.Thread(target=self._poll_limits, daemon=True).start()

    def kill_process(self) -> None:
        self._is_stopped.set()
        with suppress(psutil.Error):
            self._process.kill()

    def _poll_limits(self) -> None:
        with suppress(psutil.Error):
            for poll_count in count(1):
                if self._is_stopped.wait(_POLL_INTERVAL_SECONDS):
                    return
                if cause := self._find_exceeded_limit(poll_count % _POLLS_PER_DISK_CHECK == 0):
                    self.termination_cause = cause
                    self.kill_process()

    def _find_exceeded_limit(self, check_disk: bool) -> TerminationCause | None:
        previous_seconds, self.cpu_seconds = self.cpu_seconds, sum(self._process.cpu_times()[:2])
        if self._process.memory_info().rss > limits.MAX_MEMORY_BYTES:
            return "memory"
        if check_disk and self._exceeds_disk_limit():
            return "disk"
        if (deadline := self.cpu_deadline) is None:
            return None
        if self.cpu_seconds > deadline:
            return "cpu"
        # Linux reports a process that waits for a core as running. Idle time is the poll count times the
        # poll interval, so system suspend is excluded.
        is_runnable = sys.platform == "linux" and self._process.status() == psutil.STATUS_RUNNING
        if self.cpu_seconds == previous_seconds and not is_runnable:
            self._idle_seconds += _POLL_INTERVAL_SECONDS
        return "idle" if self._idle_seconds > limits.IDLE_SECONDS else None

    def _exceeds_disk_limit(self) -> bool:
        # The total written also bounds files that are deleted but still open.
        if sys.platform == "linux" and self._process.io_counters().write_chars > 5 * limits.MAX_SCRATCH_BYTES:
            return True
        file_count = byte_count = 0
        for parent, directory_names, file_names in os.walk(self._scratch_directory):
            file_count += len(directory_names) + len(file_names)
            for name in file_names:
                with suppress(OSError):
                    byte_count += os.lstat(os.path.join(parent, name)).st_size
            if byte_count > limits.MAX_SCRATCH_BYTES or file_count > limits.MAX_SCRATCH_FILE_COUNT:
                return True
        return False
