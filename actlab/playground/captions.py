"""The playground's captions: a run's metrics, and an explanation when training fails."""

from collections.abc import Sequence

from actlab.activations import Activation
from actlab.language import localize_text
from actlab.playground.experiment import Experiment, LayerDiagnostics
from actlab.playground.settings import MAX_EPOCH
from actlab.training import Training, get_score_name


def format_network_name(activations: Sequence[Activation]) -> str:
    labels = dict.fromkeys(activation.label for activation in activations)
    return " + ".join(labels) or localize_text("no hidden layer", "bez warstw ukrytych")


def format_status(run: Training) -> str:
    if run.diverged:
        return localize_text(
            "diverged in epoch {epoch}", "rozbieżność w epoce {epoch}", epoch=run.divergence_epoch
        )
    return localize_text(
        "epoch {epoch}, test {name} {score:.2f}",
        "epoka {epoch}, {name} (test) {score:.2f}",
        epoch=run.epoch,
        name=get_score_name(run.data),
        score=max(run.history[-1].test_score, -99),
    )


def format_caption(experiment: Experiment, run_diagnostics: Sequence[LayerDiagnostics]) -> str:
    lines = []
    for run, diagnostics in zip(experiment.runs, run_diagnostics, strict=True):
        name = format_network_name([layer.activation for layer in run.network.hidden_layers])
        lines.append(
            f"{name}: {_format_divergence(run) if run.diverged else _format_metrics(run, diagnostics)}"
        )
    if experiment.epoch >= MAX_EPOCH:
        lines.append(localize_text("That was the last epoch.", "To była ostatnia epoka."))
    return "\n".join(lines)


def _format_divergence(run: Training) -> str:
    if not run.step_count:
        return localize_text(
            "the outputs blew up before the first step. The activation grows so fast "
            "that each layer multiplies the size of the last. Try fewer layers, or a "
            "function that grows more slowly.",
            "wyjścia eksplodowały jeszcze przed pierwszym krokiem. Aktywacja rośnie tak "
            "szybko, że każda warstwa zwielokrotnia wynik poprzedniej. Spróbuj mniejszej "
            "liczby warstw albo wolniej rosnącej funkcji.",
        )
    return localize_text(
        "training diverged in epoch {epoch}. Each step overshot the minimum and met a steeper slope, so the "
        "next was longer still, and the weights blew up. Lower the learning rate and press Reset.",
        "uczenie stało się rozbieżne w epoce {epoch}. Każdy krok przeskakiwał minimum i trafiał na bardziej "
        "strome zbocze, więc następny był jeszcze dłuższy, a wagi rosły bez końca. Zmniejsz współczynnik "
        "uczenia i wybierz „Od nowa”.",
        epoch=run.divergence_epoch,
    )


def _format_metrics(run: Training, diagnostics: LayerDiagnostics) -> str:
    metrics_text = localize_text(
        "epoch {now.epoch}, cost {now.cost:.3g}, test cost {now.test_cost:.3g}, test {name} "
        "{now.test_score:.2f}. Dead: {dead}, saturated: {saturated}.",
        "epoka {now.epoch}, koszt {now.cost:.3g}; na zbiorze testowym koszt {now.test_cost:.3g}, {name} "
        "{now.test_score:.2f}. Martwe: {dead}, nasycone: {saturated}.",
        now=run.history[-1],
        name=get_score_name(run.data),
        dead=sum(int(mask.sum()) for mask in diagnostics.dead),
        saturated=sum(int(mask.sum()) for mask in diagnostics.saturated),
    )
    return f"{metrics_text} {_format_training_warning(run, diagnostics)}".strip()


def _format_training_warning(run: Training, diagnostics: LayerDiagnostics) -> str:
    if run.network.output_activation.name == "softmax" and run.data.output_count == 1:
        return localize_text(
            "This data has one output neuron, and softmax of a single number is always 1, so nothing can be "
            "learned. Softmax is for three or more classes; for two, the sigmoid does the same job.",
            "Przy tych danych jest jeden neuron wyjściowy, a softmax z jednej liczby to zawsze 1, więc sieć "
            "niczego się nie nauczy. Softmax służy do co najmniej trzech klas; przy dwóch tę samą rolę pełni "
            "sigmoida.",
        )
    for layer_number, dead in enumerate(diagnostics.dead, 1):
        if dead.all():
            return localize_text(
                "All of layer {number} is dead, so no gradient gets through it. Try a lower learning rate, "
                "new weights or Leaky ReLU.",
                "Cała warstwa {number} jest martwa i nie przepuszcza gradientu. Spróbuj mniejszego "
                "współczynnika uczenia, nowych wag albo Leaky ReLU.",
                number=layer_number,
            )
    if run.history[-1].cost > 2 * run.history[0].cost:
        return localize_text(
            "The cost is far above where it began: the steps overshoot. Lower the learning rate.",
            "Koszt jest dużo wyższy niż na starcie: kroki są za długie. Zmniejsz współczynnik uczenia.",
        )
    for layer_number, saturated in enumerate(diagnostics.saturated, 1):
        # A converged network also saturates, so warn only while the cost is high.
        if saturated.all() and run.history[-1].cost > run.history[0].cost / 2:
            return localize_text(
                "All of layer {number} is saturated, so hardly any gradient gets through it. "
                "Start again with a lower learning rate.",
                "Cała warstwa {number} jest nasycona i prawie nie przepuszcza gradientu. "
                "Zacznij od nowa z mniejszym współczynnikiem uczenia.",
                number=layer_number,
            )
    return ""
