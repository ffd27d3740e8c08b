"""The playground's view: its buttons, dropdowns and figure, and the training and rendering loop."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from html import escape
from importlib.resources import files
from time import perf_counter, sleep
from typing import Any

import ipywidgets as widgets

from actlab.activations import Activation
from actlab.language import localize_text
from actlab.live.frames import SECONDS_PER_FRAME
from actlab.live.panel import get_style_widget
from actlab.live.style import apply_plot_style
from actlab.live.view import View
from actlab.live.widget_factory import create_widget
from actlab.playground.captions import format_caption
from actlab.playground.experiment import Experiment, compute_diagnostics
from actlab.playground.figure import PlaygroundFigure
from actlab.playground.form import SettingsForm, create_box
from actlab.playground.settings import Settings

_CSS = files("actlab.playground").joinpath("playground.css").read_text(encoding="utf-8")
# Training's minimum time relative to drawing's, so that it still advances when frames are slow.
MIN_TRAINING_RATIO = 0.75


class Playground(View):
    """`settings.epochs` is the epoch that the experiment has reached or must be trained to."""

    def __init__(
        self,
        settings: Settings,
        activation_registry: Mapping[str, Activation],
        layer_functions: Mapping[str, Any],
        argument_sources: Sequence[str],
    ) -> None:
        super().__init__(localize_text("Playground", "Poligon doświadczalny"), column_count=0)
        self.figure.set_layout_engine("none")
        self.settings, self._activation_registry, self._layer_functions, self._argument_sources = (
            settings,
            activation_registry,
            layer_functions,
            argument_sources,
        )
        self.experiment: Experiment | None = None
        self._initial_epoch_count = settings.epochs
        self.is_playing = False
        self.buttons = {
            "play": _create_button("", "", self._toggle_playing, self._apply_edit),
            "step": _create_button(
                localize_text("Step", "Krok"), "step-forward", self._step_one_epoch, self._apply_edit
            ),
            "reset": _create_button(
                localize_text("Reset", "Od nowa"), "undo", self._pause_and_restart, self._apply_edit
            ),
            "reseed": _create_button(
                localize_text("New weights", "Nowe wagi"), "random", self._increment_seed, self._apply_edit
            ),
        }
        self.buttons["play"].add_class("playground-play")
        self._form = SettingsForm(settings, activation_registry, self._apply_edit)
        self._code_widget = create_widget(widgets.HTML)
        self._set_playing(False)
        self._playground_figure = PlaygroundFigure(self)
        self._playground_figure.reset_artists(settings, activation_registry)
        self.bind_controls(self._generate_frames, [*self._form.rows, create_box(*self.buttons.values())])

    @property
    def code(self) -> str:
        return self.settings.format_call(self._argument_sources)

    def set_controls(self, **values: Any) -> Playground:
        for name, value in values.items():
            self._form.dropdowns[name].value = value
        if not self.is_playing:
            self.frame_scheduler.wait()
        return self

    def create_children(self) -> list[widgets.Widget]:
        style = get_style_widget("playground", _CSS)
        children = [*super().create_children(), self._code_widget, style]
        return [create_widget(widgets.VBox, "playground", children=children)]

    def mark_outdated(self) -> None:
        super().mark_outdated()
        self._set_playing(False)

    def prepare_replacement(self) -> None:
        """Keep the chosen settings, but not the played epochs, which the next view would have to train."""
        self.frame_scheduler.wait()
        if self.settings.epochs != self._initial_epoch_count:
            self.settings.reset_to_first_epoch()

    def _apply_edit(self, edit: Callable[[], None], restart: bool = False) -> None:
        """Stop the training thread, call `edit` and render again. All controls use this method."""
        self.frame_scheduler.cancel_frames()
        self.frame_scheduler.wait()
        edit()
        if restart:
            self._restart_experiment()
        self.refresh_frame()

    def _set_playing(self, is_playing: bool) -> None:
        self.is_playing = is_playing
        button = self.buttons["play"]
        with button.hold_sync():
            button.description = (
                localize_text("Pause", "Pauza") if is_playing else localize_text("Play", "Start")
            )
            button.icon = "pause" if is_playing else "play"

    def _toggle_playing(self) -> None:
        if not self.is_playing and self.experiment and self.experiment.is_finished:
            self._restart_experiment()
        self._set_playing(not self.is_playing)

    def _step_one_epoch(self) -> None:
        if not self.is_playing and self.experiment and not self.experiment.is_finished:
            self.settings.epochs += 1
        self._set_playing(False)

    def _pause_and_restart(self) -> None:
        self._set_playing(False)
        self._restart_experiment()

    def _increment_seed(self) -> None:
        self.settings.seed += 1
        self._restart_experiment()

    def _restart_experiment(self) -> None:
        self.settings.reset_to_first_epoch()
        self.experiment = None
        with apply_plot_style():
            self._playground_figure.reset_artists(self.settings, self._activation_registry)

    def _generate_frames(self) -> Iterator[str]:
        try:
            if self.experiment is None:
                self.experiment = Experiment(self.settings, self._activation_registry, self._layer_functions)
                if self.is_playing or self.settings.epochs:
                    # This frame remains visible if the run diverges before the next one.
                    self._update_code_widget()
                    yield self._update_figure(self.experiment)
            experiment = self.experiment
            while experiment.epoch < self.settings.epochs and not experiment.is_finished:
                experiment.train_chunk()
                yield ""
            if self.is_playing:
                self._update_code_widget()
                yield from self._generate_playing_frames(experiment)
        except Exception:
            self._set_playing(False)
            raise
        self._set_playing(False)
        self._update_code_widget()
        yield self._update_figure(experiment)

    def _generate_playing_frames(self, experiment: Experiment) -> Iterator[str]:
        update_seconds = render_seconds = 0.0
        while not experiment.is_finished:
            frame_time = perf_counter() + max(SECONDS_PER_FRAME - render_seconds, render_seconds)
            min_training_seconds = MIN_TRAINING_RATIO * (update_seconds + render_seconds)
            training_deadline = max(frame_time - update_seconds, perf_counter() + min_training_seconds)
            # One epoch per frame at first, and one more for every 100 completed epochs.
            target_epoch = experiment.epoch + 1 + experiment.epoch // 100
            while experiment.epoch < target_epoch and not experiment.is_finished:
                chunk_start = perf_counter()
                experiment.train_chunk()
                # Stop at the end of the chunk that is nearest to the deadline.
                now = perf_counter()
                if now + (now - chunk_start) / 2 > training_deadline:
                    break
            # A started epoch keeps its hyperparameters until it ends, so that `code` reproduces the run.
            self.settings.epochs = experiment.epoch + experiment.is_mid_epoch
            update_start = perf_counter()
            caption = self._update_figure(experiment)
            update_seconds = perf_counter() - update_start
            if (remaining_seconds := frame_time - perf_counter()) > 0:
                sleep(remaining_seconds)
            render_start = perf_counter()
            yield caption
            render_seconds = perf_counter() - render_start

    def _update_figure(self, experiment: Experiment) -> str:
        run_diagnostics = [compute_diagnostics(run) for run in experiment.runs]
        self._playground_figure.update_artists(experiment, run_diagnostics, self.is_playing)
        return format_caption(experiment, run_diagnostics)

    def _update_code_widget(self) -> None:
        label = localize_text("This line repeats the run:", "Ten wiersz powtarza przebieg:")
        if self.is_playing:
            label = localize_text(
                "Pause, and this line will catch up:", "Po zatrzymaniu ten wiersz się uaktualni:"
            )
        self._code_widget.value = (
            f'<div class="playground-code">{label} <code>{escape(self.code)}</code></div>'
        )


def _create_button(
    label: str, icon: str, edit: Callable[[], None], apply_edit: Callable[..., None]
) -> widgets.Button:
    button = create_widget(widgets.Button, description=label, icon=icon)
    button.on_click(lambda _: apply_edit(edit))
    return button
