// Builds HTML and SVG. Strings only ever become text nodes, so no name or log can become markup.
"use strict";

const Botyard = {};

{
  const DATA = new Set(["tip", "seat", "path", "count", "watch", "changed"]);

  function set(node, name, value) {
    if (name === "value" && value !== undefined) node.dataset.value = JSON.stringify(value);
    else if (value === null || value === undefined) return;
    else if (DATA.has(name)) node.dataset[name] = value;
    else if (value === false) return;
    else if (name === "class") node.classList.add(...[value].flat().filter(Boolean).join(" ").match(/\S+/g) ?? []);
    else if (name === "style") Object.entries(value).forEach(([key, part]) => node.style.setProperty(key, part));
    else if (typeof value === "function") node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value === true ? "" : value);
  }

  const present = (child) => child !== null && child !== undefined && typeof child !== "boolean";

  function build(create, selector, parts) {
    const [tag, ...classes] = selector.split(".");
    const node = create(tag);
    node.classList.add(...classes);
    if (parts[0]?.constructor === Object) {
      for (const [name, value] of Object.entries(parts.shift())) set(node, name, value);
    }
    node.append(...parts.flat(Infinity).filter(present));
    return node;
  }

  /** el("div.card.small", {attributes}?, ...children). Children may be nested lists; null and false are skipped. */
  const el = (selector, ...parts) => build((tag) => document.createElement(tag || "div"), selector, parts);

  const svg = (selector, ...parts) =>
    build((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag), selector, parts);

  /** A symbol in the colour and size of the text around it, from path data on a 24 by 24 grid. */
  const icon = (d, attributes = {}) =>
    svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": attributes.tip ? null : "true", ...attributes },
      svg("path", { d, "fill-rule": "evenodd" }));

  const fill = (node, ...children) => node.replaceChildren(...children.flat(Infinity).filter(present));
  const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
  const counted = (count, noun, plural = `${noun}s`) => `${count} ${count === 1 ? noun : plural}`;
  const signed = (number) => String(number).replace("-", "−");
  const badge = (seat, attributes = {}) => el("span.seat-badge", { seat, ...attributes }, seat);

  Object.assign(Botyard, { el, svg, icon, fill, times, counted, signed, badge });
}
