// Comforts for a tournament's pages. Each works without them.
"use strict";

{
  // <form data-estimate="ID">: that element follows the server's answer as the form changes.
  for (const form of document.querySelectorAll("form[data-estimate]")) {
    let latest = 0;
    form.addEventListener("change", async () => {
      const asked = ++latest;
      const body = new URLSearchParams(new FormData(form));
      body.set("estimate", "");
      const text = await fetch(location.pathname, { method: "POST", body }).then((answer) => answer.text(), () => "");
      const fresh = new DOMParser().parseFromString(text, "text/html").getElementById(form.dataset.estimate);
      if (fresh && asked === latest) document.getElementById(fresh.id).replaceChildren(...fresh.childNodes);
    });

    for (const button of form.querySelectorAll("[data-tick]")) {
      button.hidden = false;
      button.addEventListener("click", () => {
        for (const box of form.querySelectorAll("[name=entrants]")) {
          box.checked = button.dataset.tick === "all" && !box.parentNode.querySelector(".house");
        }
        form.dispatchEvent(new Event("change"));
      });
    }
  }

  // The bracket stays where the reader scrolled it when the page updates itself.
  const live = document.querySelector("[data-refresh]:has(.knockout-bracket)");
  if (live) {
    let left = 0;
    live.addEventListener("scroll", ({ target }) => (left = target.scrollLeft), true);
    const restore = () => live.querySelector(".knockout-bracket")?.scrollTo({ left });
    new MutationObserver(restore).observe(live, { childList: true });
  }
}
