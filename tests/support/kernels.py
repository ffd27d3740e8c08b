"""A real kernel that receives cell ids, as it does from JupyterLab."""

import ast
from contextlib import contextmanager

from jupyter_client.manager import start_new_kernel

SETUP_SOURCE = (
    "import numpy as np\nimport actlab, autograder\nfrom actlab import explore\n"
    "from autograder import your, your_activation"
)


class Kernel:
    def __init__(self, client):
        self.client = client

    def run_cell(self, cell_id, code, **content):
        """Return the IOPub messages of the run. A `cell_id` of None sends no id, as nbgrader does."""
        request = self.client.session.msg(
            "execute_request",
            {"code": code, "silent": False, "stop_on_error": False, **content},
            metadata={"cellId": cell_id} if cell_id else {},
        )
        self.client.shell_channel.send(request)
        messages = []
        while not messages or messages[-1]["content"].get("execution_state") != "idle":
            message = self.client.get_iopub_msg(timeout=120)
            if message["parent_header"].get("msg_id") == request["msg_id"]:
                messages.append(message)
        return messages

    def run_for_outputs(self, cell_id, code, message_type="display_data"):
        messages = self.run_cell(cell_id, code)
        return [message["content"] for message in messages if message["msg_type"] == message_type]

    def check_answer(self, name, source):
        """Run an answer cell and its test cell, and return the text of the verdict."""
        errors = self.run_for_outputs(name, source, "error")
        assert not errors, [error["evalue"] for error in errors]
        outputs = self.run_for_outputs(f"{name}_check", f"autograder.check({name!r}, {name})")
        return outputs[0]["data"]["text/plain"]

    def evaluate(self, expression, cell_id="scratch"):
        """Return the value of `expression`, which must be a literal."""
        messages = self.run_cell(cell_id, f"print(repr(({expression})))")
        errors = [message["content"]["evalue"] for message in messages if message["msg_type"] == "error"]
        assert not errors, errors
        return ast.literal_eval("".join(message["content"].get("text", "") for message in messages))


@contextmanager
def start_kernel(directory, setup_id="setup", **options):
    manager, client = start_new_kernel(cwd=str(directory), **options)
    try:
        kernel = Kernel(client)
        kernel.run_cell(setup_id, SETUP_SOURCE)
        yield kernel
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
