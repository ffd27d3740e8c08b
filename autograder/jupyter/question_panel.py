"""A numeric question with an answer input and its solution."""

import ipywidgets as widgets
import numpy as np

from actlab.language import get_language, localize_text, override_language
from actlab.live.components import MarkdownOutput, create_announcer, create_button
from actlab.live.panel import Panel, create_row
from autograder.questions.question import parse_number
from autograder.questions.registry import find_chapter_template


def on_paper(chapter: str, seed: int | None = None) -> Panel:
    """A calculation on `chapter` to do by hand. Without `seed`, its numbers are random."""
    return QuestionPanel(chapter, seed)


class QuestionPanel(Panel):
    def __init__(self, chapter: str, seed: int | None = None) -> None:
        super().__init__(localize_text("A calculation with fresh numbers", "Rachunek z nowymi liczbami"))
        self._template = find_chapter_template(chapter)
        self._rng = np.random.default_rng(seed)
        self._language = get_language()
        self.prompt, self.feedback = MarkdownOutput(), MarkdownOutput()
        self.answer_input = widgets.Text(layout={"flex": "0 1 240px"})
        # A Text widget sends a custom message only when Enter is pressed.
        self.answer_input.on_msg(lambda *_: self.check_answer())
        self._buttons = [
            create_button(localize_text("Check", "Sprawdź"), self.check_answer),
            create_button(localize_text("Show the working", "Pokaż obliczenia"), self.show_solution),
            create_button(localize_text("New numbers", "Nowe liczby"), self.generate_question),
        ]
        self.generate_question()

    def create_children(self) -> list[widgets.Widget]:
        return [self.prompt, create_row(self.answer_input, *self._buttons), self.feedback, create_announcer()]

    def generate_question(self) -> None:
        with override_language(self._language):
            while (question := self._template.generate(self._rng)).prompt == self.prompt.text:
                pass
        self.question = question
        self.prompt.set_markdown(question.prompt)
        self.answer_input.description, self.answer_input.value = f"{question.symbol} =", ""
        self.feedback.set_markdown("")

    def check_answer(self) -> None:
        value = parse_number(self.answer_input.value)
        with override_language(self._language):
            if value is None:
                text = localize_text(
                    "Type one number, such as -0.25 or 3/16.", "Wpisz jedną liczbę, np. -0,25 albo 3/16."
                )
            elif self.question.is_correct(value):
                text = localize_text("**✓ Right.**", "**✓ Dobrze.**") + f"\n\n{self.question.solution}"
            elif self.question.is_correct(-value):
                text = localize_text("**✗ Not yet.** Check the sign.", "**✗ Jeszcze nie.** Sprawdź znak.")
            elif abs(value - self.question.answer) < 0.006:
                text = localize_text(
                    "**✗ Close.** Keep three decimals.", "**✗ Blisko.** Podaj trzy miejsca po przecinku."
                )
            else:
                text = localize_text(
                    "**✗ Not yet.** Try again, or compare your steps with the working.",
                    "**✗ Jeszcze nie.** Spróbuj ponownie albo porównaj swoje kroki z obliczeniami.",
                )
        self.feedback.set_markdown(text)

    def show_solution(self) -> None:
        self.feedback.set_markdown(self.question.solution)
