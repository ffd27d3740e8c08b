"""An interactive figure: a static layer, and a dynamic layer rendered whenever a control changes."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import wraps
from html import escape
from inspect import isgeneratorfunction
from typing import Any, Self

import ipywidgets as widgets
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from threadpoolctl import threadpool_limits

from actlab.language import localize_text
from actlab.live import render
from actlab.live.figure import FrameFigure
from actlab.live.follower import ErrorPanel, FigureFollower, FigurePanel
from actlab.live.frames import FrameScheduler
from actlab.live.guard import StudentFunctionError, format_exception, format_message_html, origin_note
from actlab.live.idle_queue import IdleQueue, get_idle_queue
from actlab.live.inputs import FigureInputs
from actlab.live.notebook_state import format_stale_message, get_notebook_state
from actlab.live.panel import SNAPSHOTS_VARIABLE, PanelScript, create_row
from actlab.live.static_layer import StaticLayer
from actlab.live.style import apply_plot_style, localize_ticks
from actlab.live.svg_renderer import SMOOTH_IMAGE_GID
from actlab.live.widget_factory import create_widget
from actlab.resolved_function import Origin

WIDTH_INCHES = 7.2

type UpdateCallback = Callable[..., str | Iterator[str]]


class View(FigurePanel):
    def __init__(
        self,
        title: str,
        column_count: int = 1,
        row_count: int = 1,
        height: float = 3.0,
        **subplot_options: Any,
    ) -> None:
        """Pass `subplot_options` to `Figure.subplots`. If `column_count` is 0, create no axes."""
        super().__init__(title)
        self.figure = FrameFigure((WIDTH_INCHES, height))
        self.axes: list[Axes] = (
            list(self.figure.subplots(row_count, column_count, squeeze=False, **subplot_options).flat)
            if column_count
            else []
        )
        self.controls: dict[str, widgets.ValueWidget] = {}
        self.caption = ""
        self.origins: dict[str, Origin] = {}
        self.frame_scheduler = FrameScheduler(self._render_frame)
        self._update_frame: UpdateCallback = lambda: ""
        self._toolbar: Sequence[widgets.Widget] = ()
        self._dynamic_artists: list[Artist] = []
        self.static_layer = StaticLayer(self.figure, self._dynamic_artists)
        self._dynamic_layer = create_widget(widgets.HTML)
        self._origin_widget = create_widget(widgets.HTML)
        self._shadowed_names: list[str] = []
        self._is_outdated = False
        self._idle_queue: IdleQueue | None = None

    def add_dynamic_artist[AnyArtist: Artist](self, artist: AnyArtist) -> AnyArtist:
        """Add `artist`, which `update_frame` modifies, to the dynamic layer above the static one."""
        self._dynamic_artists.append(artist)
        return artist

    def add_line(self, axes: Axes, *plot_format: str, **style: Any) -> Line2D:
        """Add an empty dynamic line, or markers if `plot_format` is a marker such as "o"."""
        return self.add_dynamic_artist(axes.plot([], [], *plot_format, **style)[0])

    def add_image(self, axes: Axes, smooth: bool = True, is_static: bool = False, **style: Any) -> AxesImage:
        """Add an empty image with row 0 at the bottom. Pass `extent`, `cmap`, `vmin` and `vmax`."""
        options: dict[str, Any] = {
            "origin": "lower",
            "aspect": "auto",
            "gid": SMOOTH_IMAGE_GID if smooth else None,
        }
        image = axes.imshow(np.zeros((1, 1)), **options | style)
        return image if is_static else self.add_dynamic_artist(image)

    def add_legend(self, column_count: int = 4, **options: Any) -> None:
        """Add one legend for all axes, above them so that no dynamic artist covers it."""
        entries: dict[str, Any] = {}
        for axes in self.figure.axes:
            handles, labels = axes.get_legend_handles_labels()
            entries |= dict(zip(labels, handles, strict=True))
        self.figure.legend(
            entries.values(), entries.keys(), loc="outside upper center", ncols=column_count, **options
        )

    def bind_controls(
        self, update_frame: UpdateCallback, toolbar: Sequence[widgets.Widget] = (), /, **controls: Any
    ) -> Self:
        """Call `update_frame` with the values of `controls`, initially and on every change.

        `update_frame` modifies the dynamic artists and returns a caption, which is also the alt text. If it
        is slow, it must be a generator that yields a caption per frame: it then runs in a background thread
        and is cancelled at its next yield when a control changes. An empty caption renders no frame and only
        allows cancellation. `toolbar` replaces the default row of controls.
        """
        self._update_frame, self.controls = update_frame, controls
        self._toolbar = toolbar or [create_row(*controls.values())]
        return self

    def set_controls(self, **values: Any) -> Self:
        """Assign `values` to the named controls, and wait for the last frame."""
        for name, value in values.items():
            self.controls[name].value = value
        self.frame_scheduler.wait()
        return self

    @property
    def runs_in_background(self) -> bool:
        return isgeneratorfunction(self._update_frame)

    def refresh_frame(self, _change: Any = None) -> None:
        if self._is_outdated:
            return
        if self.runs_in_background:
            self._start_frames(self._generate_captions())
        else:
            self._render_frame(_get_last_caption(self._generate_captions()))

    def stop_frames(self) -> None:
        self.frame_scheduler.cancel_frames()

    def mark_outdated(self) -> None:
        self._is_outdated, self._origin_widget.value = True, ""
        self.stop_frames()

    def prepare_replacement(self) -> None:
        """Undo any change to the explorer's arguments that its next view should not see."""

    def create_children(self) -> list[widgets.Widget]:
        layers = create_widget(
            widgets.Box, "actlab-layers", children=[self.static_layer.widget, self._dynamic_layer]
        )
        note = origin_note(self.origins)
        if self._shadowed_names:
            note += localize_text(
                " This is the earlier {names}: another cell has since reused the name.",
                " To wcześniejsza wersja {names}: inna komórka użyła potem tej samej nazwy.",
                names=", ".join(self._shadowed_names),
            )
        self._origin_widget.value = f'<div class="actlab-origin"><i>{escape(note)}</i></div>'
        return [*self._toolbar, layers, *self._create_visibility_scripts(), self._origin_widget]

    def render_snapshot(self) -> tuple[bytes, str]:
        return render.render_png(self.figure), f"{self.title}. {self.caption}"

    def _initialize_display(self) -> None:
        if self.runs_in_background:
            # On matrices this small, additional BLAS threads only busy-wait and slow down the browser.
            threadpool_limits(1, "blas")
        state = get_notebook_state()
        # A snapshot, or a script, needs the last frame. A notebook gets the first, and the rest when idle.
        if state and self.runs_in_background and not os.environ.get(SNAPSHOTS_VARIABLE):
            self._idle_queue = get_idle_queue(state)
        captions = self._generate_captions()
        caption = next(filter(None, captions)) if self._idle_queue else _get_last_caption(captions)
        localize_ticks(self.figure)
        self.static_layer.freeze_layout()
        self._render_frame(caption)
        for control in self.controls.values():
            control.observe(self.refresh_frame, "value")
        if self._idle_queue:
            self._start_frames(captions, self._idle_queue)

    def _start_frames(self, captions: Iterator[str], queue: IdleQueue | None = None) -> None:
        # A frame computed while a cell redefines a helper may mix two versions, so it is not shown.
        self.frame_scheduler.start_frames(
            (
                "" if caption and self.follower and self.follower.is_code_changing() else caption
                for caption in captions
            ),
            queue,
        )

    def _create_visibility_scripts(self) -> list[widgets.Widget]:
        """Return the script that tells the idle queue whether this view is on the screen."""
        if not (queue := self._idle_queue):
            return []
        script = PanelScript(action="reportVisibility")
        script.on_msg(lambda _, message, __: queue.set_visibility(self.frame_scheduler, message["isVisible"]))
        return [script]

    def _generate_captions(self) -> Iterator[str]:
        self.error_message = ""
        values = {name: control.value for name, control in self.controls.items()}
        try:
            # Several explorers demonstrate overflow, so suppress NumPy's warnings.
            with np.errstate(all="ignore"):
                result = self._update_frame(**values)
            frames = iter([result]) if isinstance(result, str) else result
            while True:
                with np.errstate(all="ignore"):
                    caption = next(frames, None)
                if caption is None:
                    return
                yield caption
        except Exception as error:
            self.error_message = _format_student_error(error, self.origins)
            yield self.error_message

    def _render_frame(self, caption: str) -> None:
        self.caption = caption
        with np.errstate(all="ignore"):
            visible_artists = [
                artist for artist in self._dynamic_artists if artist.axes and artist.axes.get_visible()
            ]
            artists = [] if self.error_message else sorted(visible_artists, key=Artist.get_zorder)
            svg = render.wrap_in_svg(self.figure, render.render_artists(self.figure, artists))
            # Update both layers consecutively so that the browser repaints once.
            self.static_layer.update_widget()
        self._dynamic_layer.value = (
            f'<div role="img" aria-label="{escape(f"{self.title}. {caption}")}">{svg}</div>'
            f'<div class="actlab-caption{" actlab-fault" if self.error_message else ""}">'
            f"{format_message_html(caption) if self.error_message else escape(caption)}</div>"
        )


