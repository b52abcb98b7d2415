// Builds HTML and SVG. Strings only ever become text nodes, so no name or log can become markup.
"use strict";

const Botyard = {};

{
  const DATA = new Set(["tip", "seat", "path", "count", "watch", "changed", "thing"]);

  const classNames = (value) => [value].flat().filter(Boolean).join(" ").match(/\S+/g) ?? [];

  function set(node, name, value) {
    if (name === "value" && value !== undefined) node.dataset.value = JSON.stringify(value);
    else if (value === null || value === undefined) return;
    else if (DATA.has(name)) node.setAttribute(`data-${name}`, value);
    else if (value === false) return;
    else if (name === "class") node.classList.add(...classNames(value));
    else if (name === "style") for (const key in value) node.style.setProperty(key, value[key]);
    else if (typeof value === "function") node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value === true ? "" : value);
  }

  function append(node, child) {
    if (Array.isArray(child)) child.forEach((each) => append(node, each));
    else if (child !== null && child !== undefined && typeof child !== "boolean") node.append(child);
  }

  /** Replaces all of a node's children. */
  function fill(node, ...children) {
    node.replaceChildren();
    append(node, children);
  }

  function build(create, selector, parts) {
    const [tag, ...classes] = selector.split(".");
    const node = create(tag);
    if (classes.length) node.setAttribute("class", classes.join(" "));
    if (parts[0]?.constructor === Object) {
      for (const [name, value] of Object.entries(parts.shift())) set(node, name, value);
    }
    append(node, parts);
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

  const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
  const counted = (count, noun, plural = `${noun}s`) => `${count} ${count === 1 ? noun : plural}`;
  const signed = (number) => String(number).replace("-", "−");
  const badge = (seat, attributes = {}) => el("span.seat-badge", { seat, ...attributes }, seat);

  Object.assign(Botyard, { el, svg, icon, fill, times, counted, signed, badge });
}
