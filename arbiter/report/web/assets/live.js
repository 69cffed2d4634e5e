// Under `arbiter watch`: follow the run. Parts marked data-live are renewed in place, and the
// pages that draw themselves hear of it through the event "renewed".
"use strict";

{
  const PAUSE_MS = 1000;
  const PAUSE_WHEN_LOST_MS = 5000;
  let edition = document.currentScript.dataset.edition;

  async function get(path) {
    const response = await fetch(path);
    if (!response.ok) throw new Error(response.statusText);
    return response.text();
  }

  async function renew() {
    const latest = await get("edition");
    if (latest === edition) return;
    const part = document.querySelector("[data-live]");
    if (part) {
      const page = new DOMParser().parseFromString(await get(location.pathname), "text/html");
      const focused = document.activeElement;
      update(part, page.getElementById(part.id));
      // Moving a row to its new rank takes the focus from it.
      if (focused !== document.activeElement) focused.focus({ preventScroll: true });
    }
    edition = latest;
    document.dispatchEvent(new Event("renewed"));
  }

  async function follow() {
    const lost = !document.hidden && (await renew().then(() => false, () => true));
    const badge = byId("live");
    if (badge.classList.contains("lost") !== lost) {
      badge.classList.toggle("lost", lost);
      badge.textContent = lost ? "Disconnected" : "Live";
    }
    setTimeout(follow, lost ? PAUSE_WHEN_LOST_MS : PAUSE_MS);
  }

  setTimeout(follow, PAUSE_MS);
}
