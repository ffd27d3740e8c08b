"""One Sphinx build per language, and the page that links to both."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from actlab.language import LANGUAGES, override_language
from coursebuild.book.pages import write_pages
from coursebuild.source import read_title

CONFIG_DIRECTORY = Path(__file__).parent


def build_site(output_directory: Path) -> None:
    """Replace each language's subdirectory of `output_directory`. Any Sphinx warning fails the build."""
    for language in LANGUAGES:
        with TemporaryDirectory() as temporary_directory, override_language(language):
            source_directory, html_directory = (
                Path(temporary_directory, name) for name in ("source", "html")
            )
            write_pages(source_directory, html_directory)
            # Sphinx writes the compiled catalogs beside their sources.
            shutil.copytree(CONFIG_DIRECTORY / "locales", source_directory / "locales")
            command = [sys.executable, "-m", "sphinx", "--quiet", "--fail-on-warning"]
            command += [
                "--conf-dir",
                str(CONFIG_DIRECTORY),
                "--doctree-dir",
                f"{temporary_directory}/doctrees",
            ]
            command += ["--define", f"language={language}", "--define", f"html_title={read_title('index')}"]
            subprocess.run([*command, source_directory, html_directory], check=True)
            shutil.rmtree(output_directory / language, ignore_errors=True)
            shutil.copytree(html_directory, output_directory / language)
    shutil.copy(CONFIG_DIRECTORY / "index.html", output_directory)
