// The show: draws one scene at a time, and moves on by the clock or by a key.
"use strict";

{
  const PLACE_MS = 3000;
  const MOVE_MS = 500;
  const SCALES = [1.4, 1.2, 1, 0.9, 0.8, 0.7];
  const OPENING = -1;
  const MARKS = { on: ["✓", "goes on"], champion: ["★", "first"] };
  let show = null;
  let scenes = [];
  let index = OPENING;
  let timer = null;

  const firstOfPlaces = () => scenes.findIndex(({ kind }) => kind === "places");

  function drawLine({ name, place, figure, bar, fate }, hasId) {
    if (name === null) return make("li.unknown", {}, make("span.name", {}, "?"));
    const [mark, meaning] = MARKS[fate] ?? [];
    return make(
      fate ? `li.${fate}` : "li",
      { id: hasId && `line-of-${name}` },
      make("span.place", {}, place),
      make("span.name", {}, name),
      bar !== null && make("progress", { value: bar, "aria-hidden": "true" }),
      make("span.figure", {}, figure),
      make("span.fate", mark ? { role: "img", "aria-label": meaning } : {}, mark),
    );
  }

  function drawColumn({ title, groups }) {
    const table = (lines) => make("ul.lines", {}, lines.map((line) => drawLine(line, false)));
    return make("section", {}, title && make("h2", {}, title), make("div.tables", {}, groups.map(table)));
  }

  function drawEnding({ chance, question, verdict }) {
    return [
      chance && make("p.sureness", { id: "sureness" }, make("b", {}, chance), " ", make("span", {}, question)),
      make("p", { id: "verdict" }, verdict),
    ].filter(Boolean);
  }

  function partsOf({ kind, lines, columns }) {
    if (kind === "bracket") return columns.map(drawColumn);
    const list = make("ol.lines", { id: kind }, lines.map((line) => drawLine(line, true)));
    return kind === "end" ? [list, ...drawEnding(show.ending)] : [list];
  }

  /** Use the largest type in which the scene fits the window, with each name on one line. */
  function fitType() {
    const names = [...byId("scene").querySelectorAll(".name")];
    const isOneLine = (name) => name.offsetHeight < 2 * parseFloat(getComputedStyle(name).fontSize);
    for (const scale of SCALES) {
      byId("scene").style.setProperty("--scale", scale);
      if (byId("player").offsetHeight <= innerHeight && names.every(isOneLine)) return;
    }
  }

  /** Make a change, and let each line slide from where it was. */
  function sliding(change) {
    const lines = [...byId("scene").querySelectorAll("li[id]")];
    const tops = lines.map((line) => line.getBoundingClientRect().top);
    const oldPlaces = lines.map((line) => line.offsetTop);
    change();
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    lines.forEach((line, at) => {
      if (!line.isConnected || line.offsetTop === oldPlaces[at]) return;
      for (const animation of line.getAnimations()) animation.cancel();
      const from = tops[at] - line.getBoundingClientRect().top;
      line.animate({ translate: [`0 ${from}px`, "0 0"] }, { duration: MOVE_MS, easing: "ease-out" });
    });
  }

  function draw() {
    byId("opening").hidden = index !== OPENING;
    byId("player").hidden = index === OPENING;
    if (index === OPENING) return;
    const scene = scenes[index];
    byId("heading").textContent = scene.title;
    byId("note").textContent = scene.note;
    byId("scene").dataset.kind = scene.kind;
    byId("results").hidden = scene.kind !== "end";
    byId("close-game").hidden = !scene.close;
    if (scene.close) {
      byId("close-game").href = `replay.html${address(scene.close)}`;
      byId("close-game").textContent = `A close one: game ${scene.close.game}`;
    }
    sliding(() => {
      fill(byId("scene"), partsOf(scene));
      fitType();
    });
  }

  /** The presenter's length is for the boards. Each place then gets a moment of its own. */
  function waitMs() {
    const boards = firstOfPlaces();
    return index < boards ? (1000 * byId("length").value) / boards : PLACE_MS;
  }

  function go(wanted, plays = false) {
    if (index === OPENING) scenes = show.scenes.filter((scene) => !(scene.is_late && byId("secret").checked));
    index = Math.max(OPENING, Math.min(wanted, scenes.length - 1));
    clearTimeout(timer);
    timer = plays && index < scenes.length - 1 ? setTimeout(go, waitMs(), index + 1, true) : null;
    byId("pause").textContent = timer ? "Pause" : "Play";
    byId("scene").setAttribute("aria-live", timer ? "off" : "polite");
    draw();
  }

  const actions = {
    pause: () => go(Math.max(index, 0), !timer),
    next: () => go(index + 1),
    back: () => go(index - 1),
    opening: () => go(OPENING),
    places: () => index !== OPENING && go(Math.max(index, firstOfPlaces())),
    game: () => scenes[index]?.close && byId("close-game").click(),
    screen: () => (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen()),
  };
  // A presenter's clicker sends Page Up and Page Down.
  const KEYS = {
    " ": "pause", arrowright: "next", pagedown: "next", arrowleft: "back", pageup: "back",
    home: "opening", end: "places", g: "game", f: "screen",
  };

  document.addEventListener("keydown", (event) => {
    const action = KEYS[event.key.toLowerCase()];
    if (!show || !action || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === " " && event.target.matches("button, input")) return; // it presses that
    event.preventDefault();
    actions[action]();
  });
  for (const button of document.querySelectorAll("[data-action]")) {
    button.addEventListener("click", (event) => {
      actions[button.dataset.action]();
      if (event.detail) button.blur(); // after the mouse, Space must pause and not press it again
    });
  }
  window.addEventListener("resize", fitType);
  byId("close-game").addEventListener("click", () => go(index));
  byId("settings").addEventListener("submit", (event) => {
    event.preventDefault();
    go(0, true);
  });

  load("show-data.js").then(
    (data) => {
      show = data;
      byId("secret-choice").hidden = !show.scenes.some((scene) => scene.is_late);
      byId("start").disabled = false;
    },
    () => (byId("problem").hidden = false),
  );
}
