// Tells a finger that drags along the chart or the scrubber from one that scrolls the page.
"use strict";

{
  const DRAG_PX = 10;

  /** Gives a function that says whether a finger on the node may be scrolling. It may, until it lifts or moves sideways. */
  function watchForScroll(node) {
    let start = null;
    const listen = (type, listener) => node.addEventListener(type, listener, { capture: true, passive: true });
    listen("pointerdown", (event) => (start = event.pointerType === "mouse" ? null : event));
    listen("pointermove", ({ clientX, clientY }) => {
      if (start && Math.abs(clientX - start.clientX) > Math.max(DRAG_PX, 2 * Math.abs(clientY - start.clientY))) start = null;
    });
    for (const type of ["pointerup", "touchend", "touchcancel"]) listen(type, () => (start = null));
    return () => start !== null;
  }

  Botyard.watchForScroll = watchForScroll;
}
