"""Printable exams, their key, and a Moodle question bank."""
