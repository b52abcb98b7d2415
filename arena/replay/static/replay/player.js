// The player: which frame and viewpoint are shown, and how time, the keyboard and the URL change them.
"use strict";

{
  const { el, fill } = Botyard;
  const MOVE_MS = 1100;
  const LINE_MS = 600; // Added for each sentence of a move after the first.
  const PAUSE_MS = 5000; // The time to read the aim or the result, in a replay that plays by itself.
  const NARROW_BELOW = 680;

  class Player {
    match = null;
    index = 0;
    speed = 1;
    timer = null;
    failed = false;
    matches = new Map();

    constructor(root, settings) {
      Object.assign(this, { root, settings, compact: Boolean(settings.compact) });
      this.board = new Botyard.Board();
      this.controls = new Botyard.Controls(this);
      this.tips = new Botyard.Tips(root);
      this.side = this.compact ? null : new Botyard.Side(this);
      this.notice = el("div.replay-notice", { role: "status" }, "Loading the replay…");
      root.classList.toggle("compact", this.compact);
      fill(root, this.notice);
      this.measure();
      new ResizeObserver(() => requestAnimationFrame(() => this.measure())).observe(root);
      this.board.node.addEventListener("keydown", (event) => this.explain(event));
    }

    begin() {
      if (this.compact) return this.watch("all");
      this.listenToKeys();
      addEventListener("click", (event) => this.followLink(event));
      addEventListener("hashchange", (event) => this.readAddress(new URL(event.newURL)));
      this.readAddress(location);
    }

    /** Puts the parts on the page, once there is a match to show. */
    assemble() {
      this.root.append(...[this.board, this.controls, this.side, this.tips].flatMap((part) => part?.node ?? []));
      this.notice.hidden = true;
      this.board.fit();
    }

    measure() {
      const narrow = this.root.clientWidth < NARROW_BELOW;
      if (narrow === this.narrow) return this.controls.fitCaption();
      this.narrow = narrow;
      this.root.classList.toggle("narrow", narrow);
      this.board.node.style.minHeight = "";
      if (this.match) this.show(this.index);
    }

    /** Changes the viewpoint, and the frame too if one is given. */
    async watch(viewpoint, index) {
      this.wanted = viewpoint;
      try {
        if (!this.matches.has(viewpoint)) {
          const data = await Botyard.load(this.settings.frames[viewpoint]);
          this.matches.set(viewpoint, new Botyard.Match(data, this.settings));
        }
      } catch (error) {
        if (this.wanted === viewpoint) this.fail(error, () => this.watch(viewpoint, index));
        return;
      }
      if (this.wanted !== viewpoint) return; // The visitor chose another viewpoint while this one loaded.

      const first = !this.match;
      if (first) this.assemble();
      this.match = this.matches.get(viewpoint);
      this.dismiss();
      this.controls.load(this.match);
      this.side?.load(this.match);
      this.board.fit();
      // A compact player starts halfway, because there is little to see at the set-up.
      this.show(this.compact ? Math.floor(this.match.last / 2) : index ?? this.index);
      if (!first) return;
      this.side?.greet(this.match, this.index);
      this.setPlaying(this.compact && !this.settings.still && !matchMedia("(prefers-reduced-motion: reduce)").matches);
    }

    fail(error, retry) {
      if (this.match) {
        this.wanted = this.side.viewpoint.value = this.match.viewpoint;
        this.writeAddress();
      }
      this.failed = true;
      this.notice.hidden = false;
      fill(this.notice, `The replay did not load. ${error.message} `,
        el("button", { type: "button", onclick: retry }, "Try again"),
        el("button", { type: "button", onclick: () => this.dismiss() }, "Dismiss"));
    }

    /** Closes a load error. A viewer that has nothing to show closes too, and leaves its room to the page. */
    dismiss() {
      this.notice.hidden = true;
      this.failed = false;
      this.root.hidden = !this.match;
    }

    show(index) {
      const { match } = this;
      this.index = Math.max(0, Math.min(index, match.last));
      this.tips.hide();
      this.board.show(match, this.index, this.narrow);
      this.controls.show(match, this.index);
      this.side?.show(match, this.index);
      Object.assign(this.root.dataset, { frame: this.index, viewpoint: match.viewpoint });
      if (!this.compact) this.writeAddress();
    }

    /** Pauses, and shows the frame that the visitor asked for. */
    seek(index) {
      if (this.timer) this.setPlaying(false);
      this.show(index);
    }

    // Time

    toggle() {
      if (!this.timer) this.show(this.index === this.match.last ? 0 : this.index + 1);
      this.setPlaying(!this.timer);
    }

    setSpeed(speed) {
      this.speed = speed;
      if (this.timer) this.setPlaying(true);
    }

    setPlaying(playing) {
      clearTimeout(this.timer);
      this.timer = null;
      this.controls.showPlaying(playing);
      if (playing) this.wait();
    }

    wait() {
      const { match, index } = this;
      if (index === match.last && !this.compact) return this.setPlaying(false);
      const reading = Math.min(MOVE_MS + LINE_MS * (match.lines(index).length - 1), PAUSE_MS);
      const resting = this.compact && (index === 0 || index === match.last);
      this.timer = setTimeout(() => {
        if (!document.hidden) this.show(index === match.last ? 0 : this.index + 1);
        this.wait();
      }, (resting ? PAUSE_MS : reading) / this.speed);
    }

    // The keyboard

    listenToKeys() {
      addEventListener("keydown", (event) => this.press(event));
      this.root.addEventListener("pointerdown", (event) => (this.clicked = event.target.closest("button")));
      addEventListener("scroll", () => this.releaseFocus(), { passive: true });
    }

    press(event) {
      const { key, target } = event;
      if (key === "Tab") this.clicked = null;
      if (key === "Escape" && this.failed) return this.dismiss();
      if (!this.match || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
      if (target.closest("textarea, input:not([type=range]), [contenteditable]")) return;
      // A menu handles its own keys. In the viewer's menus, left and right still step through the match.
      if (target.matches("select") && !(this.root.contains(target) && /Left|Right/.test(key))) return;
      // Space presses a button that was focused by keyboard. If the button was clicked, Space plays or pauses.
      if (key === " " && target.closest("button:not(.move), summary") && target !== this.clicked) return;
      if (!this.ownsKey(event)) return;
      const action = {
        " ": () => this.toggle(),
        ArrowLeft: () => this.seek(this.index - 1),
        ArrowRight: () => this.seek(this.index + 1),
        ArrowUp: target.matches(".move") && (() => this.seek(this.index - 1)),
        ArrowDown: target.matches(".move") && (() => this.seek(this.index + 1)),
        Home: () => this.seek(0),
        End: () => this.seek(Infinity),
        PageUp: () => this.seek(this.marks().findLast((index) => index < this.index) ?? 0),
        PageDown: () => this.seek(this.marks().find((index) => index > this.index) ?? Infinity),
      }[key];
      if (!action) return;
      event.preventDefault();
      action();
    }

    /** Once the page has been scrolled on to what follows the replay, the keys that scroll are the page's again. */
    ownsKey({ key, target }) {
      const { top, bottom } = this.root.getBoundingClientRect();
      if (bottom <= 0 || top >= innerHeight) return false;
      return top >= 0 || bottom > innerHeight * 0.75 || /Left|Right/.test(key) || target === this.controls.range;
    }

    /** A focused slider or list would take the page's keys even while it is out of sight. */
    releaseFocus() {
      const focused = document.activeElement;
      if (this.root.contains(focused) && this.root.getBoundingClientRect().bottom <= 0) focused.blur();
    }

    marks() {
      const { frames, stages, faults } = this.match;
      const keys = frames.flatMap(({ key }, index) => (key === null ? [] : index));
      return [...keys, ...stages.map(({ start }) => start), ...faults.map(({ frame }) => frame)].sort((a, b) => a - b);
    }

    explain(event) {
      const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
      if (!step || !event.target.matches(":focus-visible")) return;
      event.preventDefault();
      this.tips.walk(this.board.node, step);
    }

    // The URL: #turn=17&view=2

    readAddress({ hash }) {
      const address = new URLSearchParams(hash.slice(1));
      clearTimeout(this.addressing);
      this.hash = hash;
      // The URL may point to another part of the page, and not to a turn.
      this.anchored = Boolean(hash) && !address.has("turn") && !address.has("view");
      if (this.match && this.anchored) return;
      const [turn, view] = [address.get("turn"), address.get("view")];
      const index = turn === "end" ? Infinity : /^\d+$/.test(turn) ? Number(turn) + 1 : 0;
      this.watch(Object.hasOwn(this.settings.frames, view) ? view : "all", index);
    }

    /** Browsers limit how often a page may rewrite its address, so this waits until the frame stops changing. */
    writeAddress() {
      clearTimeout(this.addressing);
      this.addressing = setTimeout(() => this.writeAddressNow(), 150);
    }

    writeAddressNow() {
      // Do not overwrite an address that the visitor has just changed, or whose viewpoint is still loading.
      if (location.hash !== this.hash || this.wanted !== this.match.viewpoint) return;
      const address = new URLSearchParams();
      if (this.index) address.set("turn", this.index - 1);
      if (this.match.viewpoint !== "all") address.set("view", this.match.viewpoint);
      if (this.anchored && !address.size) return;
      history.replaceState(history.state, "", address.size ? `#${address}` : location.href.split("#")[0]);
      Object.assign(this, { hash: location.hash, anchored: false });
    }

    /** Keeps the turn and the viewpoint in the address, whether a link leads to another page or to a part of this one. */
    followLink(event) {
      const href = event.target.closest("a[href]")?.getAttribute("href");
      if (!href || !this.match) return;
      this.writeAddressNow();
      const part = href.startsWith("#") && document.getElementById(href.slice(1));
      if (!part || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      if (!part.hasAttribute("tabindex")) part.tabIndex = -1;
      part.focus({ preventScroll: true, focusVisible: false });
      part.scrollIntoView();
    }
  }

  function start() {
    for (const root of document.querySelectorAll("[data-replay]:not([data-started])")) {
      root.dataset.started = "";
      const settings = JSON.parse(document.getElementById(root.dataset.replay).textContent);
      new (settings.live ? Botyard.LivePlayer : Player)(root, settings).begin();
    }
  }

  Botyard.Player = Player;
  Botyard.start = () => (document.readyState === "loading" ? addEventListener("DOMContentLoaded", start) : start());
}
