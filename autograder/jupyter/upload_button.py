"""A button that uploads one file. `ipywidgets.FileUpload` always appends a file count to its label."""

from collections.abc import Callable
from importlib.resources import files

from anywidget import AnyWidget
from traitlets import Unicode


class UploadButton(AnyWidget):
    _esm = files("autograder.jupyter").joinpath("upload_button.js").read_text(encoding="utf-8")
    description = Unicode().tag(sync=True)
    accept = Unicode().tag(sync=True)

    def __init__(self, description: str, accept: str, on_upload: Callable[[str, bytes], object]) -> None:
        """`accept` lists file extensions. `on_upload` receives the file's name and content."""
        super().__init__(description=description, accept=accept)
        self.on_msg(lambda _widget, message, buffers: on_upload(message["name"], b"".join(buffers)))
