// The caption, the buttons and the scrubber, which are always visible under the board.
"use strict";

{
  const { el, icon, fill } = Botyard;
  const SPEEDS = [0.5, 1, 2, 4, 8, 16];
  const MOST_LABELS = 14;
  const ICONS = {
    first: "M5 5h2.5v14H5zM19 5v14L9 12z",
    back: "M15 4.5l1.8 1.8-5.7 5.7 5.7 5.7-1.8 1.8L7.5 12z",
    play: "M8 4.5l12 7.5-12 7.5z",
    pause: "M6.5 5h4v14h-4zM13.5 5h4v14h-4z",
    forward: "M9 4.5L7.2 6.3l5.7 5.7-5.7 5.7L9 19.5l7.5-7.5z",
    last: "M16.5 5H19v14h-2.5zM5 5v14l10-7z",
  };

  class Controls {
    sentences = [];

    constructor(player) {
      this.player = player;
      const button = (name, label, onclick) =>
        el(`button.${name}`, { type: "button", "aria-label": label, title: label, onclick }, icon(ICONS[name]));
      this.caption = el("p.replay-caption");
      this.toggle = button("play", "Play", () => player.toggle());
      this.marks = el("div.marks");
      this.counter = el("span.counter");
      const seek = () => mayScroll() || player.seek(this.range.valueAsNumber);
      this.range = el("input", {
        type: "range", min: 0, "aria-label": "Turn", oninput: seek, onpointerup: seek,
        onpointercancel: () => (this.range.value = player.index),
      });
      const mayScroll = Botyard.watchForScroll(this.range);
      this.speed = el("select.speed", { "aria-label": "Speed", onchange: () => player.setSpeed(SPEEDS[this.speed.selectedIndex]) },
        SPEEDS.map((each) => el("option", { selected: each === player.speed }, `${each}×`)));
      this.node = el("div.replay-dock",
        this.caption,
        el("div.replay-controls",
          el("div.buttons",
            button("first", "Go to the start", () => player.seek(0)),
            button("back", "Step back", () => player.seek(player.index - 1)),
            this.toggle,
            button("forward", "Step forward", () => player.seek(player.index + 1)),
            button("last", "Go to the end", () => player.seek(Infinity))),
          el("div.scrubber", this.range, this.marks),
          this.counter,
          this.speed));
    }

    /** Selects that speed if it is on offer, and gives the one that is now selected. */
    offerSpeed(speed) {
      if (SPEEDS.includes(speed)) this.speed.selectedIndex = SPEEDS.indexOf(speed);
      return SPEEDS[this.speed.selectedIndex];
    }

    load(match) {
      const share = (index) => `${(100 * index) / (match.last || 1)}%`;
      const jump = (index) => ({ style: { left: share(index) }, onclick: () => this.player.seek(index) });
      const labelled = match.stages.filter((_, at) => at % Math.ceil(match.stages.length / MOST_LABELS) === 0);
      this.range.max = match.last;
      fill(this.marks,
        labelled.map(({ name, start }, at) => {
          const style = { left: share(start), width: share((labelled[at + 1]?.start ?? match.last) - start) };
          return el("span.stage", { style, "aria-hidden": "true" },
            el("span.long", name), el("span.short", name.match(/\d+/)?.[0]));
        }),
        match.frames.map(({ key, lines }, index) => key !== null &&
          el("span.key", { ...jump(index), tip: match.plain(lines[key]) })),
        match.faults.filter(({ frame }) => frame <= match.last).map(({ seat, frame, did, message }) => {
          const tip = `${match.name(seat)} ${did}. ${message}`;
          return el("button.fault", { ...jump(frame), type: "button", tip, "aria-label": tip }, "!");
        }));
    }

    show(match, index) {
      const turn = index ? `Turn ${index - 1}${match.outcome ? ` of ${match.last - 1}` : ""}` : "Set-up";
      fill(this.caption, el("span", { class: index === 0 && "aim" }, Botyard.caption(match, index)));
      this.sentences = index ? match.lines(index).map((line) => match.plain(line)) : [];
      // Measuring is slow, so it is done once for each paint, however many moves the scrubber passed.
      cancelAnimationFrame(this.fitting);
      this.fitting = requestAnimationFrame(() => this.fitCaption());
      fill(this.counter, el("b", match.endsAt(index) ? "Game over" : match.frames[index].stage), el("span", turn));
      this.range.value = index;
      this.range.setAttribute("aria-valuetext", turn);
      this.range.style.setProperty("--played", index / (match.last || 1));
    }

    /** Keeps as many whole sentences as there is room for. The rest go into the tooltip of a "+3 more" tag. */
    fitCaption() {
      const text = this.caption.firstChild;
      // The outcome is never cut, and may take the place of all the last move's sentences.
      const fewest = text?.querySelector(".outcome") ? 0 : 1;
      if (this.sentences.length <= fewest) return;
      text.classList.remove("whole");
      text.querySelector(".more")?.remove();
      const lines = [...text.querySelectorAll(".line:not(.fault)")];
      lines.forEach((line) => line.classList.remove("visually-hidden"));
      const isCut = () => text.scrollHeight > text.clientHeight + 4;
      const more = el("span.tag.more", { "aria-hidden": "true" });
      // The sentence that tells of a key moment is the last to go.
      const isKey = (line) => line.classList.contains("key");
      const kept = [...lines.filter(isKey), ...lines.filter((line) => !isKey(line))];
      while (kept.length > fewest && isCut()) {
        kept.pop().classList.add("visually-hidden");
        more.textContent = `+${lines.length - kept.length} more`;
        more.dataset.tip = this.sentences.filter((_, at) => !kept.includes(lines[at])).join("\n");
        text.append(more);
      }
      text.classList.toggle("whole", fewest === 0 && isCut());
    }

    showPlaying(playing, announces = !playing) {
      this.toggle.title = this.toggle.ariaLabel = playing ? "Pause" : "Play";
      fill(this.toggle, icon(playing ? ICONS.pause : ICONS.play));
      // A screen reader announces each step, except while a replay plays, which is too fast for it.
      this.caption.setAttribute("aria-live", announces ? "polite" : "off");
    }
  }

  Botyard.Controls = Controls;
}
