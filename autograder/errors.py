"""Errors that the user can correct. The command line prints their message, without a traceback."""


class UserError(Exception):
    """The message names the cause and the correction, in the current language."""


class CourseError(UserError):
    """A course, an assignment or a command's option is invalid."""


class FormatError(UserError):
    """A download or a grade sheet is malformed or ambiguous."""
