// The panel beside the board: the viewpoint, the chart, and tabs for moves, scores and the author.
"use strict";

{
  const { el, fill } = Botyard;
  const KEYS = [
    "Space: play or pause",
    "← →: step",
    "Home, End: the start, the end",
    "Page Up, Page Down: the previous or next mark",
    "↑ ↓ on the board: explain each thing on it",
  ].join("\n");

  class Side {
    constructor(player) {
      const { about, rules, live, play } = player.settings;
      this.player = player;
      this.title = el("h2");
      this.chart = live ? null : new Botyard.Chart(player);
      this.play = play && el("a.live-button.play-from-here", { "data-start": true });
      this.moves = new Botyard.MoveList(player);
      this.panels = new Map([["Moves", this.moves], ["Scores", new Botyard.Scores()]]);
      if (Object.keys(player.settings.authors ?? {}).length) this.panels.set("Debug", new Botyard.Author(player));
      this.tabs = [...this.panels.keys()].map((name) =>
        el("button", { type: "button", onclick: () => this.open(name) }, name));
      this.viewpoint = el("select", {
        "aria-label": "Viewpoint", onchange: () => player.watch(this.viewpoint.value),
      });
      this.node = el("div.replay-side",
        el("div.side-head", this.title, this.viewpoint,
          el("div.side-links", about && el("a", { href: about.href }, about.text), rules && el("a", { href: rules }, "Rules"))),
        this.play,
        this.chart?.node,
        el("div.side-tabs", this.tabs, el("button.keys", { type: "button", tip: KEYS }, "Shortcuts")),
        [...this.panels.values()].map((panel) => panel.node));
      this.open("Moves");
    }

    open(name) {
      this.panel = this.panels.get(name);
      for (const panel of this.panels.values()) panel.node.hidden = panel !== this.panel;
      for (const tab of this.tabs) tab.setAttribute("aria-pressed", tab.textContent === name);
      if (this.player.match) this.panel.show(this.player.match, this.player.index);
    }

    /** Opens the Debug tab if the link led to a fault of the visitor's own bot. */
    greet(match, index) {
      const authors = this.player.settings.authors ?? {};
      const fault = match.faultsAt(index).find(({ seat }) => seat in authors);
      if (!fault) return;
      this.open("Debug");
      this.panel.choose(fault.seat);
    }

    load(match) {
      const choices = [
        ["all", "See everything"],
        ["public", "Public view"],
        ...match.names.map((bot, seat) => [`${seat}`, `As seat ${seat}: ${bot}${match.own.includes(seat) ? " (yours)" : ""}`]),
      ];
      this.title.textContent = match.game.title;
      fill(this.viewpoint, choices.map(([key, label]) =>
        key in (this.player.settings.frames ?? {}) && new Option(label, key, false, key === match.viewpoint)));
      this.chart?.load(match);
      this.moves.load(match);
    }

    show(match, index) {
      this.chart?.show(match, index);
      this.panel.show(match, index);
      if (this.play) this.offerToPlay(match, index);
    }

    /** Nobody is to move at the end, so there the offer is to play the same deal from its start. */
    offerToPlay(match, index) {
      const turn = match.endsAt(index) ? 0 : index;
      this.play.href = `${this.player.settings.play}?turn=${turn}`;
      this.play.textContent = `${turn === index ? "Play from here" : "Play this deal"} as seat ${match.frames[turn].view.to_move}`;
    }
  }

  Botyard.Side = Side;
}
