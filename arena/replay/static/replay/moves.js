// The commentary: the clickable list of moves, and the caption of the current one.
"use strict";

{
  const { el, fill } = Botyard;
  const BY = { forced: "only move", passive: "passive move" };

  const faultLine = (match, fault) =>
    el("span.line.fault", match.who(fault.seat), ` ${fault.did}. ${fault.message} `,
      "It ranks last, and passive moves finish its game. ");

  function lines(match, index) {
    const { by, key } = match.frames[index];
    return [
      match.faultsAt(index).map((fault) => faultLine(match, fault)),
      match.lines(index).map((line, at) =>
        el("span.line", { class: [at > 0 && "follows", at === key && "key"] },
          match.sentence(line), " ", at === 0 && BY[by] && [el("span.tag", BY[by]), " "])),
    ];
  }

  /** What the caption says: first the game's aim, then each move, and at the end who won. */
  function caption(match, index) {
    if (index === 0) {
      const faults = match.faultsAt(0).map(({ seat, did }) => el("span.line.fault", " ", match.who(seat), ` ${did}.`));
      return [el("b", `${match.game.title}. `), match.game.aim, faults];
    }
    return [match.endsAt(index) && outcome(match), lines(match, index)];
  }

  function outcome(match) {
    const [winner, ...reasons] = match.outcome.map((line) => [match.sentence(line), " "]);
    return el("span.outcome", el("b", winner), reasons);
  }

  class MoveList {
    constructor(player) {
      this.node = el("div.move-list", {
        onclick: (event) => {
          const index = this.rows.indexOf(event.target.closest(".move"));
          if (index >= 0) player.seek(index);
        },
      });
    }

    load(match) {
      Object.assign(this, { rows: [], sections: [], current: null, final: null });
      fill(this.node, el("p.aim", match.game.aim));
      this.extend(match);
    }

    /** Adds the rows that the list lacks. A live match grows while it is shown. */
    extend(match) {
      for (let index = this.rows.length; index <= match.last; index++) {
        const stage = Math.max(0, match.stages.findLastIndex(({ start }) => start < index));
        this.sections[stage] ??= this.node.appendChild(el("div", el("h3", match.stages[stage]?.name ?? match.frames[0].stage)));
        this.rows.push(this.sections[stage].appendChild(
          el("button.move", { type: "button", tabindex: -1 },
            el("span.turn", index > 0 && index - 1), el("span.lines", lines(match, index)))));
      }
      if (!match.endsAt(match.last)) return;
      this.final ??= this.node.appendChild(el("div", el("h3", "Final score"), Botyard.scoreSheet(match, match.last)));
    }

    show(match, index) {
      const focused = this.current && this.rows.includes(document.activeElement);
      this.current?.removeAttribute("aria-current");
      this.current?.setAttribute("tabindex", -1);
      const row = (this.current = this.rows[index]);
      row.setAttribute("aria-current", "step");
      row.tabIndex = 0;
      if (focused) row.focus({ preventScroll: true });

      // This does not use scrollIntoView, which would scroll the page as well.
      cancelAnimationFrame(this.scrolling);
      this.scrolling = requestAnimationFrame(() => {
        const { clientHeight } = this.node;
        const centred = row.offsetTop - Math.max(32, (clientHeight - row.offsetHeight) / 2);
        this.node.scrollTop = match.endsAt(index) ? this.final.offsetTop : index && centred;
      });
    }
  }

  Object.assign(Botyard, { MoveList, caption });
}
