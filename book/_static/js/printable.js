// Fits the tables and equations of the book's one-page version to the paper, before the PDF is printed.

import { fitTables } from "./tables.js";

const LINES_KEPT_TOGETHER = 14;

function fitToPaper() {
  fitTables();
  const boxes = [...document.querySelectorAll(".equation-body, .output pre")];
  const shares = boxes.map((box) => box.clientWidth / box.scrollWidth);
  boxes.forEach((box, index) => {
    if (shares[index] < 1) box.style.fontSize = `${0.97 * shares[index] * parseFloat(getComputedStyle(box).fontSize)}px`;
  });
}

for (const code of document.querySelectorAll(".highlight")) {
  code.classList.toggle("short-code", code.textContent.trim().split("\n").length <= LINES_KEPT_TOGETHER);
}
addEventListener("load", fitToPaper);
document.fonts.addEventListener("loadingdone", fitToPaper);
