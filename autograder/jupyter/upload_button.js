// The browser's side of upload_button.py.
export default {
  render({ model, el }) {
    const input = Object.assign(document.createElement("input"), { type: "file", accept: model.get("accept") });
    input.style.display = "none";
    input.onchange = async () => {
      const [file] = input.files;
      if (file) model.send({ name: file.name }, undefined, [await file.arrayBuffer()]);
      // Cleared, so that the same file can be chosen again.
      input.value = "";
    };
    const button = Object.assign(document.createElement("button"), {
      className: "jupyter-widgets jupyter-button widget-button",
      textContent: model.get("description"),
      onclick: () => input.click(),
    });
    button.style.width = "auto";
    el.append(button, input);
  },
};
