// The player of a match that is still being played. New moves wait in a queue, and are shown one by one.
"use strict";

{
  const MOVE_MS = 900;
  const OWN_MOVE_MS = 500; // A person needs less time to read the move that they chose.
  const LINE_MS = 700; // Added for each sentence of a move after the first.
  const LONGEST_MS = 5000;
  const SPEED_KEY = "live-speed";

  class LivePlayer extends Botyard.Player {
    state = null; // The server's latest word. It may be ahead of what is shown.
    queue = []; // The frames that have arrived, and are not yet part of `match`.
    question = null;
    sending = null; // The action that is on its way to the server.
    refusal = "";
    outage = "";
    shownAt = 0;
    skipping = false; // Whether the moves that the bots have yet to make are to be skipped too.

    begin() {
      this.root.classList.add("live");
      this.notice.textContent = "Loading the match…";
      this.panel = new Botyard.LivePanel(this);
      this.connection = new Botyard.LiveConnection(this.settings.live, this);
      this.speed = this.controls.offerSpeed(Number(stored((store) => store.getItem(SPEED_KEY))));
      this.listenToKeys();
      this.connection.follow();
    }

    get problem() {
      return this.outage || this.refusal;
    }

    get phase() {
      if (this.index < this.match.last) return "earlier";
      if (this.queue.length) return "showing";
      if (this.state.status !== "playing") return this.state.status;
      if (this.sending === "move") return "sending";
      return this.question ? "asking" : "waiting";
    }

    // What the server says

    position() {
      if (!this.state) return {};
      return { after: this.state.version, epoch: this.state.epoch, since: this.state.turn };
    }

    trouble(text) {
      if (text === this.outage) return;
      this.outage = text;
      if (this.state) this.panel.show();
      else this.notice.textContent = text || "Loading the match…";
    }

    receive(state) {
      const { replay } = state;
      const before = this.state;
      if (state.version < before?.version) return;
      // The person has logged in or out, so the frames held are another viewpoint's.
      if (replay.first > 0 && replay.viewpoint !== this.match.viewpoint) return location.reload();
      const isSameTurn = state.turn === before?.turn && state.epoch === before.epoch;
      this.state = state;
      this.question = state.question && ((isSameTurn && this.question) || state.question);

      const frames = Botyard.decoded(replay.frames);
      if (state.epoch === before?.epoch) this.queue.push(...frames.slice(before.turn + 1 - replay.first));
      else this.startAfresh(frames);
      if (this.match.describe(replay)) {
        this.side.load(this.match);
        this.show(this.index);
      }

      const isOwnMove = this.queue[0]?.seat === state.you && this.queue[0].by === "person";
      if (this.phase === "earlier") this.panel.show();
      else if (this.skipping) this.seek(Infinity);
      else if (isOwnMove || !this.queue.length) this.reveal(1);
      else this.panel.show();
      if (!this.timer && this.phase === "showing" && !this.paused) this.wait();
    }

    /** On arriving, after a move is taken back, and when a seat changes hands. */
    startAfresh(frames) {
      const { replay, you, first_turn: firstTurn, status } = this.state;
      // Someone who has only just sat down sees the match from its start.
      const arrival = you !== null && !this.hasMoved(frames) && status === "playing" ? firstTurn : Infinity;
      const shown = Math.min(this.match?.last ?? arrival, frames.length - 1);
      const isFirst = !this.match;
      const match = new Botyard.Match({ ...replay, frames: [], outcome: null }, { own: you === null ? [] : [you], you });
      match.add(frames.slice(0, shown + 1));
      Object.assign(this, { match, queue: frames.slice(shown + 1), index: shown, shownAt: performance.now() });
      this.setPlaying(false);
      this.paused = false;
      if (isFirst) this.assemble();
      this.side.load(match);
      this.reveal(0);
      if (isFirst && this.narrow && !scrollY) this.root.scrollIntoView();
    }

    /** Whether the person has chosen a move in this match. Only their own moves say who made them. */
    hasMoved(frames = this.match.frames) {
      return frames.findLastIndex(({ by }) => by === "person") > this.state.first_turn;
    }

    /** Adds that many of the queued frames to the match, and shows the last. */
    reveal(count) {
      const { match, state } = this;
      const frames = this.queue.splice(0, count);
      const isOver = !this.queue.length && state.status === "finished" && !match.outcome;
      if (count && !frames.length && !isOver && this.index === match.last) return this.panel.show();
      match.add(frames);
      if (isOver) match.outcome = state.replay.outcome;
      this.shownAt = performance.now();
      this.controls.load(match);
      this.side.moves.extend(match);
      this.show(match.last);
    }

    // What the person does

    async act(action, fields = {}) {
      if (this.sending) return;
      Object.assign(this, { sending: action, refusal: "" });
      this.panel.show();
      this.refusal = await this.connection.send(action, { turn: this.state.turn, ...fields });
      this.sending = null;
      this.panel.show();
    }

    // Showing

    measure() {
      super.measure();
      if (!this.match) return;
      this.placePanel();
      this.panel.show();
    }

    assemble() {
      super.assemble();
      this.placePanel();
    }

    /** The panel is at the top of the side panel. Where that is below the board, it is in the dock, which stays in sight. */
    placePanel() {
      this.stacked = this.narrow || getComputedStyle(this.root).getPropertyValue("--stacked") !== "";
      const place = this.stacked ? this.controls.caption : this.side.node.firstChild;
      if (place.nextSibling !== this.panel.node) place.after(this.panel.node);
    }

    show(index) {
      super.show(index);
      this.controls.toggle.disabled = this.index === this.match.last && !this.queue.length;
      this.panel.show();
    }

    writeAddress() {}

    // Time

    seek(index) {
      const { last } = this.match;
      this.setPlaying(false);
      this.skipping = index === Infinity && this.state.waiting_for === null;
      if (index >= last) this.reveal(index - last);
      else this.show(index);
      // Whoever steps back stays there. Whoever returns to the present follows the match again.
      this.setPlaying(this.index === this.match.last);
    }

    toggle() {
      this.setPlaying(!this.timer);
    }

    setSpeed(speed) {
      stored((store) => store.setItem(SPEED_KEY, speed));
      super.setSpeed(speed);
    }

    setPlaying(playing) {
      this.paused = !playing;
      super.setPlaying(playing);
    }

    wait() {
      const { match, index } = this;
      const hasMore = index < match.last || this.queue.length > 0;
      this.timer = null;
      this.controls.showPlaying(hasMore, true);
      if (!hasMore) return;
      const first = match.frames[index].by === "person" ? OWN_MOVE_MS : MOVE_MS;
      const reading = Math.min(first + LINE_MS * Math.max(0, match.lines(index).length - 1), LONGEST_MS) / this.speed;
      this.timer = setTimeout(() => {
        if (this.index < this.match.last) this.show(this.index + 1);
        else this.reveal(1);
        this.shownAt = performance.now();
        this.wait();
      }, reading - (performance.now() - this.shownAt));
    }
  }

  /** Uses the browser's storage, which a visitor may have switched off. */
  function stored(use) {
    try {
      return use(localStorage);
    } catch {
      return null;
    }
  }

  Botyard.LivePlayer = LivePlayer;
}
