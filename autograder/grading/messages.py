"""The wording of notes and review reasons. The instructor and the student both read them."""

from collections.abc import Mapping, Sequence

from actlab.grouping import group_by_key
from actlab.language import Text, localize_text
from autograder.grading.contents import SubmissionContents
from autograder.sandbox.watchdog import TerminationCause

_MAX_LISTED_NAMES = 6
TERMINATION_CAUSES: dict[TerminationCause, Text] = {
    "cpu": Text("ran out of time", "przekroczenie limitu czasu"),
    "idle": Text("waited for too long", "zbyt długie oczekiwanie"),
    "memory": Text("ran out of memory", "przekroczenie limitu pamięci"),
    "disk": Text("ran out of disk space", "przekroczenie limitu miejsca na dysku"),
    "crash": Text("crashed or ended Python", "awaria lub zamknięcie Pythona"),
}

NOT_SUBMITTED = Text("Not submitted: {names}.", "Nie oddano: {names}.")
MAY_BE_IN_FILES = Text(
    "The missing answers may be in: {names}.", "Brakujących odpowiedzi warto poszukać w plikach: {names}."
)
DIFFERENT_COPIES = Text(
    "{notebook} has different solved copies: {names}. For now “{file}” counts.",
    "Notatnik {notebook} ma różne rozwiązane wersje: {names}. Na razie liczy się „{file}”.",
)
FOUND_IN_OTHER_CHAPTER = Text(
    "The answers to {notebook} were found in “{file}”.",
    "Odpowiedzi do {notebook} znaleziono w pliku „{file}”.",
)
BLANK_COPY = Text(
    "{notebook} also has a blank copy; the solved one, “{file}”, was graded.",
    "Notatnik {notebook} ma też pustą kopię; oceniono rozwiązaną, „{file}”.",
)
CELL_TERMINATED = Text(
    "{notebook}: cell {cell} {cause} and was left out.", "{notebook}: pominięto komórkę {cell} ({cause})."
)
OUTPUT_TRUNCATED = Text(
    "{notebook}: excessive output was cut, at no cost in points.",
    "{notebook}: obcięto nadmiar wypisanego tekstu, bez wpływu na punkty.",
)
BORROWED = Text(
    "{name} earns no points, because it calls the ready-made {path}.",
    "{name}: brak punktów, bo odpowiedź wywołuje gotową funkcję {path}.",
)
NAME_REUSED = Text(
    "{name} was graded as it stood at its check, because code further down reuses the name.",
    "{name}: oceniono wersję z chwili sprawdzenia, bo dalszy kod nadpisuje tę nazwę.",
)
RAISE_LEFT_IN = Text(
    "{name} earns no points, because the line `raise NotImplementedError()` is still there.",
    "{name}: brak punktów, bo w kodzie wciąż jest wiersz `raise NotImplementedError()`.",
)
DEPENDS_ON_FAILED_CELL = Text(
    "{name} depends on cell {cell}, which failed with {error}.",
    "{name} zależy od komórki {cell}, w której wystąpił błąd {error}.",
)
REDEFINED = Text(
    "{name} is defined again below its check, and that last, worse version was graded.",
    "Funkcję {name} zdefiniowano ponownie poniżej sprawdzenia; oceniono tę ostatnią, gorszą wersję.",
)
SAVED_VERDICT_BETTER = Text(
    "The check saved in the notebook gave {name} more points than it earned in grading.",
    "Sprawdzenie zapisane w notatniku dało funkcji {name} więcej punktów niż ocenianie.",
)
SANDBOX_INCIDENT = Text(
    "{name} may have lost points to the limits of grading ({cause}).",
    "{name}: punkty mogły przepaść przez ograniczenia oceniania ({cause}).",
)
RUN_INCOMPLETE = Text(
    "the notebook had to be stopped too many times", "notatnik trzeba było przerywać zbyt wiele razy"
)
NEWER_PYTHON = Text(
    "a syntax error in a notebook written in the newer Python {version}",
    "błąd składni w notatniku napisanym w nowszym Pythonie {version}",
)
FILE_REPLACED = Text(
    "the submitted {file} was replaced by the assignment's", "oddany plik {file} zastąpiono plikiem z zadania"
)
STUDENT_NUMBER_INVALID = Text(
    "The student number is missing or malformed, or the notebook states several, so nothing was scored.",
    "Brakuje numeru albumu, jest on niepoprawny albo podano ich kilka, więc niczego nie oceniono.",
)
TEST_PASSED = Text("The test passed.", "Test zaliczony.")
TEST_FAILED = Text("The test failed: {error}", "Test niezaliczony: {error}")
TEST_SCORE_TOO_HIGH = Text(
    "The test {name} returned more than its points.", "Test {name} zwrócił więcej punktów, niż jest wart."
)
TEXT_TRUNCATED = Text("\n[cut here]", "\n[dalszą część pominięto]")
IMAGE_OMITTED = Text(
    "\n[a picture is too large or damaged; see the submitted file]",
    "\n[obraz jest za duży lub uszkodzony; zobacz oddany plik]",
)


def format_names(names: Sequence[str]) -> str:
    shown_names = [name[:100] for name in names[:_MAX_LISTED_NAMES]]
    return ", ".join(shown_names + ["…"] * (len(names) > _MAX_LISTED_NAMES))


def describe_unread_files(causes_by_file: Mapping[str, str]) -> list[str]:
    files_by_cause = group_by_key((cause, name) for name, cause in causes_by_file.items())
    text = Text("Not read: {names} ({cause}).", "Nie odczytano: {names} ({cause}).")
    descriptions = [text(names=format_names(names), cause=cause) for cause, names in files_by_cause.items()]
    return descriptions[:_MAX_LISTED_NAMES]


def describe_unreadable_submission(contents: SubmissionContents) -> str:
    sentences = [
        localize_text(
            "No notebook of this assignment was found.", "Nie znaleziono notatnika z tego zadania."
        ),
        *describe_unread_files(contents.damaged_files | contents.documents),
    ]
    if names := [file.name for file in contents.notebooks] + contents.other_file_names:
        sentences.append(
            localize_text("Other files: {names}.", "Inne pliki: {names}.", names=format_names(names))
        )
    return " ".join(sentences)
