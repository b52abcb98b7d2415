// Steps through a replay by keyboard, and lists what is wrong. `views` is the engine's, by frame, as JSON text.
({ views, fitEvery }) => {
  const root = document.querySelector(".replay");
  const board = root.querySelector(".board");
  const named = (node) => `<${node.tagName.toLowerCase()} class="${node.getAttribute("class") ?? ""}">`;

  /** A key makes the player measure the page. Hiding the old board spares laying it out just before it is replaced. */
  function press(key) {
    board.style.display = "none";
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    board.style.display = "";
  }

  function* wrongValues(view) {
    const at = (path) => path.split(".").reduce((value, key) => value?.[key], view);
    const nodes = board.querySelectorAll("[data-path], [data-count], [data-watch]");
    if (nodes.length < 5) yield "the board names hardly any paths";
    for (const node of nodes) {
      const { path, value, count, watch } = node.dataset;
      if (watch && at(watch) === undefined) yield `${watch} is watched but is not in the view`;
      if (count && node.children.length !== (at(count)?.length ?? at(count))) {
        yield `${count} is ${JSON.stringify(at(count))} but has ${node.children.length} children`;
      }
      if (!path) continue;
      const drawn = value ?? node.textContent.replace("−", "-");
      const expected = value ? JSON.stringify(at(path)) : String(at(path));
      if (at(path) === undefined || drawn !== expected) yield `${path} is ${expected} but is drawn as ${drawn}`;
    }
    const words = [board.textContent, ...[...board.querySelectorAll("[data-tip]")].map((node) => node.dataset.tip)];
    const slip = words.find((text) => /undefined|NaN|\bnull\b|\[object /.test(text));
    if (slip) yield `the board says "${slip}"`;
  }

  function* misfits() {
    const narrow = root.classList.contains("narrow");
    const page = document.documentElement;
    if (page.scrollWidth > page.clientWidth) yield "the page scrolls sideways";
    if (!narrow && page.scrollHeight > page.clientHeight) yield "the page scrolls";
    const dock = root.querySelector(".replay-dock").getBoundingClientRect();
    if (dock.top < 0 || dock.bottom > innerHeight + 0.5) yield "the controls are out of sight";
    const shown = [...board.querySelectorAll(".seat")].filter((seat) => seat.offsetParent);
    if (shown.length !== (narrow ? 1 : Number(board.dataset.players))) yield `${shown.length} seats are shown`;
    for (const box of [board, ...shown, ...board.querySelectorAll(".panel")]) {
      const [across, down] = [box.scrollWidth - box.clientWidth, box.scrollHeight - box.clientHeight];
      if (across > 1 || down > 1) yield `${named(box)} overflows by ${across} px across and ${down} px down`;
    }
    yield* spiltText();
  }

  /** Text that is wider than the card or cell that holds it. Text that ends in an ellipsis is cut on purpose. */
  function* spiltText() {
    const [texts, range] = [document.createTreeWalker(board, NodeFilter.SHOW_TEXT), document.createRange()];
    while (texts.nextNode()) {
      range.selectNode(texts.currentNode);
      const text = range.getBoundingClientRect();
      for (let box = texts.currentNode.parentElement; text.width && box !== board; box = box.parentElement) {
        const { textOverflow, backgroundColor } = getComputedStyle(box);
        if (textOverflow === "ellipsis") break;
        if (backgroundColor === "rgba(0, 0, 0, 0)") continue;
        const { left, right } = box.getBoundingClientRect();
        const beyond = Math.max(left - text.left, text.right - right);
        if (beyond > 1) yield `"${texts.currentNode.data}" sticks out of ${named(box)} by ${Math.round(beyond)} px`;
        break;
      }
    }
  }

  const problems = [];
  const frames = Object.entries(JSON.parse(views));
  const range = root.querySelector("input[type=range]");
  for (const [place, [frame, view]] of frames.entries()) {
    if (Number(root.dataset.frame) === frame - 1) press("ArrowRight");
    else (range.value = frame), range.dispatchEvent(new Event("input"));
    if (root.dataset.frame !== frame) return [`frame ${frame} could not be drawn`];
    const fit = place % fitEvery === 0 || place === frames.length - 1;
    problems.push(...[...wrongValues(view), ...(fit ? misfits() : [])].map((text) => `frame ${frame}: ${text}`));
    if (problems.length > 8) break;
  }
  return problems;
}
