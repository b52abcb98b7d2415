// Lets a person choose one of a question's moves: by clicking things on the board, or from a list.
// It knows no rules. The game's `_ask` says which things offer which moves (docs/adding-a-game.md).
"use strict";

{
  const { el, fill, signed } = Botyard;
  const MARGIN = 8;
  const STEPS = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };

  const isShown = (node) => node.checkVisibility();
  // The second half of a double click must not make the next move as well.
  const isSecondClick = ({ detail, pointerType }) => detail > 1 && pointerType !== "touch";

  /** The choices by their heading, in the order in which the headings first appear. */
  function grouped(choices) {
    const groups = new Map();
    for (const choice of choices) groups.set(choice.group, [...groups.get(choice.group) ?? [], choice]);
    return [...groups];
  }

  class Picker {
    question = null;
    hint = null;
    picked = []; // The names of the things clicked so far.
    anchor = null; // The element that was clicked last.
    listOpen = false; // Where room is short, the moves that are on the board are listed only on request.
    hasClicked = false;

    /** `play` is called with the move that was chosen. */
    constructor(player, play) {
      Object.assign(this, { player, play, board: player.board.board });
      this.advice = el("div.picker-hint", { role: "status" });
      this.menu = el("div.picker-menu", { hidden: true, role: "group", "aria-label": "The moves for what you clicked" });
      this.choices = el("div.picker-choices");
      this.opener = el("button.live-button", { type: "button", onclick: () => this.toggleList() }, "All moves");
      this.node = el("div.picker", this.advice, this.menu, this.choices);
      this.board.addEventListener("pointerdown", (event) => (this.byMouse = event.pointerType === "mouse"));
      // Otherwise the board would take the focus, and with the next key a ring of its own.
      this.board.addEventListener("mousedown", (event) => event.target.closest(".pickable") && event.preventDefault());
      this.board.addEventListener("click", (event) => this.click(event));
      addEventListener("keydown", (event) => event.key === "Escape" && this.pick([]));
      addEventListener("scroll", () => this.placeMenu(), { passive: true });
    }

    /** Call this whenever the board has been drawn. With the same question, what the person has begun is kept. */
    show(question, hint) {
      const isNew = question !== this.question;
      const hasNewHint = isNew || hint !== this.hint;
      Object.assign(this, { question, hint });
      if (isNew) this.picked = [];
      if (isNew && this.player.narrow) this.openOfferingSeat();
      if (isNew || this.listedFor !== this.player.stacked) this.list();
      if (hasNewHint) {
        const advised = question?.choices.find(({ move }) => move === hint);
        fill(this.advice, advised && [el("span", "The house ", el("i", this.player.settings.live.adviser), " would choose:"), this.button(advised)]);
      }
      if (isNew || !this.anchor?.isConnected) this.pick(this.picked);
      else this.mark();
      this.placeMenu();
      if (isNew && this.player.stacked) this.scrollToRings();
    }

    // The board

    things(name) {
      return [...this.board.querySelectorAll("[data-thing]")].filter(({ dataset }) => name === undefined || dataset.thing === name);
    }

    /** The choices that name every one of these things. */
    offered(names) {
      return this.question?.choices.filter(({ things }) => names.every((name) => things.includes(name))) ?? [];
    }

    mark() {
      const advised = this.question?.choices.find(({ move }) => move === this.hint)?.things ?? [];
      for (const node of this.things()) {
        const name = node.dataset.thing;
        const offered = this.offered([name]);
        node.classList.toggle("pickable", offered.length > 0);
        node.classList.toggle("picked", this.picked.includes(name));
        node.classList.toggle("hinted", advised.includes(name));
        if (!offered.length) delete node.dataset.action;
        else node.dataset.action = offered.length === 1 ? this.inWords(offered[0]) : `Choose among ${offered.length} moves`;
      }
      const panels = this.board.querySelectorAll(".seats > .seat");
      this.board.querySelectorAll(".seat-tabs button").forEach((tab, seat) =>
        tab.classList.toggle("offers", Boolean(panels[seat]?.querySelector(".pickable"))));
    }

    /** A phone shows one seat at a time. If all that can be picked is behind other seats' tabs, the first is opened. */
    openOfferingSeat() {
      this.mark();
      if (![...this.board.querySelectorAll(".pickable")].some(isShown)) this.board.querySelector(".seat-tabs .offers")?.click();
    }

    /** If every ring is off the screen or behind the dock, scrolls to the first, unless the person is reading below the board. */
    scrollToRings() {
      const dock = this.player.controls.node.getBoundingClientRect().top;
      const board = this.board.getBoundingClientRect();
      const rings = [...this.board.querySelectorAll(".pickable")].filter(isShown).map((node) => node.getBoundingClientRect());
      if (!rings.length || board.bottom < 0 || rings.some(({ top, bottom }) => top >= 0 && bottom <= dock)) return;
      const { top, bottom } = rings.reduce((one, other) => (other.top < one.top ? other : one));
      scrollBy({ top: top < 0 ? top - 2 * MARGIN : bottom - dock + 2 * MARGIN, behavior: "instant" });
    }

    click(event) {
      if (event.target.closest(".seat-tabs, .follow")) return;
      const node = event.target.closest(".pickable");
      if (!node) return this.pick([]);
      if (this.byMouse && isSecondClick(event)) return;
      const name = node.dataset.thing;
      this.hasClicked = true;
      if (this.picked.includes(name)) {
        const [only, other] = this.offered(this.picked);
        return other ? this.pick(this.picked.filter((each) => each !== name)) : this.play(only.move);
      }
      const both = [...this.picked, name];
      const [only, other] = this.offered([name]);
      // A mouse has shown what the click will do, in the tooltip. A finger has not, so it taps again.
      if (this.byMouse && !other && !only.confirm && !this.picked.length) return this.play(only.move);
      this.pick(this.offered(both).length ? both : [name], node);
    }

    pick(names, anchor = this.things(names.at(-1) ?? null).find(isShown)) {
      Object.assign(this, { picked: names, anchor });
      this.menu.hidden = !names.length;
      this.player.root.classList.toggle("with-menu", names.length > 0);
      fill(this.menu, names.length > 0 && [
        this.groups(this.offered(names)),
        el("button.cancel", { type: "button", "aria-label": "Cancel", title: "Cancel", onclick: () => this.pick([]) }, "×"),
      ]);
      this.mark();
      this.placeMenu();
    }

    /** The menu stands below the thing that was clicked, or else above it. On a phone it is part of the dock. */
    placeMenu() {
      if (this.menu.hidden || !this.anchor) return;
      const around = this.anchor.getBoundingClientRect();
      const { width, height } = this.menu.getBoundingClientRect();
      const left = Math.min(around.left, this.board.getBoundingClientRect().right - width);
      const fitsBelow = around.bottom + height + 2 * MARGIN <= innerHeight;
      const top = fitsBelow ? around.bottom + MARGIN : around.top - height - MARGIN;
      this.menu.style.setProperty("--left", `${Math.round(Math.max(MARGIN, left))}px`);
      this.menu.style.setProperty("--top", `${Math.round(Math.max(MARGIN, top))}px`);
    }

    // The list

    /**
     * The moves that cannot be clicked on the board come first, so that a long list never scrolls them out of sight.
     * If the only such move is the question's last, as a pass often is, it is pinned below the list instead.
     */
    list() {
      const drawn = new Set(this.things().map(({ dataset }) => dataset.thing));
      const isOnBoard = ({ things }) => things.some((name) => drawn.has(name));
      const all = this.question?.choices ?? [];
      const [onBoard, others] = [all.filter(isOnBoard), all.filter((choice) => !isOnBoard(choice))];
      const closes = onBoard.length > 0 && others[0] === all.at(-1);
      const { stacked } = this.player;
      const isListed = this.listOpen || !stacked;
      const verb = matchMedia("(pointer: coarse)").matches ? "Tap" : "Click";
      this.listedFor = stacked;
      Object.assign(this.opener, { hidden: !stacked || !onBoard.length, ariaExpanded: isListed });
      fill(this.choices,
        !closes && this.groups(others),
        onBoard.length > 0 && !this.hasClicked && el("p.picker-how", `${verb} what has a ring${isListed ? ", or choose here:" : " on the board."}`),
        isListed && el("div.picker-on-board", this.groups(onBoard)),
        closes && el("div.picker-closing", this.groups(others)));
    }

    toggleList() {
      this.listOpen = !this.listOpen;
      this.list();
      this.pick([]);
    }

    groups(choices) {
      return grouped(choices).map(([heading, members]) => {
        const numbered = members.filter(({ number }) => number !== null);
        const field = numbered.length > 1 && this.numberField(heading, numbered);
        return el("div.picker-group", { role: "group", "aria-label": heading || null },
          heading && el("div.heading", { "aria-hidden": "true" }, heading),
          field,
          members.filter(({ number }) => !field || number === null).map((choice) => this.button(choice)));
      });
    }

    inWords({ words, note }) {
      return this.player.match.plain(note ? `${words}. ${note}` : words);
    }

    label({ words, note }) {
      const { match } = this.player;
      return [el("span", match.sentence(words)), note && [" ", el("small", match.sentence(note))]];
    }

    button(choice) {
      const point = (on) => () => choice.things.flatMap((name) => this.things(name)).forEach((node) => node.classList.toggle("pointed", on));
      return el("button.choice", {
        type: "button", "data-move": choice.move,
        onclick: (event) => isSecondClick(event) || this.play(choice.move),
        onpointerenter: point(true), onpointerleave: point(false), onfocus: point(true), onblur: point(false),
      }, this.label(choice));
    }

    /** One field for choices that differ in a number, which need not be consecutive. */
    numberField(heading, choices) {
      const numbers = choices.map(({ number }) => number).sort((one, other) => one - other);
      const [least, most] = [numbers[0], numbers.at(-1)];
      const range = `${signed(least)} to ${signed(most)}`;
      const input = el("input", { type: "number", min: least, max: most, "aria-label": `${heading || "Number"}, ${range}`, oninput: () => show() });
      const send = el("button.choice", { type: "submit" });
      const chosen = () => choices.find(({ number }) => number === input.valueAsNumber);
      const show = () => {
        send.disabled = !chosen();
        const inRange = Number.isInteger(input.valueAsNumber) && input.valueAsNumber > least && input.valueAsNumber < most;
        fill(send, chosen() ? this.label(chosen()) : inRange ? `${signed(input.value)} is not allowed` : `Choose from ${range}`);
      };
      const set = (number) => {
        input.value = number;
        show();
      };
      const step = (label, sign, next) => el("button.step", { type: "button", "aria-label": label, onclick: () => set(next(input.valueAsNumber)) }, sign);
      const onsubmit = (event) => {
        event.preventDefault();
        if (chosen()) this.play(chosen().move);
      };
      set(least);
      return el("form.picker-number", { onsubmit, novalidate: true },
        step("Less", "−", (now) => numbers.findLast((number) => number < now) ?? least),
        input,
        step("More", "+", (now) => numbers.find((number) => !(number <= now)) ?? most),
        send);
    }

    /** The arrow keys go from one choice to the next. Gives whether the key was one of them. */
    walk({ key, target }) {
      if (!STEPS[key] || target.matches("input") || !this.question) return false;
      if (!this.opener.hidden && !this.listOpen) this.toggleList();
      const stops = [...this.node.querySelectorAll("button.choice:enabled, input")].filter(isShown);
      const from = stops.indexOf(target);
      stops.at(from < 0 ? Math.min(STEPS[key], 0) : (from + STEPS[key]) % stops.length)?.focus();
      return true;
    }
  }

  Botyard.Picker = Picker;
}
