// The replay's controls.
"use strict";

{
  const SLOW_LOAD_MS = 400;
  const NOTE_MS = 4000;
  const embedded = byId("embedded");
  const pageTitle = document.title;
  let replay = null;
  let index = 0;
  let view = null;
  let autoplayTimer = null;
  let sheetOf = null;
  let isUsingPointer = false;
  let requests = 0;

  const loadGame = async (game) => unfold(embedded ? JSON.parse(embedded.textContent) : await loadReplay(game));
  const last = () => replay.steps.length - 1;
  const here = () => addressIn(replay.game, view, { step: index });

  function introduce() {
    if (!embedded) document.title = pageTitle.replace("Replay", `Game ${replay.game}`);
    byId("heading").textContent = `Game ${replay.game}`;
    byId("about").textContent = `Board ${replay.board} · ${replay.rules}`;
    byId("seed").textContent = replay.seed ? `· board seed ${replay.seed}` : "";
    byId("slider").max = last();
    const seats = replay.shortBots.map((name, seat) => make("option", { value: seat }, `Seat ${seat}: ${name}`));
    const open = make("option", { value: "" }, "All cards open");
    const closed = make("option", { value: NO_SEAT }, "No cards open");
    fill(byId("view"), replay.onlySeat === null ? [open, ...seats, closed] : [seats[replay.onlySeat]]);
    rotationsPanel.open(replay);
  }

  function draw() {
    const state = replay.stateAt(index);
    drawTable(replay, state, view, bestOption(replay.steps[index], view));
    drawScores(replay, state, view);
    drawPoints(replay, state);
    drawCaption(replay, index, view);
    if (sheetOf !== `${replay.game} ${view}`) drawSheet(replay, view);
    sheetOf = `${replay.game} ${view}`;
    markInSheet(state.hand);
    rotationsPanel.draw(replay, state.hand, view);
    drawLog(replay, index, view);
    byId("view").value = view ?? "";
    byId("slider").value = index;
    byId("slider").setAttribute("aria-valuetext", `step ${index} of ${last()}, hand ${state.hand}`);
    byId("link").href = here();
  }

  function show(step) {
    index = Math.max(0, Math.min(step, last()));
    drawNotice([]);
    draw();
    addressBar.write(here());
  }

  function setAutoplay(on) {
    clearTimeout(autoplayTimer);
    autoplayTimer = null;
    byId("autoplay").setAttribute("aria-pressed", on);
    byId("caption").setAttribute("aria-live", on ? "off" : "polite");
    if (!on) return;
    const wait = byId("speed").value * (replay.steps[index].pause ? 2 : 1);
    autoplayTimer = setTimeout(() => {
      show(index + 1);
      setAutoplay(index < last());
    }, wait);
  }

  function go(step) {
    setAutoplay(false);
    show(step);
  }

  function look(option) {
    view = option.value === "" ? null : Number(option.value);
    show(index);
  }

  function nextView() {
    const next = byId("view").selectedOptions[0].nextSibling;
    return next && Number(next.value) !== NO_SEAT ? next : byId("view").firstChild;
  }

  const after = (stops) => stops.find((stop) => stop > index) ?? last();
  const before = (stops) => stops.findLast((stop) => stop < index) ?? 0;
  const actions = {
    "next-move": () => go(index + 1),
    "previous-move": () => go(index - 1),
    "next-trick": () => go(after(replay.pauses)),
    "previous-trick": () => go(before(replay.pauses)),
    "next-hand": () => go(after(replay.deals)),
    "previous-hand": () => go(before(replay.deals)),
    start: () => go(0),
    end: () => go(last()),
    view: () => look(nextView()),
    autoplay: () => {
      if (autoplayTimer === null && index === last()) show(0);
      setAutoplay(autoplayTimer === null);
    },
  };

  function actionOf({ key, shiftKey, target }) {
    const unit = shiftKey ? "trick" : "move";
    if (key === " ") return target.closest("button") ? null : "autoplay";
    const keys = {
      arrowright: `next-${unit}`,
      arrowleft: `previous-${unit}`,
      n: "next-hand",
      p: "previous-hand",
      home: "start",
      end: "end",
      v: "view",
    };
    return keys[key.toLowerCase()];
  }

  async function copyLink(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return; // to open it in a new tab
    event.preventDefault();
    show(index);
    const copying = navigator.clipboard?.writeText(byId("link").href) ?? Promise.reject();
    const note = await copying.then(() => "Link copied.", () => "Not copied: take it from the address bar.");
    byId("link-note").textContent = note;
    setTimeout(() => (byId("link-note").textContent = ""), NOTE_MS);
  }

  /** A script that fails to load gives no reason, so ask the list of games. */
  async function whyMissing(text, wasOpen = false) {
    const game = wholeNumber(text);
    if (!game) return text ? `This report has no game ${quoted(text)}.` : "The address names no game.";
    const list = await load("game-list.js").catch(() => null);
    if (!list) return `Game ${game} could not be loaded, because the report can't be reached.`;
    const row = list.games.find(([number]) => number === game);
    if (!row && wasOpen) return `Game ${game} is no longer in these results. One of its bots may have been disqualified.`;
    if (!row) return `This report has no game ${game}.`;
    const hasReplay = row[7];
    return hasReplay ? `The file of game ${game} could not be loaded.` : `This report has no replay of game ${game}.`;
  }

  function showMissing(why) {
    setAutoplay(false);
    replay = null;
    drawNotice([]);
    byId("viewer").hidden = true;
    byId("missing").hidden = false;
    byId("missing").replaceChildren(why, " ", make("a", { href: "games.html#replay=yes" }, "Choose a game from the list."));
  }

  async function followAddress() {
    addressBar.cancel();
    setAutoplay(false);
    const wanted = readAddress();
    const game = wholeNumber(wanted.game);
    const request = ++requests;
    if (!replay || (!embedded && game !== replay.game)) {
      // No key may step through the old game meanwhile, which would put it back in the address.
      replay = null;
      const waiting = setTimeout(() => request === requests && showMissing(`Loading game ${game}…`), SLOW_LOAD_MS);
      const loaded = embedded || game ? await loadGame(game).catch(() => null) : null;
      const why = loaded ? null : await whyMissing(wanted.game);
      clearTimeout(waiting);
      if (request !== requests) return;
      if (!loaded) return showMissing(why);
      replay = loaded;
      introduce();
    }
    const place = placeIn(replay, wanted);
    [index, view] = [place.step, place.view];
    byId("missing").hidden = true;
    byId("viewer").hidden = false;
    drawNotice(place.problems);
    draw();
  }

  /** A game's moves never change. But its board may gain games, and it may be reviewed or left out. */
  async function renew({ detail }) {
    if (!replay) return followAddress();
    if (replay.isBoardWhole && !detail.isRevised) return;
    const { game } = replay;
    const fresh = await loadGame(game).catch(() => null);
    const why = !fresh && detail.isRevised && (await whyMissing(String(game), true));
    if (game !== replay?.game) return;
    if (why) showMissing(why);
    if (!fresh) return;
    replay = fresh;
    rotationsPanel.open(replay);
    draw();
  }

  const ifLoaded = (action) => (event) => replay && action(event);
  for (const button of document.querySelectorAll("[data-action]")) {
    button.addEventListener("click", ifLoaded(actions[button.dataset.action]));
  }
  byId("slider").addEventListener("input", ifLoaded((event) => go(Number(event.target.value))));
  byId("view").addEventListener("change", ifLoaded((event) => look(event.target)));
  byId("link").addEventListener("click", ifLoaded(copyLink));

  // A control that was used with the mouse gives the keys back. One reached with Tab keeps its own.
  document.addEventListener("pointerdown", () => (isUsingPointer = true));
  document.addEventListener("change", ({ target }) => isUsingPointer && target.closest("select")?.blur());
  document.addEventListener("click", ({ target }) => isUsingPointer && target.closest("button")?.blur());
  document.addEventListener("keydown", (event) => {
    isUsingPointer = false;
    if (!replay || event.altKey || event.ctrlKey || event.metaKey) return;
    const action = actionOf(event);
    if (!action) return;
    event.target.closest("select")?.blur(); // a menu may act on a key in spite of preventDefault
    event.preventDefault();
    actions[action]();
  });

  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='#']:not(#link)");
    if (!link) return;
    addressBar.cancel(); // the link must not be overwritten by the step before it
    if (link.closest("#sheet, #rotations")) scrollTo(0, 0);
  });
  document.addEventListener("renewed", renew);
  window.addEventListener("hashchange", followAddress);
  followAddress();
}
