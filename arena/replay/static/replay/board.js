// Gives one frame to a game's board, and marks what changed. docs/adding-a-game.md describes what a board is given.
"use strict";

{
  const { el, icon, badge, times, signed } = Botyard;
  const WIDTH = 940;
  const HEIGHT = 640;
  const ENDINGS = { one: "st", two: "nd", few: "rd", other: "th" };
  const NEXT = "M7 4l13 8-13 8z";

  const ordinals = new Intl.PluralRules("en", { type: "ordinal" });
  const ordinal = (rank) => `${rank}${ENDINGS[ordinals.select(rank)]}`;
  const boards = new Map();
  let loadError = null;
  const at = (view, path) => path.split(".").reduce((value, key) => value?.[key], view);
  const differ = (one, other) => one !== other && JSON.stringify(one) !== JSON.stringify(other);

  /** What a board is given to draw. Its functions may be destructured. */
  function tableAt(match, index, narrow, choice) {
    const { view, events, stage, seat: actor } = match.frames[index];
    const previous = match.frames[index - 1]?.view ?? view;
    const changed = (path) => differ(at(view, path), at(previous, path));
    return {
      view, previous, events, stage, actor, narrow, changed,
      components: match.components,
      players: match.seats.length,
      asked: view.to_move !== null && view.to_move === match.you,
      over: match.endsAt(index),
      name: (seat) => match.name(seat),
      who: (seat) => match.who(seat),
      value: (path, attributes = {}) => el("span.value", { path, ...attributes }, signed(at(view, path))),
      seats: (body, summary) => seatPanels(match, index, choice, body, summary),
    };
  }

  function seatHead(match, index, seat, summary) {
    const { view, seat: actor, tally } = match.frames[index];
    const { rank } = match.seats[seat];
    const fault = match.faults.find((each) => each.seat === seat && each.frame <= index);
    const points = match.points(index, seat);
    const sources = Object.entries(tally[seat]).map(([source, part]) => `${source}: ${signed(part ?? "hidden")}`);
    return el("div.seat-head",
      badge(seat, { tip: `${match.name(seat)}${seat === actor ? " made this move" : ""}.` }),
      el("bdi.seat-name", { tip: match.name(seat) }, match.names[seat]),
      seat === match.you ? el("span.tag.own", { tip: "This is your seat." }, "you")
        : match.own.includes(seat) && el("span.tag.own", { tip: "This is your bot." }, "yours"),
      fault && el("span.tag.fault", { tip: `It ${fault.did}, so it ranks last. ${fault.message}` }, "fault"),
      view.to_move === seat && icon(NEXT, { class: "seat-next", tip: "This seat decides next." }),
      match.endsAt(index) && el("span.tag", { class: rank === 1 && !fault && "winner" }, ordinal(rank)),
      el("span.seat-summary", summary?.(seat)),
      el("span.seat-score", {
        tip: [match.endsAt(index) ? "Final score" : "Points as things stand", ...sources].join("\n"),
        changed: index > 0 && points !== match.points(index - 1, seat),
      }, signed(points)));
  }

  /** The seat that a phone shows unless one is chosen: the one that moved, and at the end the winner. */
  function seatToFollow(match, index) {
    const { seat: actor, view } = match.frames[index];
    return match.endsAt(index) ? match.seats.findIndex(({ rank }) => rank === 1) : actor ?? view.to_move ?? 0;
  }

  /** `choice.seat` is the seat that stays open on a phone from frame to frame, or null. */
  function seatPanels(match, index, choice, body, summary) {
    const { seat: actor } = match.frames[index];
    const players = match.seats.length;
    const panels = times(players, (seat) =>
      el("div.seat", { seat, class: seat === actor && "acting", role: "group", "aria-label": match.name(seat) },
        seatHead(match, index, seat, summary),
        el("div.seat-body", body(seat))));
    const tabs = times(players, (seat) =>
      el("button", {
        seat, type: "button", class: [match.own.includes(seat) && "own", seat === actor && "acting"], onclick: () => choose(seat),
        "aria-label": `${match.name(seat)}: ${match.points(index, seat)}`,
      }, badge(seat), players <= 3 && el("bdi.tab-name", match.names[seat]), signed(match.points(index, seat))));
    const follow = el("button.follow", { type: "button", onclick: () => choose(null) }, "Follow the seat that moves");
    function choose(chosen) {
      const shown = (choice.seat = chosen) ?? seatToFollow(match, index);
      if (document.activeElement === follow) tabs[shown].focus({ preventScroll: true });
      follow.hidden = chosen === null;
      panels.forEach((panel, seat) => panel.classList.toggle("shown", seat === shown));
      tabs.forEach((tab, seat) => tab.setAttribute("aria-pressed", seat === shown));
    }
    choose(choice.seat);
    return el("div.seats", el("div.seat-tabs", tabs), panels, follow);
  }

  function highlight(board, table) {
    for (const node of board.querySelectorAll("[data-path], [data-count], [data-watch], [data-changed]")) {
      const { changed, watch, path, count } = node.dataset;
      if (changed ? changed === "true" : table.changed(watch ?? path ?? count)) node.classList.add("changed");
    }
  }

  /** Gives each symbol that has no text its tooltip as a label, for screen readers. */
  function label(board) {
    for (const node of board.querySelectorAll("[data-tip]:not([role])")) {
      if (node.textContent || node.querySelector("[data-tip]")) continue;
      node.setAttribute("role", "img");
      node.setAttribute("aria-label", node.dataset.tip);
    }
  }

  class Board {
    choice = { viewpoint: null, seat: null };

    constructor() {
      this.board = el("div.board", {
        tabindex: 0, role: "group", "aria-label": "The board. The up and down arrows explain each thing on it.",
      });
      this.node = el("div.replay-table", this.board);
      new ResizeObserver(() => this.fit()).observe(this.node);
    }

    /** A wide board is always laid out at one size, and scaled to the room there is. */
    fit() {
      const { clientWidth, clientHeight } = this.node;
      this.board.style.setProperty("--scale", Math.min(clientWidth / WIDTH, clientHeight / HEIGHT));
      // On a phone the board's area never gets shorter, so that the page below it does not jump during play.
      if (this.node.closest(".narrow")) this.node.style.minHeight = `${clientHeight}px`;
    }

    show(match, index, narrow) {
      const { viewpoint } = match;
      if (viewpoint !== this.choice.viewpoint) {
        this.choice = { viewpoint, seat: viewpoint in match.seats ? Number(viewpoint) : this.choice.seat };
      }
      const table = tableAt(match, index, narrow, this.choice);
      const tabs = () => [...this.board.querySelectorAll(".seat-tabs button, .seats > .follow")];
      const focused = tabs().indexOf(document.activeElement);
      this.board.dataset.players = table.players;
      this.draw(match, table);
      highlight(this.board, table);
      label(this.board);
      tabs()[focused]?.focus({ preventScroll: true });
    }

    /** Draws the game's own board. If it has none, or that one fails, the default board is drawn. */
    draw(match, table) {
      const { slug } = match.game;
      let failure = null;
      try {
        const own = ownBoard(slug);
        this.board.className = `board ${slug}`;
        if (own) return Botyard.fill(this.board, own(table));
      } catch (error) {
        console.error(error);
        failure = el("p.board-failure", el("b", "This game's board script failed, so the default board is shown. "),
          `${error} (The browser's console shows where.)`);
      }
      this.board.className = "board default-board";
      Botyard.fill(this.board, failure, Botyard.defaultBoard(match, table));
    }
  }

  /** The game's drawing function, or undefined if it has no board. It throws if the board did not load. */
  function ownBoard(slug) {
    if (loadError) throw loadError;
    return boards.get(slug);
  }

  /** Runs a game's board script, which must register a drawing function under that slug. */
  function loadBoard(slug, script) {
    try {
      script();
      if (!boards.has(slug)) throw new Error(`board.js must call Botyard.board("${slug}", ...), with this game's slug.`);
    } catch (error) {
      loadError = error;
    }
  }

  Object.assign(Botyard, { Board, ordinal, differ, loadBoard, board: (slug, draw) => boards.set(slug, draw) });
}
