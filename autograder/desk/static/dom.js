// Builds elements. Text is always set as text; `html` is only for markup that Python has made safe.

export function h(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  for (const [key, value] of Object.entries(properties)) {
    if (value === false || value === null || value === undefined) continue;
    if (key === "html") element.innerHTML = value;
    else if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (key === "value" || key === "checked") element[key] = value;
    else element.setAttribute(key, value === true ? "" : value);
  }
  element.classList.add(...classes);
  element.append(...children.flat(Infinity).filter(child => child || child === 0));
  return element;
}

export const kbd = key => h("kbd", { "aria-hidden": "true" }, key);

export function button(label, onclick, { key, ...properties } = {}) {
  return h("button", { type: "button", id: `button-${label}`, onclick, ...properties }, label, key && kbd(key));
}

export function select(label, id, options, chosen, choose) {
  const onchange = event => choose(event.target.value);
  const choices = options.map(([value, text]) => h("option", { value, selected: value === chosen }, text));
  return h("select", { id, "aria-label": label, onchange }, choices);
}

export function table(headings, rows) {
  const head = h("thead", {}, h("tr", {}, headings.map(heading => h("th", { scope: "col" }, heading))));
  return h("table", {}, head, h("tbody", {}, rows.map(cells => h("tr", {}, cells.map(cell => h("td", {}, cell))))));
}

/** Replaces what a container holds, and keeps the focus, the cursor and the scrolling where they were. */
export function redraw(container, ...content) {
  const { id, selectionStart, selectionEnd } = container.contains(document.activeElement) ? document.activeElement : {};
  const scrolled = [...container.querySelectorAll("[id]")].filter(each => each.scrollTop);
  const places = scrolled.map(each => [each.id, each.scrollTop]);
  container.replaceChildren(...content.flat().filter(Boolean));
  for (const [id, top] of places) document.getElementById(id)?.scrollTo(0, top);
  const again = id && document.getElementById(id);
  if (again) again.focus({ preventScroll: true });
  if (again && Number.isInteger(selectionStart)) again.setSelectionRange(selectionStart, selectionEnd);
}

export function openDialog(title, content, className = "") {
  const dialog = h("dialog", { "aria-label": title, class: className, onclose: () => dialog.remove() });
  const close = button("Close", () => dialog.close(), { key: "Esc" });
  dialog.append(h("div.bar", {}, h("h2", {}, title), close), content);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

let fading;

/** A short message, for the eye and for a screen reader. */
export function say(text) {
  const place = document.getElementById("said");
  place.textContent = text;
  clearTimeout(fading);
  fading = setTimeout(() => place.replaceChildren(), 4000);
}

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
