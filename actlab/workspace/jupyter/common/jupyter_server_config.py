from pathlib import Path

c = get_config()  # type: ignore[name-defined]  # noqa: F821
c.ServerApp.tornado_settings = {"websocket_max_message_size": 512 * 2**20}
# Has priority over the copy in share/jupyter, which an editable install does not keep up to date.
c.LabApp.extra_labextensions_path = [str(Path(__file__).with_name("labextensions"))]
