// Works out which parts of a game's view are per-seat lists and which are grids, for the default board.
// It looks at every frame of the match, so that a hand is not taken for a grid in the one turn when it looks like one.
"use strict";

{
  const MOST_CELLS = 2500;
  const NAMED_AS_GRID = /^(board|grid|cells|squares)$/;
  const NAMED_AS_SHARED = /^(board|grid|cells|squares|dice|market|offer|(\w+_)?order)$/;

  const isScalar = (value) => value === null || typeof value !== "object";
  const isBlank = (cell) => cell === null || (typeof cell === "string" && /^[\s._-]*$/.test(cell));
  const valueAt = (view, path) => path.reduce((value, key) => (isScalar(value) ? undefined : value[key]), view);

  /** The value as rows of equal length, or null. Under a name such as "board", strings and flat lists count too. */
  function rowsOf(value, named) {
    let rows = value;
    if (named && typeof value === "string") rows = value.includes("\n") ? value.replace(/\n$/, "").split("\n") : [...value];
    if (!Array.isArray(rows) || rows.length < 2) return null;
    if (named && !rows.some(Array.isArray)) {
      const side = Math.sqrt(rows.length);
      const isSquare = Number.isInteger(side) && side > 2;
      // Nine strings of three letters are nine cells, and nine strings of nine letters are rows.
      const areLines = rows.every((row) => typeof row === "string" && (!isSquare || row.length === rows.length));
      if (areLines) rows = rows.map((row) => [...row]);
      else if (isSquare) rows = Botyard.times(side, (row) => rows.slice(row * side, (row + 1) * side));
    }
    const width = rows[0]?.length;
    const even = rows.every((row) => Array.isArray(row) && row.length === width);
    return even && width > 1 && rows.length * width <= MOST_CELLS ? rows : null;
  }

  const sizeOf = (value) => (isScalar(value) ? 1 : Object.values(value).reduce((sum, part) => sum + sizeOf(part), 1));

  class ViewShapes {
    #grids = new Map();

    constructor(match) {
      this.frames = match.frames;
      this.players = match.seats.length;
      const keys = new Set(this.frames.flatMap(({ view }) => Object.keys(view)));
      /** The keys of the view that hold one entry for each seat. */
      this.perSeat = [...keys].filter((key) => this.#isPerSeat(key));
      const samples = [0, match.last >> 1, match.last].map((index) => this.frames[index].view);
      const largest = (some) => Math.max(...samples.map((view) => sizeOf(some.map((key) => view[key]))));
      /** How many values the view holds at its fullest, judging by the start, the middle and the end. */
      this.size = largest([...keys]);
      this.sharedSize = largest([...keys].filter((key) => !this.perSeat.includes(key)));
    }

    /** Every value that the path has during the match, apart from null. */
    #values(path) {
      return [...new Set(this.frames.map(({ view }) => valueAt(view, path) ?? null))].filter((value) => value !== null);
    }

    #isPerSeat(key) {
      const values = this.#values([key]);
      const bySeat = (value) => !isScalar(value) && Object.keys(value).length === this.players &&
        Object.keys(value).every((seat, at) => seat === String(at));
      if (NAMED_AS_SHARED.test(key) || !values.length || !values.every(bySeat)) return false;
      const isSquare = this.players > 2 && this.grid([key])?.rows(values[0])[0].length === this.players;
      return !isSquare;
    }

    /** Null unless the path holds a grid all match. `rows(value)` arranges it, and `owners` gives a mark's seat. */
    grid(path) {
      const id = JSON.stringify(path);
      if (!this.#grids.has(id)) {
        const named = NAMED_AS_GRID.test(path.at(-1));
        const rows = (value) => rowsOf(value, named);
        const sizes = new Set(this.#values(path).map(rows).map((found) => found && `${found.length} ${found[0].length}`));
        const isGrid = !sizes.has(null) && (named ? sizes.size > 0 : sizes.size === 1);
        this.#grids.set(id, isGrid ? { rows, owners: this.#owners(path, rows) } : null);
      }
      return this.#grids.get(id);
    }

    /** If each seat only ever puts its own mark on the grid, such as X or O, the seat of each mark. */
    #owners(path, rows) {
      const owners = new Map();
      let before = [];
      for (const { view, seat } of this.frames) {
        const cells = rows(valueAt(view, path))?.flat() ?? [];
        for (const [at, cell] of seat === null ? [] : cells.entries()) {
          if (cell === before[at] || isBlank(cell)) continue;
          if (!isScalar(cell) || (owners.get(cell) ?? seat) !== seat) return new Map();
          owners.set(cell, seat);
        }
        before = cells;
      }
      return new Set(owners.values()).size === owners.size ? owners : new Map();
    }
  }

  Object.assign(Botyard, { ViewShapes, isScalar, isBlank });
}
