// Lets the reader try each route of the API's reference page.
"use strict";

{
  const MOST_SHOWN = 100_000; // An export can be far longer than a page should hold.

  function requestOf(form) {
    let path = form.dataset.path;
    const query = new URLSearchParams();
    const fields = new FormData();
    for (const input of form.querySelectorAll("[data-in]")) {
      if (!input.value) continue;
      if (input.dataset.in === "path") path = path.replace(`{${input.name}}`, encodeURIComponent(input.value));
      else if (input.dataset.in === "query") query.set(input.name, input.value);
      else fields.set(input.name, input.files?.[0] ?? input.value);
    }
    const token = document.getElementById("token").value.trim();
    const json = form.querySelector("textarea")?.value;
    return new Request(query.size ? `${path}?${query}` : path, {
      method: form.dataset.method,
      headers: { ...(token && { Authorization: `Bearer ${token}` }), ...(json && { "Content-Type": "application/json" }) },
      body: form.querySelector("[data-in=form]") ? fields : json,
    });
  }

  async function textOf(response) {
    const type = response.headers.get("Content-Type") ?? "";
    if (type.startsWith("application/json")) return JSON.stringify(await response.json(), null, 2);
    if (type === "application/zip") return `A zip of ${(await response.blob()).size} bytes.`;
    if (!response.body) return "";
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let text = "";
    while (text.length <= MOST_SHOWN) {
      const { done, value } = await reader.read();
      if (done) return text;
      text += value;
    }
    reader.cancel();
    return `${text.slice(0, MOST_SHOWN)}\n… and more.`;
  }

  async function send(form) {
    const [button, status, answer] = ["button", "output", "pre"].map((name) => form.querySelector(name));
    button.disabled = true;
    answer.textContent = "";
    try {
      const request = requestOf(form);
      const response = await fetch(request);
      status.value = `${response.status} from ${request.method} ${request.url}`;
      answer.textContent = await textOf(response);
    } catch (error) {
      status.value = `It failed: ${error.message}`;
    }
    answer.hidden = !answer.textContent;
    button.disabled = false;
  }

  addEventListener("submit", (event) => {
    if (!event.target.dataset.path) return;
    event.preventDefault();
    send(event.target);
  });

  // An address that ends in #create-challenge opens that route.
  document.getElementById(location.hash.slice(1))?.closest("details")?.setAttribute("open", "");
}
