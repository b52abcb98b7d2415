// Shows an element's data-tip as a tooltip on hover, tap or focus, or when the arrow keys reach it on the board.
"use strict";

{
  const { el } = Botyard;
  const MARGIN = 8;

  class Tips {
    constructor(root) {
      this.node = el("div.replay-tip", { role: "status" });
      this.target = null;
      const explained = (event) => event.target.closest("[data-tip], [data-action].pickable");
      root.addEventListener("pointermove", (event) => {
        if (event.pointerType === "mouse") this.show(explained(event));
      });
      root.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && this.hide());
      root.addEventListener("pointerup", (event) => {
        if (event.pointerType === "mouse") return;
        const target = event.target.closest("button, a") ? null : explained(event);
        this.show(target === this.target ? null : target);
      });
      root.addEventListener("focusin", (event) => {
        if (event.target.matches("[data-tip]:focus-visible")) this.show(event.target);
      });
      root.addEventListener("focusout", (event) => event.target.matches(":focus-visible") && this.hide());
      addEventListener("keydown", (event) => event.key === "Escape" && this.hide());
      addEventListener("scroll", () => this.target && this.place(), { passive: true });
    }

    show(target) {
      if (target === this.target) return;
      this.target?.classList.remove("explained");
      this.target = target;
      // In a live match, a thing that can be picked first says which move that would be.
      const action = target?.closest(".pickable")?.dataset.action;
      Botyard.fill(this.node, action && el("b", `${action}\n`), target?.closest("[data-tip]")?.dataset.tip);
      if (!target) return;
      target.classList.add("explained");
      this.place();
    }

    hide() {
      this.show(null);
    }

    /** Moves on to the next or the previous visible thing with an explanation. */
    walk(within, step) {
      const all = [...within.querySelectorAll("[data-tip]")].filter((node) => node.getClientRects().length);
      const from = all.indexOf(this.target);
      const target = all.at(from < 0 ? Math.min(step, 0) : (from + step) % all.length) ?? null;
      target?.scrollIntoView({ block: "nearest" });
      this.show(target);
    }

    place() {
      const around = this.target.getBoundingClientRect();
      const { width, height } = this.node.getBoundingClientRect();
      const furthest = document.documentElement.clientWidth - width - MARGIN;
      const left = Math.max(MARGIN, Math.min(around.left + (around.width - width) / 2, furthest));
      const above = around.top - height - MARGIN;
      const top = above >= MARGIN ? above : Math.min(around.bottom + MARGIN, innerHeight - height - MARGIN);
      this.node.style.translate = `${Math.round(left)}px ${Math.round(top)}px`;
    }
  }

  Botyard.Tips = Tips;
}
