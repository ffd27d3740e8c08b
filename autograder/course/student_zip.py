"""The one zip that students get: the released files, and a page of instructions."""

from datetime import datetime
from pathlib import Path
from urllib.parse import quote, urlsplit

from actlab.files.archive import create_zip
from actlab.files.atomic import write_atomically
from actlab.language import localize_text, override_language
from actlab.workspace.assignment import INSTRUCTIONS_FILENAME, INSTRUCTIONS_MARKER
from actlab.workspace.backup import is_ignored_name
from autograder.course.actlab_safeguards import read_late_policies
from autograder.course.model import Assignment, Course
from autograder.course.templating import create_template_environment
from autograder.errors import CourseError


def get_student_zip_path(assignment: Assignment) -> Path:
    """The zip is outside the release directory, which nbgrader's exchange copies whole."""
    return assignment.get_directory("release").with_name(f"{assignment.name}.zip")


def get_repository_url(course: Course) -> str:
    """Return `c.Actlab.repository_url` from the course's configuration, or "" if it is not set."""
    url = str(course.config.get("Actlab", {}).get("repository_url", ""))
    if url and (not url.startswith("https://") or "@" in urlsplit(url).netloc or len(url.split()) > 1):
        raise CourseError(
            localize_text(
                "c.Actlab.repository_url must be a public https:// address, with no user name or password.",
                "c.Actlab.repository_url musi być publicznym adresem https://, bez loginu i hasła.",
            )
        )
    return url


def read_released_files(directory: Path) -> dict[str, bytes]:
    """Return the contents by relative path, without caches and checkpoints."""
    return {
        path.relative_to(directory).as_posix(): path.read_bytes()
        for path in sorted(directory.rglob("*"))
        if path.is_file() and not any(map(is_ignored_name, path.relative_to(directory).parts))
    }


def write_student_zip(assignment: Assignment, due_date: datetime | None) -> None:
    """Without `due_date`, the instructions give the gradebook's."""
    files = read_released_files(assignment.get_directory("release"))
    if INSTRUCTIONS_FILENAME.casefold() in map(str.casefold, files):
        raise CourseError(
            localize_text(
                "The name {name} is reserved for the students' instructions. Rename that file in {path}.",
                "Nazwa {name} jest zarezerwowana dla instrukcji dla studentów. Zmień nazwę pliku w {path}.",
                name=INSTRUCTIONS_FILENAME,
                path=assignment.get_directory("source"),
            )
        )
    instructions = _render_instructions(assignment, due_date or assignment.read_due_date())
    content = create_zip([(INSTRUCTIONS_FILENAME, instructions.encode()), *files.items()])
    write_atomically(get_student_zip_path(assignment), content)


def _render_instructions(assignment: Assignment, due_date: datetime | None) -> str:
    environment = create_template_environment(__package__)
    repository_url, language = get_repository_url(assignment.course), assignment.language
    binder_url = (
        f"https://mybinder.org/v2/git/{quote(repository_url, safe='')}/HEAD"
        f"?urlpath=lab/tree/my-course/{language}/index.ipynb"
    )
    with override_language(language):
        return environment.get_template("instructions.html").render(
            marker=INSTRUCTIONS_MARKER.decode(),
            assignment=assignment,
            due_date=due_date and f"{due_date.astimezone():%Y-%m-%d %H:%M (UTC%:z)}",
            late_percent=read_late_policies(assignment.course.root).get(assignment.name),
            repository_url=repository_url,
            binder_url=binder_url,
        )
