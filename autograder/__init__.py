"""The functions that notebook cells call. They load on first use, so the commands start without NumPy."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "jupyter.backup_panels": ["download_work"],
        "jupyter.checks": ["check", "examine", "use_hidden_inputs", "your", "your_activation"],
        "jupyter.course_map": ["course_map"],
        "jupyter.print_panel": ["print_summary"],
        "jupyter.question_panel": ["on_paper"],
        "jupyter.variants": ["load_task", "plot_task", "show_task"],
        "jupyter.solution_panels": ["model_answer", "worked_solution"],
    },
)
