// Opens a figure over the page, large enough to read, when the reader taps it.

import { make } from "./dom.js";

function enlarge(link) {
  const { alt, width, height } = link.querySelector("img");
  const close = make("form", { method: "dialog" }, make("button", {}, "Close"));
  const view = make("div", { tabIndex: 0 }, make("img", { src: link.href, alt, width, height }));
  const dialog = make("dialog", { className: "enlarged", ariaLabel: "The figure, enlarged" }, close, view);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.appendChild(dialog).showModal();
}

export function startEnlarging() {
  for (const link of document.querySelectorAll("a.image-reference")) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      enlarge(link);
    });
  }
}
