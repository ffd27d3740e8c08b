"""Runs a figure's slow updates in a background thread. A new request cancels the previous one."""

from collections.abc import Callable, Iterator
from threading import Event, Thread
from time import perf_counter, sleep
from typing import Any

from IPython import get_ipython

from actlab.live.idle_queue import IdleQueue

SECONDS_PER_FRAME = 1 / 30
# A queued figure may be off the screen, so it leaves the processor to training.
SECONDS_PER_QUEUED_FRAME = 1 / 8
_POLL_INTERVAL_SECONDS = 0.05


class FrameScheduler:
    """Calls `render_frame` for an iterator's first and last captions, and rate-limits the others."""

    def __init__(self, render_frame: Callable[[str], None]) -> None:
        self._render_frame = render_frame
        self._request_id = 0
        self._thread: Thread | None = None
        # Once it is set, the latest thread no longer waits in an `IdleQueue`.
        self._bypass_queue = Event()

    def start_frames(self, captions: Iterator[str], queue: IdleQueue | None = None) -> None:
        """With `queue`, advance `captions` only when it allows, or once `wait` has been called."""
        self.cancel_frames()
        self._bypass_queue = Event()
        if queue:
            queue.add_job(self)
        arguments = captions, self._request_id, self._thread, queue, self._bypass_queue
        self._thread = Thread(target=self._run_frames, args=arguments, daemon=True)
        self._thread.start()

    def cancel_frames(self) -> None:
        self._request_id += 1
        self._bypass_queue.set()

    def wait(self) -> None:
        self._bypass_queue.set()
        if self._thread is not None:
            self._thread.join()

    @property
    def is_running(self) -> bool:
        return self._thread is not None and self._thread.is_alive()

    def _run_frames(
        self,
        captions: Iterator[str],
        request_id: int,
        previous_thread: Thread | None,
        queue: IdleQueue | None,
        bypass_queue: Event,
    ) -> None:
        # Two threads must not update the same artists concurrently.
        if previous_thread is not None:
            previous_thread.join()
        pending_caption, next_frame_time = None, 0.0
        frame_seconds = SECONDS_PER_QUEUED_FRAME if queue else SECONDS_PER_FRAME
        try:
            while request_id == self._request_id:
                if queue and not bypass_queue.is_set() and not queue.may_run(self):
                    bypass_queue.wait(_POLL_INTERVAL_SECONDS)
                    continue
                caption = next(captions, None)
                if caption is None:
                    if pending_caption is not None:
                        self._render_frame(pending_caption)
                    return
                if not caption:
                    continue
                pending_caption = caption
                if request_id == self._request_id and (now := perf_counter()) >= next_frame_time:
                    self._render_frame(caption)
                    # Limit rendering to half of the elapsed time, leaving the rest for computation.
                    next_frame_time = now + max(frame_seconds, 2 * (perf_counter() - now))
                    pending_caption = None
                    # Release the GIL so that the kernel's I/O thread can send the frame.
                    sleep(0.001)
        finally:
            if queue:
                queue.remove_job(self)


def register_cell_rerun_callback(callback: Callable[[], None]) -> None:
    """Call `callback` once, before the next execution of the current cell."""
    shell: Any = get_ipython()
    if not hasattr(shell, "get_parent"):
        return
    request = shell.get_parent()
    cell_id, source = request.get("metadata", {}).get("cellId"), request.get("content", {}).get("code")

    def handle_pre_run_cell(info: Any) -> None:
        # If the front end sends no ids, the source identifies the cell.
        if info.cell_id == cell_id and (cell_id or info.raw_cell == source):
            shell.events.unregister("pre_run_cell", handle_pre_run_cell)
            callback()

    shell.events.register("pre_run_cell", handle_pre_run_cell)
