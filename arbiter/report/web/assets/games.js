// The list of games. All of them are filtered, and one page of them is drawn.
"use strict";

{
  const PAGE_SIZE = 100;
  const form = byId("filters");
  let names = [];
  let games = [];
  let page = 1;

  async function loadGames() {
    const list = await load("game-list.js");
    names = list.names;
    games = list.games.map(([game, board, round, lineup, places, scores, hands, replay, faults]) => (
      { game, board, round, bots: list.lineups[lineup], places, scores, hands, replay, faults }
    ));
    byId("replay-filter").hidden = games.every((game) => game.replay);
    draw();
  }

  const filters = () => Object.fromEntries([...form.elements].map((e) => [e.name, e.value]));

  function matches(game, wanted) {
    const bot = wanted.bot - 1;
    const isOwn = (side) => !wanted.bot || game.bots[side] === bot;
    if (wanted.bot && !game.bots.includes(bot)) return false;
    if (wanted.replay && !game.replay) return false;
    if (["game", "board", "round"].some((key) => wanted[key] && game[key] !== Number(wanted[key]))) {
      return false;
    }
    if (wanted.result) {
      const won = game.places.some((place, side) => place === 1 && isOwn(side));
      const shared = won && game.places.indexOf(1) !== game.places.lastIndexOf(1);
      if (!{ won, lost: !won, shared }[wanted.result]) return false;
    }
    if (!wanted.fault) return true;
    const kinds = game.faults.filter(([side]) => isOwn(side)).map(([, kind]) => kind);
    if (wanted.fault === "none") return !kinds.length;
    return wanted.fault === "any" ? kinds.length > 0 : kinds.includes(wanted.fault);
  }

  function row(game) {
    const link = (step) => `replay.html${address({ game: game.game, step })}`;
    const faults = (side) =>
      game.faults
        .filter(([faulted]) => faulted === side)
        .map(([, kind]) => make("a.tag.bad", { href: link("fault") }, kind));
    const number = game.replay
      ? make("a", { href: link(null), "aria-label": `Replay game ${game.game}` }, game.game)
      : make("span.quiet", { title: "This game has no replay in this report" }, game.game);
    const results = resultList(game.bots.map((bot) => names[bot]), game.places, game.scores, faults);
    return make(
      "tr",
      { id: `game-${game.game}` },
      make("th.text", { scope: "row" }, number),
      make("td.text", {}, results),
      make("td.wide", {}, game.board),
      make("td.wide", {}, game.hands),
    );
  }

  function draw() {
    for (const option of form.querySelectorAll("[data-needs-bot]")) {
      option.disabled = !form.elements.bot.value;
      if (option.disabled && option.selected) form.elements.result.value = "";
    }
    const wanted = filters();
    const found = games.filter((game) => matches(game, wanted));
    const pages = Math.max(1, Math.ceil(found.length / PAGE_SIZE));
    page = Math.max(1, Math.min(page, pages));
    const first = (page - 1) * PAGE_SIZE;
    fill(byId("games"), found.slice(first, first + PAGE_SIZE).map(row));
    const count = `${figure(found.length)} of ${figure(games.length)} games`;
    const where = pages > 1 ? `, page ${figure(page)} of ${figure(pages)}` : "";
    byId("count").textContent = count + where;
    // Not `disabled`, which would take the focus away.
    byId("earlier").setAttribute("aria-disabled", page === 1);
    byId("later").setAttribute("aria-disabled", page === pages);
  }

  function turnTo(number) {
    page = number;
    draw();
    history.replaceState(null, "", address({ ...filters(), page: page > 1 ? page : null }));
  }

  function followAddress() {
    const state = readAddress();
    for (const field of form.elements) {
      field.value = state[field.name] ?? "";
      if (field.selectedIndex < 0) field.value = "";
    }
    page = parseInt(state.page, 10) || 1;
  }

  form.addEventListener("input", () => turnTo(1));
  form.addEventListener("submit", (event) => event.preventDefault());
  byId("earlier").addEventListener("click", () => turnTo(page - 1));
  byId("later").addEventListener("click", () => turnTo(page + 1));
  window.addEventListener("hashchange", () => {
    followAddress();
    draw();
  });
  const showProblem = (error) => (byId("count").textContent = error.message);
  document.addEventListener("renewed", () => loadGames().catch(showProblem));
  followAddress();
  loadGames().catch(showProblem);
}
