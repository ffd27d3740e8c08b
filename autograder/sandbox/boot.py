"""The script that a new interpreter runs: either one worker, or the fork server."""

import gc
import json
import os
import sys
from types import ModuleType

if __name__ == "__main__":
    settings = json.loads(sys.argv[1])
    sys.path[:] = settings["path"]
    # An empty package replaces the real one, whose __init__ would expose the evaluator.
    package = sys.modules["autograder"] = ModuleType("autograder")
    package.__path__ = [settings["package_directory"]]
    if "scratch_directory" not in settings:
        # Imports create little garbage. The server enables the collector after them.
        gc.disable()
        from autograder.sandbox.forkserver import run_forkserver

        run_forkserver(settings["is_confined"])
    else:
        # Before HOME changes: without its cache it lists the fonts in a thread, which the monitor denies.
        import matplotlib.font_manager  # noqa: F401

        from autograder.sandbox.server import serve_requests
        from autograder.sandbox.shell import create_shell

        serve_requests(create_shell(), os.dup(0), os.dup(1), settings["scratch_directory"])
