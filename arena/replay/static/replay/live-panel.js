// The panel of a live match: what is being asked or waited for, the picker, and what else a person can do.
"use strict";

{
  const { el, fill, ordinal } = Botyard;

  const button = (label, onclick, attributes = {}) => el("button.live-button", { type: "button", onclick, ...attributes }, label);

  /** Fills the node unless it already shows the same, so that focus stays and a screen reader does not repeat it. */
  function update(node, ...children) {
    const fresh = node.cloneNode();
    fill(fresh, children);
    if (!fresh.isEqualNode(node)) fill(node, [...fresh.childNodes]);
  }

  class LivePanel {
    constructor(player) {
      this.player = player;
      this.title = document.title;
      this.picker = new Botyard.Picker(player, (move) => player.act("move", { move }));
      this.problem = el("p.live-problem", { role: "alert" });
      this.prompt = el("p.live-prompt", { role: "status", tabindex: -1 });
      this.extras = el("div.live-extras");
      this.skip = button("Skip", () => player.seek(Infinity));
      this.hint = button("Hint", () => player.act("hint"));
      this.takeBack = button("Take back", () => player.act("take-back"));
      const onkeydown = (event) => {
        if (!this.picker.walk(event)) return;
        event.preventDefault();
        event.stopPropagation();
      };
      this.node = el("section.live-panel", { "aria-label": "Your seat", onkeydown },
        this.problem, this.prompt,
        el("div.live-body", this.extras, this.picker.node),
        el("div.live-tools", this.hint, this.takeBack, el("span.gap"), this.picker.opener, this.skip));
    }

    show() {
      const { state, phase, problem, sending } = this.player;
      const hadFocus = this.node.contains(document.activeElement);
      const seated = state.you !== null && state.status === "playing";
      this.node.dataset.phase = phase;
      update(this.problem, problem || (phase !== "abandoned" && state.notice));
      update(this.prompt, this.words());
      update(this.extras, phase === "finished" || phase === "abandoned" ? this.afterwards() : [this.seatsToFill(), this.aim()]);
      this.picker.show(phase === "asking" ? this.player.question : null, state.hint);
      Object.assign(this.skip, { hidden: phase !== "showing" && phase !== "earlier", textContent: phase === "earlier" ? "Back to the game" : "Skip" });
      Object.assign(this.hint, {
        hidden: !seated || !this.player.settings.live.adviser, textContent: state.hint_pending ? "Thinking…" : "Hint",
        disabled: phase !== "asking" || !state.can_hint || state.hint_pending || state.hint !== null,
      });
      const isAlone = state.seats.every(({ kind }, seat) => kind === "bot" || seat === state.you);
      Object.assign(this.takeBack, { hidden: !seated || !isAlone, disabled: !state.can_take_back || Boolean(sending) });
      document.title = state.legal.length ? `Your move · ${this.title}` : this.title;

      const focused = document.activeElement;
      if (hadFocus && (!this.node.contains(focused) || focused.disabled || focused.hidden)) this.prompt.focus({ preventScroll: true });
    }

    words() {
      const { state, phase, match, question, settings } = this.player;
      const watching = state.you === null && el("b", "You are watching. ");
      const next = match.frames[match.last].view.to_move;
      switch (phase) {
        case "asking":
          return [el("b", "Your move. "), match.sentence(question.prompt), " ",
            el("a", { href: `${settings.rules}${question.anchor && "#"}${question.anchor}`, target: "_blank" },
              question.rules && !this.player.narrow ? `Rules: ${question.rules}` : "Rules")];
        case "sending":
          return "Making your move…";
        case "earlier":
          return state.legal.length ? "You are looking at an earlier position. It is your move." : "You are looking at an earlier position.";
        case "finished":
          return el("b", this.result());
        case "abandoned":
          return [el("b", "This match was abandoned. "), state.notice];
      }
      if (next === null) return "The game is over. Storing the result…";
      if (phase === "showing" || state.waiting_for === null) {
        return [watching, next === state.you ? "Playing your turn…" : [match.who(next), " is to move…"]];
      }
      const isOpen = state.seats[state.waiting_for].kind === "open";
      return [watching, isOpen ? `Waiting for someone to take seat ${state.waiting_for}.` : ["Waiting for ", match.who(state.waiting_for), "."]];
    }

    /** Until their first move, a person is told how the game is won. */
    aim() {
      const { state, match } = this.player;
      const isNew = state.you !== null && state.first_turn === 0 && match.last > 0 && !this.player.hasMoved();
      return isNew && match.game.aim && el("p.live-aim", match.game.aim);
    }

    result() {
      const { state: { you }, match: { seats } } = this.player;
      if (you === null) return "The game is over.";
      const { rank } = seats[you];
      if (rank > 1) return `You finish ${ordinal(rank)} of ${seats.length}.`;
      return seats.filter((seat) => seat.rank === 1).length > 1 ? "You share the win." : "You win!";
    }

    afterwards() {
      const { state, settings } = this.player;
      return el("div.live-row",
        el("a.live-button.main", { href: settings.live.again, "data-start": true }, state.you === null ? "Play this game" : "Play again"),
        state.replay_url && el("a.live-button", { href: state.replay_url }, "Open the replay"));
    }

    /** The link for each open seat, and the offer to put a bot in an open or a deserted one. */
    seatsToFill() {
      const { state, match } = this.player;
      return state.seats.map(({ kind, link, replaceable_in: wait }, seat) => {
        const replace = (label) => wait === 0 && button(label, () => this.player.act("replace", { seat }), { "data-for": seat });
        if (link) {
          return el("div.live-seat",
            el("p", `Send this link to the friend who is to take seat ${seat}:`),
            el("code", { id: `invitation-${seat}` }, link),
            el("div.live-row",
              el("button.live-button.main", { type: "button", "data-copy": `invitation-${seat}` }, "Copy the link"),
              replace("Seat a bot instead")));
        }
        return kind === "person" && wait === 0 && el("div.live-seat",
          el("p", match.who(seat), " has not moved for a while."), el("div.live-row", replace("Let a bot take over")));
      });
    }
  }

  Botyard.LivePanel = LivePanel;
}
