// Under `watch` and `serve`: follow the run. Parts marked data-live are renewed in place, and the
// pages that draw themselves hear of it through the event "renewed".
"use strict";

{
  const STATUS = document.currentScript.dataset.status;
  const PATIENCE_MS = 3000; // a suspended server takes the request, and never answers
  const LOST = {
    state: "unreachable",
    note: "The server does not answer, so this page may be out of date. The run itself may still be going.",
  };
  let edition = Number(document.currentScript.dataset.edition);
  let revision = Number(document.currentScript.dataset.revision);
  let isRenewing = false;
  let wasLost = false;
  let pauseMs = 1000; // a busy server asks for more

  async function get(path, signal) {
    const response = await fetch(path, { signal });
    if (!response.ok) throw new Error(response.statusText);
    return response;
  }

  async function renewParts() {
    const parts = document.querySelectorAll("[data-live]");
    if (!parts.length) return;
    const text = await (await get(ofThisRun(location.pathname + location.search))).text();
    const page = new DOMParser().parseFromString(text, "text/html");
    const focused = document.activeElement;
    for (const part of parts) update(part, page.getElementById(part.id));
    // Moving a row to its new rank takes the focus from it.
    if (focused !== document.activeElement) focused.focus({ preventScroll: true });
  }

  async function renew(latest) {
    isRenewing = true;
    try {
      await renewParts();
      const isRevised = wasLost || latest.revision !== revision;
      [edition, revision, wasLost] = [latest.number, latest.revision, false];
      document.dispatchEvent(new CustomEvent("renewed", { detail: { isRevised } }));
    } catch (error) {
      // The server answers, but has no such page now, as when its bot was disqualified.
      if (!(error instanceof TypeError)) location.reload();
    }
    isRenewing = false;
  }

  function drawStatus({ state, note, command }) {
    byId("live").dataset.state = state;
    fill(byId("live"), [new Text(state[0].toUpperCase() + state.slice(1))]);
    byId("live-note").hidden = !note;
    fill(byId("live-note"), [make("p.wrap", {}, note, " ", command && make("code", {}, command))]);
  }

  async function look() {
    const asking = get(STATUS, AbortSignal.timeout(PATIENCE_MS)).then((answer) => answer.json());
    const status = await asking.catch(() => null);
    if (!status?.run) {
      wasLost = true;
      drawStatus(LOST);
    } else if (status.run !== WATCHED_RUN) {
      location.reload();
    } else {
      drawStatus(status);
      pauseMs = status.pause_ms ?? pauseMs;
      // Not awaited: a large page may take long, and the status must not wait for it.
      if (!isRenewing && (wasLost || status.number !== edition)) renew(status);
    }
  }

  async function follow() {
    if (!document.hidden) await look();
    setTimeout(follow, pauseMs);
  }

  document.addEventListener("changed", look);
  follow();
}
