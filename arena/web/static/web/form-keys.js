// The server knows a form that is sent twice by its key. Back may fetch a page again, with new keys, and put
// back what was typed. This puts back the key too. Reloading the page starts afresh.
"use strict";

{
  const keyOf = (form) => form.querySelector("[name=form_key]");
  const nameOf = (form) => form.getAttribute("action") ?? "";

  addEventListener("submit", ({ target: form }) => {
    const key = keyOf(form);
    if (!key) return;
    const sent = history.state?.sentForms ?? {};
    key.value = sent[nameOf(form)] ??= key.value;
    history.replaceState({ ...history.state, sentForms: sent }, "");
  });

  // Logging in, perhaps in another tab, changes the CSRF token. The key says whose form it is, so the server still
  // refuses it for another account.
  addEventListener("formdata", ({ formData }) => {
    const token = document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];
    if (token && formData.has("form_key")) formData.set("csrfmiddlewaretoken", token);
  });

  const cameBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  if (!cameBack && history.state?.sentForms) history.replaceState({ ...history.state, sentForms: {} }, "");
}
