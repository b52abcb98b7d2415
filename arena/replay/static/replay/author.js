// The Debug tab: what a bot was sent, what it replied, the time it took and what it printed.
"use strict";

{
  const { el, fill } = Botyard;
  const COLUMNS = 40;
  const ACTING = "acting";

  /** Formats JSON, and keeps on one line each value that fits there. */
  function pretty(value, indent = "", used = 0) {
    const line = JSON.stringify(value);
    if (indent.length + used + line.length <= COLUMNS || value === null || typeof value !== "object") return line;
    const list = Array.isArray(value);
    const entries = Object.entries(value).map(([key, part]) => {
      const name = list ? "" : `${JSON.stringify(key)}: `;
      return `${indent} ${name}${pretty(part, `${indent} `, name.length)}`;
    });
    return `${list ? "[" : "{"}\n${entries.join(",\n")}\n${indent}${list ? "]" : "}"}`;
  }

  const milliseconds = (ms) => `${ms.toLocaleString("en", { maximumFractionDigits: ms < 100 ? 2 : 0 })} ms`;
  const button = (label, onclick, attributes = {}) =>
    el("button.plain-button", { type: "button", onclick, "data-action": label, ...attributes }, label);

  function logSection({ log, expired }, label, title = "Log") {
    const absent = el("p.none", expired ?? "The bot printed nothing.");
    return [el("h3", title), log[label] === undefined ? absent : el("pre.log", log[label])];
  }

  function messageSection(message, title = "Message") {
    const text = el("pre.message", pretty(message));
    const copy = async ({ target }) => {
      try {
        await navigator.clipboard.writeText(JSON.stringify(message));
        target.textContent = "Copied";
      } catch {
        // A page served over plain HTTP has no clipboard.
        text.textContent = JSON.stringify(message);
        getSelection().selectAllChildren(text);
        target.textContent = "Selected: press Ctrl+C";
      }
    };
    return [el("h3", title, button("Copy", copy)), text];
  }

  class Author {
    documents = new Map();
    pinned = null; // The turn for which the author pressed Before, to see the board ahead of the move.

    constructor(player) {
      this.player = player;
      this.sources = player.settings.authors;
      this.choice = el("select", { "aria-label": "Seat to debug", onchange: () => this.refresh() });
      this.body = el("div");
      this.node = el("div.author", { tabindex: 0 },
        el("div.author-bar",
          this.choice,
          button("‹", () => this.step(-1), { "aria-label": "The bot's previous decision" }),
          button("›", () => this.step(1), { "aria-label": "The bot's next decision" })),
        this.body);
    }

    offerSeats(match) {
      const seats = Object.keys(this.sources).map(Number);
      fill(this.choice,
        seats.length === match.seats.length && new Option("Whichever seat moved", ACTING),
        seats.map((seat) => new Option(`Seat ${seat}: ${match.names[seat]}`, seat)));
      const likely = [match.viewpoint, ...match.own].find((seat) => seat in this.sources);
      if (likely !== undefined) this.choice.value = likely;
    }

    choose(seat) {
      this.choice.value = seat;
      this.refresh();
    }

    seatAt(match, index) {
      if (this.choice.value !== ACTING) return Number(this.choice.value);
      const { seat, view } = match.frames[index];
      if (this.pinned === index) return view.to_move;
      return seat ?? match.faultsAt(0)[0]?.seat ?? view.to_move;
    }

    refresh() {
      this.show(this.player.match, this.player.index);
    }

    async fetch(seat) {
      this.documents.set(seat, null);
      try {
        const { messages, replies, log, expired } = await Botyard.load(this.sources[seat]);
        const [start, ...later] = Botyard.decoded(messages);
        const decisions = replies.map((reply, at) => ({ ...reply, message: later[at], turn: later[at].turn }));
        this.documents.set(seat, { start, decisions, end: later[replies.length], log, expired });
        this.refresh();
      } catch (error) {
        this.documents.delete(seat);
        fill(this.body, el("p", `The bot's turns did not load. ${error.message} `, button("Try again", () => this.refresh())));
      }
    }

    step(direction) {
      if (!this.data) return;
      const frames = [0, ...this.data.decisions.map(({ turn }) => turn + 1)];
      const from = this.decision ? this.decision.turn + 1 : 0;
      const to = direction > 0 ? frames.find((frame) => frame > from) : frames.findLast((frame) => frame < from);
      this.pinned = null;
      this.player.seek(to ?? (direction > 0 ? Infinity : 0));
    }

    show(match, index) {
      if (!this.choice.length) this.offerSeats(match);
      if (this.pinned !== index) this.pinned = null;
      const seat = this.seatAt(match, index);
      if (!this.documents.has(seat)) this.fetch(seat);
      const data = (this.data = this.documents.get(seat));
      if (!data) return fill(this.body, el("p.none", "Loading…"));

      const focused = this.body.contains(document.activeElement) && document.activeElement.dataset.action;
      const decision = (this.decision = data.decisions.findLast(({ turn }) => turn < index || turn === this.pinned));
      const fault = match.faults.find((each) => each.seat === seat && each.turn === (decision?.turn ?? null));
      fill(this.body,
        el("p.which", match.who(seat), decision ? ` at turn ${decision.turn}` : " at the start"),
        this.remark(match, index, seat),
        fault && el("p.faulted", el("b", `It ${fault.did}. `), fault.message),
        decision ? this.turn(decision, data) : [logSection(data, "start"), messageSection(data.start)],
        match.endsAt(index) && data.end &&
          [logSection(data, "end", "Log after the end"), messageSection(data.end, "Last message")]);
      if (focused) this.body.querySelector(`[data-action="${focused}"]`)?.focus({ preventScroll: true });
    }

    /** Says why the decision shown is not the move on the board. */
    remark(match, index, seat) {
      if (index === 0 || this.pinned !== null || this.decision?.turn === index - 1) return null;
      const faulted = match.faults.some((fault) => fault.seat === seat && fault.frame <= index);
      const reason = match.frames[index].seat !== seat ? "was another seat's"
        : faulted ? "was played for it, after its fault" : "had one legal move, so the bot was not asked";
      return el("p.none", `Turn ${index - 1} ${reason}.`);
    }

    turn({ turn, message, move, cpu_us }, data) {
      const side = (label, index) => button(label, () => {
        this.pinned = index === turn ? turn : null;
        this.player.seek(index);
      }, { "aria-pressed": String(this.player.index === index) });
      const fact = (name, value) => el("div", el("dt", name), el("dd", value));
      return [
        el("dl",
          fact("Reply", move === null ? "No legal move" : el("code.reply", move)),
          fact("CPU time used", milliseconds(cpu_us / 1000)),
          fact("Time left", milliseconds(Math.max(0, Math.floor(message.time_ms - cpu_us / 1000)))),
          fact("Show the board", [side("Before", turn), side("After", turn + 1)])),
        logSection(data, `turn ${turn}`),
        el("h3", Botyard.counted(message.legal.length, "legal move")),
        el("ul.legal", { tabindex: 0 },
          message.legal.map((legal) => el("li", { class: legal === move && "chosen" }, legal, legal === move && " ✓"))),
        messageSection(message),
      ];
    }
  }

  Botyard.Author = Author;
}
