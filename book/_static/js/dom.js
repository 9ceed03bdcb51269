// Makes elements. Children given as strings stay text.

export function make(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** Nodes from HTML that the build wrote. Never give it what a reader typed. */
export const built = (html) => make("template", { innerHTML: html }).content;

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