def explorer[**Arguments](create_view: Callable[Arguments, View]) -> Callable[Arguments, View | ErrorPanel]:
    """Decorate `create_view` so that its function arguments are guarded and its view is rendered.

    In a notebook, `create_view` is called again with the same arguments when one of those functions changes.
    """

    def create_panel(inputs: FigureInputs, previous_view: View | None) -> View | ErrorPanel:
        if inputs.stale_names:
            return ErrorPanel(format_stale_message(inputs.stale_names[0]))
        if previous_view:
            previous_view.prepare_replacement()
        with apply_plot_style():
            try:
                with np.errstate(all="ignore"):
                    view = create_view(*inputs.arguments, **inputs.options)
            except Exception as error:
                return ErrorPanel(_format_student_error(error, inputs.origins))
            view.origins, view._shadowed_names = inputs.origins, inputs.shadowed_names
            if previous_view:
                _copy_control_values(previous_view.controls, view.controls)
            view._initialize_display()
        return view

    @wraps(create_view)
    def run_explorer(*arguments: Any, **options: Any) -> View | ErrorPanel:
        inputs = FigureInputs(arguments, options)
        panel = create_panel(inputs, None)
        if state := get_notebook_state():
            panel.follower = FigureFollower(panel, inputs, create_panel, state)
        return panel

    return run_explorer


def _copy_control_values(sources: Mapping[str, Any], targets: Mapping[str, Any]) -> None:
    for name in sources.keys() & targets.keys():
        # An option's value may hold the previous version of a function, so its index is copied.
        if not hasattr(targets[name], "options"):
            targets[name].value = sources[name].value
        elif len(targets[name].options) == len(sources[name].options):
            targets[name].index = sources[name].index


def _get_last_caption(captions: Iterator[str]) -> str:
    return deque(captions, maxlen=1)[0]


def _format_student_error(error: Exception, origins: dict[str, Origin]) -> str:
    if isinstance(error, StudentFunctionError):
        return str(error)
    if "student" not in origins.values():
        raise error
    return localize_text(
        "The figure could not be drawn from what your code returned ({error}).",
        "Z tego, co zwrócił twój kod, nie udało się narysować wykresu ({error}).",
        error=format_exception(error),
    )
