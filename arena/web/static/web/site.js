// Small comforts for every page. Each page works without them.
"use strict";

{
  // Light or dark. This part runs before the page is drawn, so the wrong theme never flashes.
  const root = document.documentElement;
  const remembering = (use) => {
    try {
      use(localStorage);
    } catch {
      // The browser keeps no site data, so the choice lasts for this page.
    }
  };
  remembering((store) => store.theme && (root.dataset.theme = store.theme));

  function switchTheme() {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
    root.dataset.theme = theme;
    remembering((store) => (theme === system ? store.removeItem("theme") : store.setItem("theme", theme)));
  }

  // <time data-style="local|ago">, in the reader's time zone
  const UNITS = [["year", 31557600], ["month", 2629800], ["day", 86400], ["hour", 3600], ["minute", 60]];
  const local = new Intl.DateTimeFormat(undefined, {
    day: "numeric", month: "short", year: "numeric", hour: "numeric", minute: "2-digit", timeZoneName: "short",
  });
  const relative = new Intl.RelativeTimeFormat("en");

  function ago(moment) {
    const seconds = (moment - Date.now()) / 1000;
    const [unit, size] = UNITS.find(([, size]) => Math.abs(seconds) >= size) ?? [];
    if (unit) return relative.format(Math.trunc(seconds / size), unit);
    return seconds > 5 ? "in under a minute" : "just now";
  }

  function showTimes(within) {
    for (const time of within.querySelectorAll("time[data-style]")) {
      const moment = new Date(time.dateTime);
      time.title = local.format(moment);
      time.textContent = time.dataset.style === "ago" ? ago(moment) : time.title;
    }
  }

  /** A form's times come in UTC, with a choice of zone. This moves them to the reader's. */
  function useOwnZone(choice) {
    const zone = local.resolvedOptions().timeZone;
    if (choice.value !== "UTC" || ![...choice.options].some(({ value }) => value === zone)) return;
    choice.value = zone;
    for (const input of choice.form.querySelectorAll("[type=datetime-local]")) {
      if (input.value) input.valueAsNumber -= new Date(input.valueAsNumber).getTimezoneOffset() * 60_000;
    }
  }

  // An element with an id and data-refresh="SECONDS" follows the server's copy of the page.
  // It waits while the tab is hidden, and while the reader has the focus or a selection inside it.
  // With data-paced, the server says when to ask next, so that a crowd asks together. The crowd also gets one text,
  // with the marks on every owner's rows, and a header that says which of them are the reader's.
  // Once that copy no longer has such an element, the whole page is loaded again.
  function follow(region) {
    let last = region.innerHTML;
    let etag = "";
    let after = null;
    const later = () => setTimeout(refresh, 1000 * (after ? Number(after) + 0.2 * Math.random() : region.dataset.refresh));
    const inUse = () => region.querySelector(":focus-visible") || (!getSelection().isCollapsed && getSelection().containsNode(region, true));

    async function refresh() {
      if (document.hidden) return document.addEventListener("visibilitychange", refresh, { once: true });
      const headers = { "X-Refresh": "paced" in region.dataset ? "paced" : "1", "If-None-Match": etag };
      const answer = await fetch(location.href, { headers, cache: "no-store" }).catch(() => null);
      after = answer?.headers.get("X-Refresh-After");
      const text = await answer?.text().catch(() => null);
      showTimes(region);
      if (!answer?.ok || !text) return later();
      const owners = answer.headers.get("X-Owners")?.split(".") ?? [];
      const own = text.replace(/<!--own (\d+)-->(.*?)<!--\/own-->/gs, (_, id, mark) => (owners.includes(id) ? mark : ""));
      const fresh = new DOMParser().parseFromString(own, "text/html").getElementById(region.id);
      if (!fresh?.dataset.refresh) return location.reload();
      if (inUse()) return later();
      etag = answer.headers.get("ETag") ?? "";
      if (fresh.innerHTML !== last) {
        last = fresh.innerHTML;
        const typed = region.querySelector("[type=search]")?.value;
        region.replaceChildren(...fresh.childNodes);
        const search = region.querySelector("[type=search]");
        if (search && typed !== undefined) search.value = typed;
      }
      region.dataset.refresh = fresh.dataset.refresh;
      showTimes(region);
      later();
    }
    later();
  }

  async function copy(button) {
    const source = document.getElementById(button.dataset.copy);
    getSelection().selectAllChildren(source);
    // Without HTTPS there is no navigator.clipboard, but the older command still copies the selection.
    const copied = await navigator.clipboard?.writeText(source.textContent).then(() => true, () => false);
    button.textContent = copied || document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  }

  addEventListener("click", ({ target }) => {
    if (target.closest("[data-theme-switch]")) switchTheme();
    if (target.dataset?.copy) copy(target);
  });

  // <input type="file" data-most-bytes="..." data-limit-mib="20"> refuses a larger file before it is sent, so the form
  // is kept. The bytes are more than the stated limit, since a download of the site's own may be.
  addEventListener("change", ({ target }) => {
    const { mostBytes, limitMib } = target.dataset ?? {};
    if (!mostBytes) return;
    const tooLarge = target.files[0]?.size > Number(mostBytes);
    const advice = "Leave out what the bot does not need to play.";
    target.setCustomValidity(tooLarge ? `This file is over ${limitMib} MiB, the limit for an upload. ${advice}` : "");
    if (tooLarge) target.reportValidity();
  });

  // <form data-confirm="Really?">
  addEventListener("submit", (event) => {
    const question = event.target.dataset.confirm;
    if (question && !confirm(question)) event.preventDefault();
  });

  addEventListener("DOMContentLoaded", () => {
    document.querySelectorAll("[data-refresh]").forEach(follow);
    showTimes(document);
    document.querySelectorAll("select[name=time_zone]").forEach(useOwnZone);
  });
}
