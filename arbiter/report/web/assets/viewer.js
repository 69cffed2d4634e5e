// The replay's controls. The address says what is shown: #game=7&step=40&seat=2, where
// `step=fault` is the first fault and `hand=3` that hand's deal.
"use strict";

{
  const ADDRESS_DELAY_MS = 350; // browsers refuse a stream of changes to the address
  const embedded = byId("embedded");
  const pageTitle = document.title;
  let replay = null;
  let index = 0;
  let view = null;
  let autoplayTimer = null;
  let addressTimer = null;
  let requests = 0;

  /** Each step holds what it changed; of a list, the changed items by index. */
  function unfold(data) {
    let state = {};
    const states = data.steps.map((step) => {
      state = { ...state };
      for (const [key, value] of Object.entries(step.set)) {
        const isList = value !== null && typeof value === "object";
        state[key] = isList ? Object.assign([...(state[key] ?? [])], value) : value;
      }
      return state;
    });
    const where = (test) => [...data.steps.keys()].filter((at) => test(data.steps[at]));
    const deals = where((step) => step.seat === null);
    return { ...data, states, deals, pauses: where((step) => step.pause) };
  }

  async function loadGame(game) {
    if (embedded) return unfold(JSON.parse(embedded.textContent));
    return unfold(await load(`replays/${Math.floor(game / 1000)}/${game}.js`));
  }

  const last = () => replay.steps.length - 1;
  const here = () => address({ game: replay.game, step: index, seat: view });

  function introduce() {
    if (!embedded) document.title = pageTitle.replace("Replay", `Game ${replay.game}`);
    byId("heading").textContent = `Game ${replay.game}`;
    byId("about").textContent = `Board ${replay.board} · ${replay.rules}`;
    byId("seed").textContent = replay.seed ? `· board seed ${replay.seed}` : "";
    byId("slider").max = last();
    const seats = replay.seats.map((name, seat) => make("option", { value: seat }, `Seat ${seat}: ${name}`));
    const open = make("option", { value: "" }, "All cards open");
    fill(byId("view"), replay.onlySeat === null ? [open, ...seats] : [seats[replay.onlySeat]]);
  }

  function draw() {
    const state = replay.states[index];
    drawTable(replay, state, view);
    drawScores(replay, state);
    drawPoints(replay, state);
    drawCaption(replay, index, view);
    drawSheet(replay, state.hand, view);
    drawRotations(replay, state.hand, view);
    drawLog(replay, index, view);
    byId("view").value = view ?? "";
    byId("slider").value = index;
    byId("slider").setAttribute("aria-valuetext", `step ${index} of ${last()}, hand ${state.hand}`);
    byId("link").href = here();
  }

  function show(step) {
    index = Math.max(0, Math.min(step, last()));
    draw();
    clearTimeout(addressTimer);
    addressTimer = setTimeout(() => history.replaceState(null, "", here()), ADDRESS_DELAY_MS);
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
    view: () => look(byId("view").selectedOptions[0].nextSibling ?? byId("view").firstChild),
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

  function stepIn(wanted) {
    if (wanted.step === "fault") return replay.steps.findIndex((step) => step.fault);
    if (wanted.hand) return replay.deals[wanted.hand - 1] ?? replay.deals.at(-1);
    return parseInt(wanted.step, 10) || 0;
  }

  function showMissing(game) {
    replay = null;
    byId("viewer").hidden = true;
    byId("missing").hidden = false;
    byId("missing").replaceChildren(
      game > 0 ? `This report has no replay of game ${game}. ` : "",
      make("a", { href: "games.html#replay=yes" }, "Choose a game from the list."),
    );
  }

  async function followAddress() {
    clearTimeout(addressTimer);
    setAutoplay(false);
    const wanted = readAddress();
    const game = parseInt(wanted.game, 10);
    const request = ++requests;
    if (!replay || (!embedded && game !== replay.game)) {
      const loaded = embedded || game > 0 ? await loadGame(game).catch(() => null) : null;
      if (request !== requests) return;
      if (!loaded) return showMissing(game);
      replay = loaded;
      introduce();
    }
    const seat = parseInt(wanted.seat, 10);
    view = replay.onlySeat ?? (seat in replay.seats ? seat : null);
    byId("missing").hidden = true;
    byId("viewer").hidden = false;
    show(stepIn(wanted));
  }

  /** A game never changes, but more of its board's rotations may have been played. */
  async function renewRotations() {
    if (!replay) return followAddress();
    const fresh = await loadGame(replay.game).catch(() => null);
    if (!fresh || fresh.game !== replay?.game) return;
    replay.rotations = fresh.rotations;
    drawRotations(replay, replay.states[index].hand, view);
  }

  for (const button of document.querySelectorAll("[data-action]")) {
    button.addEventListener("click", actions[button.dataset.action]);
  }
  byId("slider").addEventListener("input", (event) => go(Number(event.target.value)));
  byId("view").addEventListener("change", (event) => look(event.target));
  document.addEventListener("keydown", (event) => {
    if (!replay || event.altKey || event.ctrlKey || event.metaKey) return;
    const action = event.target.closest("select") ? null : actionOf(event);
    if (!action) return;
    event.preventDefault();
    actions[action]();
  });
  // A link that was followed must not be overwritten by the step before it.
  document.addEventListener("click", (event) => {
    if (!event.target.closest("a[href^='#']")) return;
    clearTimeout(addressTimer);
    if (event.target.closest("#sheet, #rotations")) byId("viewer").scrollIntoView();
  });
  document.addEventListener("renewed", renewRotations);
  window.addEventListener("hashchange", followAddress);
  followAddress();
}
