// Starting a live match: in one click from any page, or from the form that sets the table.
"use strict";

{
  // <a data-start> leads to a page with the form #start. A plain click sends that form as it stands.
  // The link's own page cannot hold the form, because visitors share one copy of it and so have no CSRF token.
  let starting = false;

  async function startAtOnce(link) {
    starting = true;
    const text = await fetch(link.href).then((answer) => answer.text()).catch(() => "");
    const page = new DOMParser().parseFromString(text, "text/html");
    const form = page.querySelector("form#start");
    if (!form || page.querySelector("[data-start-stops]")) return location.assign(link.href);
    form.hidden = true;
    document.body.appendChild(form).submit();
  }

  addEventListener("click", (event) => {
    const link = event.target.closest("a[data-start]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    if (!starting) startAtOnce(link);
  });

  /** Shows only the opponents and the seats that a table of the chosen size has. */
  function fitTable() {
    const { players, seat, ...fields } = Object.fromEntries([...document.querySelectorAll("#start select")].map((field) => [field.name, field]));
    if (!players) return;
    const size = Number(players.value);
    Object.values(fields).forEach((field, at) => (field.closest(".form-field").hidden = at + 1 >= size));
    for (const option of seat.options) option.hidden = option.disabled = Number(option.value) >= size;
    if (Number(seat.value) >= size) seat.value = "";
  }

  addEventListener("change", fitTable);
  addEventListener("pageshow", () => {
    starting = false; // Back may restore the page as it was left.
    fitTable();
  });
  fitTable();
}
