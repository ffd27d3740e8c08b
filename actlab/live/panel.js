// The browser's side of `PanelScript` in panel.py.

/** Call `update` now, and whenever nodes are added to `panel`, whose children render asynchronously. */
function observeChildren(panel, update) {
  update();
  new MutationObserver(update).observe(panel, { childList: true, subtree: true });
}

// A stock slider has no accessible name, and announces its index in place of its value.
function nameSliders(panel) {
  for (const slider of panel.querySelectorAll(".widget-slider")) {
    const handle = slider.querySelector(".noUi-handle:not([aria-label])");
    if (!handle) continue;
    handle.setAttribute("aria-label", slider.querySelector(".widget-label").textContent);
    handle.closest(".noUi-target").noUiSlider.on("update", () =>
      handle.setAttribute("aria-valuetext", slider.querySelector(".widget-readout").textContent));
  }
}

// Two views of one figure have the same ids. A reference resolves to the first, which may not be laid out.
function renameDuplicateMarkers(panel) {
  for (const marker of panel.querySelectorAll(".actlab-layers marker")) {
    if (document.querySelectorAll(`#${marker.id}`).length < 2) continue;
    marker.id += Math.random().toString(36).slice(2);
    // `FrameRenderer` writes each marker directly before its only user.
    marker.nextElementSibling.setAttribute("marker-mid", `url(#${marker.id})`);
  }
}

/** Make the children of `target` equal to those of `source`, modifying only the nodes that differ. */
function patchChildren(target, source) {
  const oldNodes = [...target.childNodes];
  const newNodes = [...source.childNodes];
  for (const node of oldNodes.slice(newNodes.length)) node.remove();
  newNodes.forEach((newNode, index) => {
    const node = oldNodes[index];
    if (!node) target.append(newNode);
    else if (node.nodeName !== newNode.nodeName || node.id !== newNode.id) node.replaceWith(newNode);
    else if (node.nodeType === Node.TEXT_NODE) node.data = newNode.data;
    else if (!node.isEqualNode(newNode)) patchElement(node, newNode);
  });
}

function patchElement(target, source) {
  for (const name of target.getAttributeNames()) if (!source.hasAttribute(name)) target.removeAttribute(name);
  for (const name of source.getAttributeNames()) {
    const value = source.getAttribute(name);
    if (target.getAttribute(name) !== value) target.setAttribute(name, value);
  }
  patchChildren(target, source);
}

// An HTML widget assigns `innerHTML`, after which the browser styles, lays out and paints the whole layer.
function patchLayersInPlace(panel) {
  for (const layer of panel.querySelectorAll(".actlab-layers .widget-html-content")) {
    if (Object.hasOwn(layer, "innerHTML")) continue;
    const template = document.createElement("template");
    Object.defineProperty(layer, "innerHTML", {
      get: () => layer.getHTML(),
      set(html) {
        template.innerHTML = html;
        patchChildren(layer, template.content);
      },
    });
  }
}

const actions = {
  enhanceControls(panel) {
    for (const update of [nameSliders, renameDuplicateMarkers, patchLayersInPlace])
      observeChildren(panel, () => update(panel));
    // JupyterLab would take plain arrows and Enter as commands for the cell.
    panel.addEventListener("keydown", (event) => {
      if (!event.shiftKey && !event.ctrlKey && !event.metaKey && !event.altKey && event.key !== "Escape")
        event.stopPropagation();
    });
    panel.classList.add("actlab-ready");
  },
  reportVisibility(panel, model) {
    const report = (entries) => model.send({ isVisible: entries.at(-1).isIntersecting });
    new IntersectionObserver(report).observe(panel);
  },
  announceOutputs(panel) {
    observeChildren(panel, () => {
      for (const output of panel.querySelectorAll(".actlab-announced:not([role])")) output.role = "status";
    });
  },
};

/** Call `onConnected` with each element named `tagName` when it is attached to the page. */
function defineElement(tagName, onConnected) {
  if (customElements.get(tagName)) return;
  customElements.define(tagName, class extends HTMLElement {
    connectedCallback() {
      onConnected(this);
    }
  });
}

// A view is rendered before it is attached, and only a custom element is notified of the attachment.
defineElement("actlab-script", (element) => element.dispatchEvent(new Event("connected")));

// Every panel brings the same style sheet, and the browser would restyle the whole page for each copy.
defineElement("actlab-style", (element) => {
  const style = element.querySelector("style");
  if (!style) return;
  style.remove();
  style.id = `actlab-style-${element.dataset.name}`;
  const root = element.getRootNode();
  const installed = root.getElementById(style.id);
  if (!installed) (root.head ?? root).append(style);
  else if (!installed.isEqualNode(style)) installed.replaceWith(style);
});

export default {
  render({ model, el }) {
    const marker = document.createElement("actlab-script");
    const runAction = () => actions[model.get("action")](el.closest(".actlab"), model);
    marker.addEventListener("connected", runAction, { once: true });
    el.append(marker);
  },
};
