// Loads the documents that arena.replay writes, and undoes their delta encoding (see deltas.py).
"use strict";

{
  const { el, badge } = Botyard;

  function patched(old, delta) {
    if (delta === null || typeof delta !== "object") return delta;
    if (Array.isArray(delta)) {
      return delta.length === 1 ? delta[0] : old.toSpliced(delta[0], delta[1], ...delta[2]);
    }
    const copy = Array.isArray(old) ? [...old] : { ...old };
    for (const [key, change] of Object.entries(delta)) copy[key] = patched(old[key], change);
    return copy;
  }

  function decoded(deltas) {
    let value = null;
    return deltas.map((delta) => (value = patched(value, delta)));
  }

  /** Fetches the JSON at a URL. In an offline file the source is "#id", the element that holds it compressed. */
  async function load(source) {
    if (source.startsWith("#")) {
      const packed = atob(document.getElementById(source.slice(1)).textContent);
      const stream = new Blob([Uint8Array.from(packed, (letter) => letter.charCodeAt(0))]).stream();
      return new Response(stream.pipeThrough(new DecompressionStream("gzip"))).json();
    }
    const response = await fetch(source).catch(() => null);
    if (!response) throw new Error("The server could not be reached.");
    if (!response.ok) throw new Error(`The server answered with status ${response.status}.`);
    return response.json();
  }

  /** One viewpoint's match. Frame 0 is the set-up, and frame n + 1 follows turn n. */
  class Match {
    constructor(data, settings) {
      Object.assign(this, data, { frames: [], stages: [] });
      this.own = settings.own ?? [];
      this.you = settings.you ?? null; // The seat that the visitor is playing, in a live match.
      this.links = settings.links ?? [];
      this.describe({ ...data, names: settings.names ?? data.names });
      this.add(decoded(data.frames));
    }

    /** Takes the seats' names, results and faults from a document. Gives whether there is a new name or fault. */
    describe({ seats, names, faults }) {
      const hasNews = Botyard.differ(names, this.names) || faults.length > this.faults.length;
      Object.assign(this, { seats, names });
      this.faults = faults.map((fault) => ({ ...fault, frame: fault.turn === null ? 0 : fault.turn + 1 }));
      return hasNews;
    }

    add(frames) {
      const from = Math.max(0, this.frames.length - 1);
      this.frames = [...this.frames, ...frames];
      this.last = this.frames.length - 1;
      // A move belongs to the stage in which it was made, though it may lead to the next.
      for (let start = from; start < this.last; start++) {
        const { stage } = this.frames[start];
        if (stage !== this.stages.at(-1)?.name) this.stages.push({ name: stage, start });
        this.stages.at(-1).end = start + 1;
      }
    }

    /** A seat in plain text. It includes the number, because two seats often hold the same bot. */
    name(seat) {
      return `${this.names[seat]} (seat ${seat})`;
    }

    who(seat) {
      return el("span.who", { seat }, badge(seat), el("bdi", this.names[seat]));
    }

    /** A line of commentary as nodes, with each {0} replaced by that seat's badge and name. */
    sentence(line) {
      return line.split(/\{(\d+)\}/).map((part, at) => {
        if (at % 2 === 0) return part;
        return part in this.seats ? this.who(Number(part)) : `{${part}}`;
      });
    }

    plain(line) {
      return line.replace(/\{(\d+)\}/g, (text, seat) => (seat in this.seats ? this.name(seat) : text));
    }

    lines(index) {
      const { lines, seat } = this.frames[index];
      return lines.length || seat === null ? lines : [`{${seat}} decides in secret.`];
    }

    faultsAt(index) {
      return this.faults.filter((fault) => fault.frame === index);
    }

    /** A seat's points so far, without those hidden from this viewpoint. */
    points(index, seat) {
      return Object.values(this.frames[index].tally[seat]).reduce((sum, points) => sum + points, 0);
    }

    /** Whether the game is over at this frame. The last frame of a match that has no outcome yet is not its end. */
    endsAt(index) {
      return index === this.last && Boolean(this.outcome);
    }
  }

  Object.assign(Botyard, { load, decoded, Match });
}
