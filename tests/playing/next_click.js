// Where a person would click next in a live match, or null while they would wait. `luck` is from 0 to 1.
// It throws if what they want is covered by something else, or if the page scrolls sideways.
(luck) => {
  const all = (selector) => [...document.querySelectorAll(selector)].filter((node) => node.checkVisibility());
  const any = (nodes) => nodes[Math.floor(luck * nodes.length)];
  const panel = document.querySelector(".live-panel");
  const phase = panel?.dataset.phase;
  if (panel?.querySelector(".live-problem").textContent) throw new Error(panel.innerText);
  if (document.querySelector(".board-failure")) throw new Error("The board failed.");
  if (phase === "finished") return { kind: "end" };
  if (phase !== "asking") return null;
  if (document.documentElement.scrollWidth > document.documentElement.clientWidth) throw new Error("The page scrolls sideways.");

  const [menu, things, tabs] = [".picker-menu .choice", ".pickable", ".seat-tabs .offers[aria-pressed=false]"].map(all);
  const loose = all(":is(.picker-choices, .picker-closing) > .picker-group .choice");
  const target = any(menu.length ? menu : [...things, ...tabs, ...loose]);
  if (!target) throw new Error(`Nothing can be clicked: ${panel.innerText}`);
  const kind = menu.length ? "menu" : things.includes(target) ? "board" : tabs.includes(target) ? "tab" : "list";

  const spot = () => {
    const { left, top, width, height } = target.getBoundingClientRect();
    const spots = [0.5, 0.15, 0.85].flatMap((down) => [0.5, 0.15, 0.85].map((across) => ({ x: left + across * width, y: top + down * height })));
    return spots.find(({ x, y }) => document.elementFromPoint(x, y)?.closest(".pickable, button") === target);
  };
  for (const block of [null, "center", "start"]) {
    if (block) target.scrollIntoView({ block, behavior: "instant" });
    if (spot()) return { kind, ...spot() };
  }
  throw new Error(`This cannot be clicked, because something covers it: ${target.dataset.thing ?? target.innerText}`);
}
