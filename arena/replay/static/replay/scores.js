// Each seat's standing: as a chart over the match, and as a sheet of points by source.
"use strict";

{
  const { el, svg, fill, badge, signed, ordinal } = Botyard;
  const [WIDTH, HEIGHT] = [300, 128];
  const PLOT = { left: 28, right: 270, top: 16, bottom: 118 };
  const LABEL = 13;
  const DASHES = ["none", "9 1.5", "4 1.5", "2 1", "12 1.5 2 1.5", "6 1.5 2 1.5 2 1.5", "18 2"];

  function scoreSheet(match, index) {
    const { tally } = match.frames[index];
    const over = match.endsAt(index);
    const merit = (seat) => (over ? -match.seats[seat].rank : match.points(index, seat));
    const order = [...match.seats.keys()].sort((one, other) => merit(other) - merit(one));
    const sources = [...new Set(tally.flatMap(Object.keys))];
    const cell = (points) =>
      points === null ? el("td", { tip: "Hidden from this viewpoint." }, "?")
        : el("td", { class: !points && "nothing" }, signed(points ?? 0));
    return el("div.score-sheet",
      el("ol.ranking", order.map((seat) => {
        const [bot, { rank, fault }] = [match.names[seat], match.seats[seat]];
        return el("li", { tip: match.name(seat) },
          over && el("span.place", ordinal(rank)),
          badge(seat),
          match.links[seat] ? el("a.name", { href: match.links[seat] }, el("bdi", bot)) : el("bdi.name", bot),
          match.own.includes(seat) && el("span.tag.own", seat === match.you ? "you" : "yours"),
          over && fault && el("span.tag.fault", { tip: fault.message }, "fault"),
          el("b", signed(match.points(index, seat))));
      })),
      el("table",
        el("thead", el("tr",
          el("th", { scope: "col" }, "Points from"),
          order.map((seat) => el("th", { scope: "col", tip: match.name(seat) }, badge(seat))))),
        el("tbody", sources.map((source) =>
          el("tr", el("th", { scope: "row" }, source), order.map((seat) => cell(tally[seat][source]))))),
        el("tfoot", el("tr",
          el("th", { scope: "row" }, "Total"), order.map((seat) => el("td", signed(match.points(index, seat))))))));
  }

  class Scores {
    node = el("div.scores", { tabindex: 0 });

    show(match, index) {
      fill(this.node, el("h3", match.endsAt(index) ? "Final score" : "As things stand"), scoreSheet(match, index));
    }
  }

  /** The heights of the lines' labels. Each is as near to the end of its line as it can be without overlapping another. */
  function spread(ends) {
    const order = [...ends.keys()].sort((one, other) => ends[one] - ends[other]);
    const heights = [...ends];
    order.reduce((above, seat) => (heights[seat] = Math.max(heights[seat], above + LABEL)), -Infinity);
    order.reduceRight((below, seat) => (heights[seat] = Math.min(heights[seat], below - LABEL)), PLOT.bottom + LABEL);
    return heights;
  }

  class Chart {
    constructor(player) {
      const seek = (event) => {
        const { left, width } = this.node.getBoundingClientRect();
        const x = ((event.clientX - left) / width) * WIDTH;
        player.seek(Math.round(((x - PLOT.left) / (PLOT.right - PLOT.left)) * player.match.last));
      };
      const drag = (event) => event.buttons === 1 && !mayScroll() && seek(event);
      this.node = svg("svg.chart", {
        viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", onpointerdown: drag, onpointermove: drag, onclick: seek,
        "aria-label": "Each seat's points over the match. The Scores tab has the numbers.",
      });
      const mayScroll = Botyard.watchForScroll(this.node);
    }

    load(match) {
      const series = match.seats.map((_, seat) => match.frames.map((_, index) => match.points(index, seat)));
      const low = Math.min(...series.flat());
      const high = Math.max(low + 1, ...series.flat());
      const x = (this.x = (index) => PLOT.left + (index / match.last) * (PLOT.right - PLOT.left));
      const y = (points) => PLOT.bottom - ((points - low) / (high - low)) * (PLOT.bottom - PLOT.top);
      const labels = spread(series.map((points) => y(points.at(-1))));
      const levels = [high, low, ...(y(0) - y(high) > LABEL && y(low) - y(0) > LABEL ? [0] : [])];
      const steps = (points) => points.map((now, index) =>
        now === points[index - 1] ? "" : index ? `H${x(index - 1)}L${x(index)} ${y(now)}` : `M${x(0)} ${y(now)}`);
      this.cursor = svg("path.cursor", { d: `M0 ${PLOT.top - 2}V${PLOT.bottom + 4}` });
      fill(this.node,
        match.stages.map(({ start, end }, at) => at % 2 === 1 &&
          svg("rect.band", { x: x(start), width: x(end) - x(start), y: PLOT.top, height: PLOT.bottom - PLOT.top })),
        levels.map((points) => [
          svg("path.level", { d: `M${PLOT.left} ${y(points)}H${PLOT.right}` }),
          svg("text.scale", { x: PLOT.left - 5, y: y(points) }, signed(points)),
        ]),
        svg("text.name", { x: PLOT.left, y: PLOT.top - 9 }, "Points"),
        series.map((points, seat) =>
          svg("g", { seat, class: match.own.includes(seat) && "own" },
            svg("path.series", {
              d: `${steps(points).join("")}H${PLOT.right}L${PLOT.right + 12} ${labels[seat]}`,
              "stroke-dasharray": DASHES[seat % DASHES.length],
            }),
            svg("circle", { cx: PLOT.right + 17, cy: labels[seat], r: LABEL / 2, tip: match.name(seat) }),
            svg("text.label", { x: PLOT.right + 17, y: labels[seat] }, seat))),
        this.cursor);
    }

    show(match, index) {
      this.cursor.setAttribute("transform", `translate(${this.x(index)})`);
    }
  }

  Object.assign(Botyard, { scoreSheet, Scores, Chart });
}
