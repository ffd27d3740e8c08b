"""The playground's frame rate and Pause latency in JupyterLab during training.

The baseline is a plain label that a thread updates at the playground's maximum frame rate.
"""

import re
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks._command import format_goal, parse_arguments
from tests.support.jupyterlab import open_jupyterlab
from tests.support.playground_page import measure_frame_rate, open_notebook_with_cells

DURATION_SECONDS = 4
PAUSE_COUNT = 3
GOAL = 24
SETUP_SOURCE = """
import threading, time, ipywidgets
from actlab import explore
from actlab.activations import Activation
from actlab.live.frames import SECONDS_PER_FRAME
own = Activation("own", lambda z: z / (1 + abs(z)), lambda z: 1 / (1 + abs(z)) ** 2)
def forward(x, w, b, phi):
    z = x @ w + b
    return z, phi(z)
"""
LABEL_SOURCE = f"""
label = ipywidgets.HTML('<div role="img">0</div>')
def tick():
    for frame in range(round({DURATION_SECONDS + 2} / SECONDS_PER_FRAME)):
        label.value = f'<div role="img">{{frame}}</div>'
        time.sleep(SECONDS_PER_FRAME)
threading.Thread(target=tick).start()
label
"""
LARGEST_SETTING = "data='spirals', classes=5, widths=[8] * 6, versus='relu'"
RUNS = {
    "as it opens": "",
    "own activation and layer": "own, forward=forward, activations='own'",
    "two 6 × 8 networks, 5 classes": LARGEST_SETTING,
    "the same, with the learner's layer": f"{LARGEST_SETTING}, forward=forward",
}
# From the click to the button's new label, which the kernel sends once the training thread has stopped.
PAUSE_LATENCY_SCRIPT = """button => new Promise(resolve => {
    const start = performance.now();
    new MutationObserver(() => resolve(performance.now() - start))
        .observe(button, {childList: true, characterData: true, subtree: true});
    button.click();
})"""


def main() -> None:
    parse_arguments(__doc__)
    cells = {f"run{index}": f"explore.playground({call})" for index, call in enumerate(RUNS.values())}
    with TemporaryDirectory() as directory, open_jupyterlab(directory) as lab:
        open_notebook_with_cells(lab, setup=SETUP_SOURCE, **cells, label=LABEL_SOURCE)
        lab.run_cell("setup")
        for name, id in zip(RUNS, cells, strict=True):
            lab.run_cell(id)
            panel = lab.get_cell(id).locator(".playground")
            play, pause = (panel.get_by_role("button", name=label) for label in ("Play", "Pause"))
            play.click()
            frame_rate = measure_frame_rate(panel, DURATION_SECONDS)
            epoch = re.search(r"epoch (\d+)", panel.locator(".actlab-caption").text_content())[1]
            pause_latencies = [pause.evaluate(PAUSE_LATENCY_SCRIPT)]
            while len(pause_latencies) < PAUSE_COUNT:
                play.click()
                lab.page.wait_for_timeout(300)
                pause_latencies.append(pause.evaluate(PAUSE_LATENCY_SCRIPT))
            print(
                f"{name:36}{frame_rate:5.1f} frames/s {format_goal(frame_rate, '', minimum=GOAL)}   "
                f"{int(epoch) / DURATION_SECONDS:.0f} epochs/s   "
                f"Pause answers in {median(pause_latencies):.0f} ms"
            )
        lab.run_cell("label")
        frame_rate = measure_frame_rate(lab.get_cell("label"), DURATION_SECONDS)
        print(f"{'baseline: a bare label':36}{frame_rate:5.1f} frames/s")


if __name__ == "__main__":
    main()
