// Shows one slide at a time. The address holds the slide's number, so a link or a reload returns to it.

import { startSelfCheck } from "./selfcheck.js";

const slides = [...document.querySelectorAll(".slide")];
const parts = document.querySelector(".slide-controls select");
const STEPS = { ArrowRight: 1, PageDown: 1, " ": 1, ArrowLeft: -1, PageUp: -1, Home: -Infinity, End: Infinity };
const CONTROLS_HEIGHT = 44;
const SMALLEST_PERCENT = 50;
// Controls that use the arrow keys themselves.
const STEERED = "input, select, .explore-handle";
let current = 0;
let usesPointer = false;

// Letters such as g reach a few pixels below their line.
const overflows = (box) => box.scrollHeight > box.clientHeight + 4 || box.scrollWidth > box.clientWidth + 1;

/** On a projector nobody can scroll, so a full slide shrinks until it fits. Returns how large its exhibit is then. */
function shrink(slide, isBeside) {
  slide.classList.toggle("beside", isBeside);
  const boxes = [slide, ...slide.querySelectorAll(".slide-body, .slide-body > *")];
  let percent = 100;
  do slide.style.setProperty("--scale", percent / 100);
  while (boxes.some(overflows) && (percent -= 5) >= SMALLEST_PERCENT);
  const image = slide.querySelector(".slide-figure img");
  if (!image) return percent;
  return percent * Math.min(image.clientWidth / image.getAttribute("width"), image.clientHeight / image.getAttribute("height"));
}

/** The words go below the exhibit, unless it is larger with them beside it. */
function fit(slide) {
  const hasBoth = slide.querySelector(".slide-figure + .slide-text") && !slide.querySelector(".equation, .explorable");
  const sizeWithWordsBeside = hasBoth ? shrink(slide, true) : 0;
  if (shrink(slide, false) < sizeWithWordsBeside) shrink(slide, true);
}

function fillScreen() {
  const controls = document.fullscreenElement ? 0 : CONTROLS_HEIGHT;
  const { offsetWidth, offsetHeight } = slides[0];
  document.body.style.setProperty("--controls", `${controls}px`);
  document.body.style.setProperty("--zoom", Math.min(innerWidth / offsetWidth, (innerHeight - controls) / offsetHeight));
}

function show(index) {
  current = Math.max(0, Math.min(slides.length - 1, index));
  slides.forEach((slide, position) => slide.classList.toggle("current", position === current));
  document.querySelector(".slide-controls output").textContent = `${current + 1} / ${slides.length}`;
  parts.value = slides.findLastIndex((slide, position) => position <= current && slide.matches(".slide-divider"));
  history.replaceState(null, "", `#${slides[current].id}`);
  fit(slides[current]);
}

const showAddressed = () => show(slides.findIndex((slide) => `#${slide.id}` === location.hash));

/** A control keeps its keys if the Tab key reached it, or while a number is being typed in it. */
function belongsToControl({ target, key }) {
  if (key.startsWith("Page")) return false;
  if (target.matches("[type=text]") && !target.form.dataset.result) return target.value !== "" || key.length === 1;
  return !usesPointer && target.matches(key === " " ? `${STEERED}, button, summary` : STEERED);
}

addEventListener("pointerdown", () => (usesPointer = true), true);
addEventListener("submit", ({ target }) => (usesPointer ||= Boolean(target.querySelector("[type=text]"))));
addEventListener(
  "keydown",
  (event) => {
    if (event.key === "Tab") usesPointer = false;
    if (event.key === "Escape") document.activeElement.blur();
    if (belongsToControl(event) || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key.toLowerCase() === "f") document.documentElement.requestFullscreen();
    if (event.key in STEPS) {
      event.preventDefault();
      event.stopPropagation();
      document.activeElement.blur();
      show(current + STEPS[event.key]);
    }
  },
  true,
);
for (const button of document.querySelectorAll("[data-step]")) {
  button.addEventListener("click", () => show(current + Number(button.dataset.step)));
}
for (const form of document.querySelectorAll(".selfcheck")) startSelfCheck(form, { remembers: false });
for (const divider of document.querySelectorAll(".slide-divider")) {
  parts.append(new Option(divider.querySelector("h1, h2").textContent, slides.indexOf(divider)));
}
parts.addEventListener("change", () => show(Number(parts.value)));
for (const image of document.images) image.loading = "eager";
const refit = () => fit(slides[current]);
// A submit event arrives here after the question has shown its feedback. A toggle event does not bubble.
for (const name of ["load", "submit", "toggle"]) addEventListener(name, refit, name === "toggle");
document.fonts.addEventListener("loadingdone", refit);
for (const name of ["resize", "fullscreenchange"]) addEventListener(name, fillScreen);
addEventListener("beforeprint", () => slides.forEach(fit));
addEventListener("hashchange", showAddressed);
document.body.classList.add("presenting");
fillScreen();
showAddressed();
