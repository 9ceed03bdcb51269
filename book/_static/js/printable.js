// Fits the tables and equations of the book's one-page version to the paper, before the PDF is printed.

import { fitTables } from "./tables.js";

function fitToPaper() {
  fitTables();
  const boxes = [...document.querySelectorAll(".equation-body, .output pre")];
  const shares = boxes.map((box) => box.clientWidth / box.scrollWidth);
  boxes.forEach((box, index) => {
    if (shares[index] < 1) box.style.fontSize = `${0.97 * shares[index] * parseFloat(getComputedStyle(box).fontSize)}px`;
  });
}

addEventListener("load", fitToPaper);
document.fonts.addEventListener("loadingdone", fitToPaper);
