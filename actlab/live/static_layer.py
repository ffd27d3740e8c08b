"""The static layer of an interactive figure: laid out once, and cached per axes and legend."""

from collections.abc import Generator, Sequence
from contextlib import contextmanager

import ipywidgets as widgets
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from actlab.live import render
from actlab.live.widget_factory import create_widget


class StaticLayer:
    """Renders the axes and legends of `figure` without `dynamic_artists`."""

    def __init__(self, figure: Figure, dynamic_artists: Sequence[Artist]) -> None:
        self.widget = create_widget(widgets.HTML)
        self._figure, self._dynamic_artists = figure, dynamic_artists
        self._svg_cache: dict[Artist, str] = {}

    def freeze_layout(self) -> None:
        """Run the layout engine once and disable it, so that the static and dynamic layers stay aligned."""
        if engine := self._figure.get_layout_engine():
            with render.RENDER_LOCK, self._hide_dynamic_artists():
                engine.execute(self._figure)
        self._figure.set_layout_engine("none")

    def invalidate_cache(self, *artists: Artist) -> None:
        """Render `artists` again with the next frame. Call it after changing their limits or labels."""
        for artist in artists:
            self._svg_cache.pop(artist, None)

    def update_widget(self) -> None:
        artists = [*self._figure.axes, *self._figure.legends]
        if self._svg_cache.keys() != set(artists):
            with self._hide_dynamic_artists():
                self._svg_cache = {
                    artist: self._svg_cache.get(artist) or render.render_artists(self._figure, [artist])
                    for artist in artists
                }
            self.widget.value = render.wrap_in_svg(self._figure, "".join(self._svg_cache.values()))

    @contextmanager
    def _hide_dynamic_artists(self) -> Generator[None]:
        visible_artists = [artist for artist in self._dynamic_artists if artist.get_visible()]
        for artist in visible_artists:
            artist.set_visible(False)
        try:
            yield
        finally:
            for artist in visible_artists:
                artist.set_visible(True)
