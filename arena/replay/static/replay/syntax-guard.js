// A syntax error in a game's board stops the whole script that holds it, the player included.
// This separate script loads first, and explains that failure in the player's place.
"use strict";

addEventListener("error", ({ error }) => {
  if (!(error instanceof SyntaxError)) return;
  for (const root of document.querySelectorAll("[data-replay]:not([data-started])")) {
    const notice = Object.assign(document.createElement("div"), { className: "replay-notice", role: "alert" });
    notice.append(`This replay cannot be shown, because the game's board script has a syntax error: ${error.message}. ` +
      "The browser's console shows where. Correct the script, or remove it to get the default board.");
    root.replaceChildren(notice);
  }
});
