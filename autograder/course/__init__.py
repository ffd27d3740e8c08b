"""The nbgrader course: creation, release, settings and the gradebook."""
