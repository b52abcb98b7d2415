// Keeps a live match's state up to date by long polls, and sends a person's actions. It outlasts a lost connection.
"use strict";

{
  const POLL_GAP_MS = 400; // The least time between two polls that bring no news.
  const POLL_LIMIT_MS = 40_000; // The server answers within 25 s, so a poll that takes longer has been lost.
  const FRESH_MS = 20_000; // An older state is fetched again, since some of it changes with time alone.
  const SEND_LIMIT_MS = 15_000;
  const RETRY_MS = [500, 1000, 2000, 4000];

  class LiveConnection {
    failures = 0;
    interrupt = () => {};

    /** The listener has `position()`, which says what it holds already, `receive(state)` and `trouble(text)`. */
    constructor({ url, token }, listener) {
      Object.assign(this, { url, token, listener });
      addEventListener("online", () => this.interrupt());
      // A phone may have cut the connection of a page that was out of sight.
      document.addEventListener("visibilitychange", () => document.hidden || this.interrupt());
    }

    async follow() {
      let heardAt = -Infinity;
      for (;;) {
        const [began, stop] = [performance.now(), new AbortController()];
        this.interrupt = () => stop.abort();
        const { after, ...held } = this.listener.position();
        const query = began - heardAt < FRESH_MS ? { after, ...held } : held;
        const { state, unchanged, refusal, lost } = await this.request("state/", query, { stop, limit: POLL_LIMIT_MS });
        if (state) {
          heardAt = performance.now();
          this.listener.receive(state);
          if (state.status !== "playing") return;
        } else if (unchanged) {
          await sleep(POLL_GAP_MS - (performance.now() - began), stop);
        } else if (refusal || lost) {
          heardAt = -Infinity;
          if (refusal) this.listener.trouble(refusal);
          await this.pause(stop);
        }
      }
    }

    /** Gives the reason if the server refuses. Sending again is safe, since each action names its turn or its seat. */
    async send(action, fields) {
      for (let tries = 0; ; tries++) {
        const { after, ...held } = this.listener.position();
        const options = { method: "POST", body: new URLSearchParams(fields), headers: { "X-CSRFToken": this.token } };
        const answer = await this.request(`${action}/`, held, { limit: SEND_LIMIT_MS, ...options });
        if (answer.lost) {
          await this.pause(new AbortController());
          continue;
        }
        if (answer.state) this.listener.receive(answer.state);
        // If a repeat comes too late, the first try did arrive.
        return tries > 0 && answer.status === 409 ? "" : answer.refusal ?? "";
      }
    }

    /** Gives one of `state`, `unchanged`, `refusal` and `lost`, or nothing if it was interrupted. */
    async request(path, query, { stop = new AbortController(), limit, ...options }) {
      const timer = setTimeout(() => stop.abort("lost"), limit);
      try {
        const response = await fetch(`${this.url}${path}?${new URLSearchParams(query)}`, { ...options, signal: stop.signal });
        const { status, ok, redirected } = response;
        const body = response.headers.get("Content-Type")?.includes("json") ? await response.json() : null;
        if (status >= 500 && !body) throw new Error(status);
        if (!ok || redirected) {
          return { status, refusal: body?.error ?? "The site did not accept that. You may have logged in or out, so reload the page." };
        }
        this.failures = 0;
        this.listener.trouble("");
        return body ? { state: body } : { unchanged: true };
      } catch {
        if (stop.signal.aborted && stop.signal.reason !== "lost") return {};
        this.listener.trouble("The connection is lost. Every move made so far is safe. Trying again…");
        return { lost: true };
      } finally {
        clearTimeout(timer);
      }
    }

    pause(stop) {
      return sleep(RETRY_MS[this.failures++] ?? RETRY_MS.at(-1), stop);
    }
  }

  const sleep = (ms, { signal }) => new Promise((wake) => {
    setTimeout(wake, signal.aborted ? 0 : ms);
    signal.addEventListener("abort", wake);
  });

  Botyard.LiveConnection = LiveConnection;
}
