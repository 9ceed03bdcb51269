// The frame that every explorable figure shares: plot, controls, live numbers and a sentence.
// A subclass adds its parts and sets all its state in build(), which Reset runs again. It draws in draw().

import { fixed, html, svg } from "./dom.js";
import { Plot } from "./plot.js";

let choiceGroups = 0;

export class Explorable extends HTMLElement {
  state = {};
  #plots = [];
  #refreshers = [];
  #readouts = new Map();
  #sizes = new ResizeObserver(() => this.update());

  connectedCallback() {
    if (this.stage) return;
    this.classList.add("explorable");
    this.#start();
  }

  #start() {
    this.state = {};
    this.#plots = [];
    this.#refreshers = [];
    this.#readouts.clear();
    this.stage = html("div");
    this.controls = html("div", { class: "explore-controls" });
    this.buttons = html("div", { class: "explore-buttons" });
    this.numbers = html("dl", { class: "explore-numbers" });
    this.sentence = html("p", { class: "explore-sentence", role: "status" });
    this.replaceChildren(this.stage, this.controls, this.buttons, this.numbers, this.sentence);
    this.build();
    this.button("Reset", () => {
      this.#start();
      this.buttons.lastChild.focus();
    });
    this.update();
    this.#sizes.disconnect();
    this.#sizes.observe(this.stage);
  }

  update() {
    for (const plot of this.#plots) plot.clear();
    for (const refresh of this.#refreshers) refresh();
    this.draw();
  }

  plot(options) {
    const plot = new Plot(options);
    this.#plots.push(plot);
    this.stage.append(plot.node);
    return plot;
  }

  /** entries are [style, words]; a style starts with "line" or "dot". */
  legend(entries) {
    const key = (style) =>
      style.startsWith("dot")
        ? svg("circle", { cx: 14, cy: 6, r: 4, class: style })
        : svg("path", { d: "M0 6H28", class: style });
    const items = entries.map(([style, words]) =>
      html("span", {}, svg("svg", { width: 28, height: 12, "aria-hidden": true }, key(style)), words),
    );
    this.stage.append(html("div", { class: "explore-legend" }, ...items));
  }

  #set(name, value, onChange) {
    this.state[name] = value;
    onChange?.();
    this.update();
  }

  slider(name, { label, min, max, step, value, format = String, onChange }) {
    this.state[name] = value;
    const input = html("input", { type: "range", name, min, max, step, "aria-label": label });
    const shown = html("b", { "aria-hidden": true });
    input.addEventListener("input", () => this.#set(name, input.valueAsNumber, onChange));
    this.#refreshers.push(() => {
      input.value = this.state[name];
      shown.textContent = format(this.state[name]);
      input.setAttribute("aria-valuetext", shown.textContent);
    });
    this.controls.append(html("label", { class: "explore-slider" }, html("span", {}, label), shown, input));
  }

  /** options are [value, words]. */
  choice(name, { label, options, value, onChange }) {
    this.state[name] = value;
    const group = `explore-choice-${choiceGroups++}`;
    const radios = options.map(([option, words]) => {
      const input = html("input", { type: "radio", name: group });
      input.addEventListener("change", () => this.#set(name, option, onChange));
      this.#refreshers.push(() => (input.checked = this.state[name] === option));
      return html("label", {}, input, words);
    });
    this.controls.append(html("fieldset", {}, html("legend", {}, label), ...radios));
  }

  button(label, action) {
    const button = html("button", { type: "button" }, label);
    button.addEventListener("click", () => {
      action();
      this.update();
    });
    this.buttons.append(button);
  }

  /** Show a live number. The data element keeps the unrounded value. */
  show(name, label, value, text = fixed(value)) {
    if (!this.#readouts.has(name)) this.#readouts.set(name, this.numbers.appendChild(html("div")));
    const number = html("data", { value, "data-name": name }, text);
    this.#readouts.get(name).replaceChildren(html("dt", {}, label), html("dd", {}, number));
  }

  say(words) {
    if (this.sentence.textContent !== words) this.sentence.textContent = words;
  }
}
