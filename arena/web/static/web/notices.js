// Dismisses a notice without leaving the page, so that nothing typed there is lost.
"use strict";

document.querySelector(".notices").addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  const sending = fetch(form.action, { method: "POST", body: new FormData(form), redirect: "manual" });
  const answer = await sending.catch(() => null);
  if (answer?.type === "opaqueredirect") form.closest(form.dataset.dismisses).remove();
  else form.submit(); // The page that answers says what is wrong.
});
