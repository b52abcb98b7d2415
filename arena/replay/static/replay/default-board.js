// Draws any game from its view alone. It is used when a game has no board of its own, or when that board fails.
"use strict";

{
  const { el, signed, differ, isScalar, isBlank, ViewShapes } = Botyard;
  const MOST_ITEMS = 120;
  const MOST_LETTERS = 1000;
  const MOST_LEVELS = 6;
  const LONGEST_FIGURE = 24;
  // A view with many values is drawn in smaller type, and one with few in larger.
  const DENSE_ABOVE = 110;
  const SPARSE_BELOW = 45;

  const shapesByFrames = new WeakMap();
  const words = (key) => String(key).replaceAll("_", " ");
  const part = (whole, key) => (isScalar(whole) ? undefined : whole[key]);
  const shortened = (text, most) => (text.length > most ? `${text.slice(0, most)}…` : text);

  function textOf(value) {
    if (value === null || value === undefined || value === "") return "–";
    if (typeof value === "boolean") return value ? "yes" : "no";
    if (typeof value === "number") return signed(Number.isInteger(value) ? value : Number(value.toPrecision(6)));
    return shortened(isScalar(value) ? value : Object.values(value).map(textOf).join(" "), MOST_LETTERS);
  }

  /** Draws the entries, or if there are too many the first and the last of them. */
  function limited(entries, draw) {
    if (entries.length <= MOST_ITEMS) return entries.map(draw);
    const [first, last] = [entries.slice(0, MOST_ITEMS / 2), entries.slice(-MOST_ITEMS / 2)];
    return [first.map(draw), el("span.view-more", `… ${entries.length - MOST_ITEMS} more …`), last.map(draw)];
  }

  /** For each item of a list, whether the last move brought it. An item that only moved along is not new. */
  function arrivals(items, before) {
    if (items === before) return [];
    const old = Array.isArray(before) ? before : [];
    if (old.length === items.length) return items.map((item, at) => differ(item, old[at]));
    const unmatched = new Map();
    for (const key of old.map((item) => JSON.stringify(item))) unmatched.set(key, (unmatched.get(key) ?? 0) + 1);
    return items.map((item) => {
      const key = JSON.stringify(item);
      return unmatched.set(key, (unmatched.get(key) ?? 0) - 1).get(key) < 0;
    });
  }

  // Each function below takes a place: a value, what it was before the move, its path in the view, and the shapes.

  const inside = ({ value, before, path, shapes }, key) =>
    ({ value: part(value, key) ?? null, before: part(before, key) ?? null, path: [...path, key], shapes });

  const tipFor = ({ value, before, path }, what = path.map(words).join(" › ")) =>
    `${what}: ${shortened(textOf(value), 200)}${differ(value, before) ? `\nBefore this move: ${shortened(textOf(before), 200)}` : ""}`;

  function figure(place) {
    const text = textOf(place.value);
    return el(text.length > LONGEST_FIGURE ? "bdi.view-text" : "bdi.value.view-figure",
      { changed: differ(place.value, place.before), tip: tipFor(place) }, text);
  }

  function grid({ value, before, path }, { rows, owners }) {
    const [now, old] = [rows(value), rows(before)];
    const longest = Math.max(...now.flat().map((cell) => textOf(cell).length));
    const style = { "--rows": now.length, "--columns": now[0].length, "--letters": Math.min(longest, 10) };
    return el("div.view-grid", { style }, now.map((cells, row) => cells.map((cell, column) => {
      const was = old?.[row]?.[column] ?? null;
      const seat = owners.get(cell);
      return el("div.view-cell", {
        seat, changed: differ(cell, was),
        tip: tipFor({ value: cell, before: was, path }, `Row ${row}, column ${column}`),
      }, !isBlank(cell) && el("bdi", textOf(cell)));
    })));
  }

  function list(place) {
    const arrived = arrivals(place.value, place.before);
    const sameLength = place.before?.length === place.value.length;
    return el("div.view-list", !place.value.length && el("span.view-more", "none"), limited([...place.value.keys()], (at) => {
      // In a list that grew or shrank, the item that was at this position before is a different one.
      const item = { ...inside(place, at), ...(!sameLength && { before: place.value[at] }) };
      const { value } = item;
      if (isScalar(value) || (Array.isArray(value) && value.length > 1 && value.length < 4 && value.every(isScalar))) {
        return el("bdi.view-chip", { class: value === null && "blank", changed: Boolean(arrived[at]), tip: tipFor(item) }, textOf(value));
      }
      return el("div.view-item", { changed: Boolean(arrived[at]) && !sameLength }, content(item));
    }));
  }

  const gridAt = ({ value, path, shapes }) => (Array.isArray(value) || typeof value === "string") && shapes.grid(path);

  function content(place) {
    if (gridAt(place)) return grid(place, gridAt(place));
    if (isScalar(place.value) || place.path.length > MOST_LEVELS) return figure(place);
    if (Array.isArray(place.value)) return list(place);
    return fields(Object.keys(place.value).map((key) => [key, inside(place, key)]));
  }

  function field([key, place]) {
    const { value, before } = place;
    const kind = gridAt(place) ? "grid" : isScalar(value) ? "figure" : Array.isArray(value) ? "list" : "group";
    const shrank = kind === "list" && value.length < before?.length;
    return el("div.view-field", { class: `holds-${kind}` },
      el("div.label", el("bdi", words(key)), kind === "list" && [" ", el("span.value", { changed: shrank }, value.length)]),
      content(place));
  }

  const fields = (entries) => el("div.view-fields", entries.length ? limited(entries, field) : el("span.view-more", "none"));

  function seatBody(whole, seat) {
    const entries = whole.shapes.perSeat.flatMap((key) => {
      const place = inside(inside(whole, key), seat);
      const isRecord = /^(players|seats)$/.test(key) && !isScalar(place.value) && !Array.isArray(place.value);
      return isRecord ? Object.keys(place.value).map((name) => [name, inside(place, name)]) : [[key, place]];
    });
    return entries.length > 0 && fields(entries);
  }

  function defaultBoard(match, { view, previous, seats }) {
    if (!shapesByFrames.has(match.frames)) shapesByFrames.set(match.frames, new ViewShapes(match));
    const shapes = shapesByFrames.get(match.frames);
    const whole = { value: view, before: previous, path: [], shapes };
    const shared = Object.keys(view)
      .filter((key) => key !== "you" && key !== "to_move" && !shapes.perSeat.includes(key))
      .map((key) => [key, inside(whole, key)]);
    const grids = shared.filter(([, place]) => gridAt(place));
    const others = shared.filter(([, place]) => !gridAt(place));
    const panel = (entries, name) => entries.length > 0 && el(`div.panel.${name}`, fields(entries));
    const density = shapes.size > DENSE_ABOVE ? "dense" : shapes.size < SPARSE_BELOW && "sparse";
    const classes = [density, grids.length > 0 && "with-grid", shapes.sharedSize > DENSE_ABOVE && "much-shared"];
    return el("div.view", { class: classes, style: { "--grids": grids.length } },
      panel(grids, "view-grids"),
      el("div.view-rest", panel(others, "view-shared"), seats((seat) => seatBody(whole, seat))));
  }

  Botyard.defaultBoard = defaultBoard;
}
