// The list of games. All of them are filtered, and one page of them is drawn.
"use strict";

{
  const PAGE_SIZE = 100;
  const NUMBERS = ["game", "board", "round"];
  const form = byId("filters");
  let list = null;
  let games = [];
  let page = 1;
  let problems = [];

  async function loadGames() {
    list = await load("game-list.js");
    games = list.games.map(([game, board, round, lineup, places, scores, hands, replay, faults]) => (
      { game, board, round, bots: list.lineups[lineup], places, scores, hands, replay, faults }
    ));
    byId("replay-filter").hidden = games.every((game) => game.replay);
    draw();
  }

  const filters = () => Object.fromEntries([...form.elements].map((e) => [e.name, e.value]));
  const sideOf = (game, seat) => seat % game.bots.length;

  function matches(game, wanted, bot) {
    const isOwn = (side) => !wanted.bot || game.bots[side] === bot;
    if (wanted.bot && !game.bots.includes(bot)) return false;
    if (wanted.replay && !game.replay) return false;
    if (NUMBERS.some((key) => wanted[key] && game[key] !== Number(wanted[key]))) {
      return false;
    }
    if (wanted.result) {
      const won = game.places.some((place, side) => place === 1 && isOwn(side));
      const shared = won && game.places.indexOf(1) !== game.places.lastIndexOf(1);
      if (!{ won, lost: !won, shared }[wanted.result]) return false;
    }
    if (!wanted.fault) return true;
    const kinds = game.faults.filter(([seat]) => isOwn(sideOf(game, seat))).map(([, kind]) => kind);
    if (wanted.fault === "none") return !kinds.length;
    return wanted.fault === "any" ? kinds.length > 0 : kinds.includes(wanted.fault);
  }

  function row(game, chosen) {
    const link = (more) => `replay.html${address({ game: game.game, ...more })}`;
    const result = (bot, side) =>
      make(
        `li${game.places[side] === 1 ? ".first" : ""}${bot === chosen ? ".chosen" : ""}`,
        { "aria-current": bot === chosen && "true" },
        make("span.place", {}, ordinal(game.places[side])),
        drawShort(list.short[bot], list.names[bot]),
        make("span.score", {}, game.scores[side]),
        game.faults
          .filter(([seat]) => sideOf(game, seat) === side)
          .map(([by, kind]) => make("a.tag.bad", { href: link({ step: "fault", by }) }, list.faultLabels[kind])),
      );
    const number = game.replay
      ? make("a", { href: link(), "aria-label": `Replay game ${game.game}` }, game.game)
      : make("span.quiet", { title: "This game has no replay in this report" }, game.game);
    return make(
      "tr",
      { id: `game-${game.game}` },
      make("th.text", { scope: "row" }, number),
      make("td.text", {}, make("ul.result", {}, game.bots.map(result))),
      make("td.wide", {}, game.board),
      make("td.wide", {}, game.hands),
    );
  }

  function draw() {
    for (const option of form.querySelectorAll("[data-needs-bot]")) {
      option.disabled = !form.elements.bot.value;
      if (option.disabled && option.selected) form.elements.result.value = "";
    }
    if (!list) return;
    const wanted = filters();
    const bot = form.elements.bot.selectedOptions[0]?.dataset.number - 1;
    const found = games.filter((game) => matches(game, wanted, bot));
    const pages = Math.max(1, Math.ceil(found.length / PAGE_SIZE));
    if (page > pages) problems.push(`The list has no page ${page}, so this is its last.`);
    page = Math.min(page, pages);
    const isAbsent = (key) => wanted[key] && !games.some((game) => game[key] === Number(wanted[key]));
    const absent = NUMBERS.filter(isAbsent).map((key) => `This report has no ${key} ${wanted[key]}.`);
    drawNotice([...problems, ...absent]);
    const first = (page - 1) * PAGE_SIZE;
    fill(byId("games"), found.slice(first, first + PAGE_SIZE).map((game) => row(game, bot)));
    const where = pages > 1 ? `page ${figure(page)} of ${figure(pages)}` : "";
    const count = `${figure(found.length)} of ${figure(games.length)} ${games.length === 1 ? "game" : "games"}`;
    byId("count").textContent = where ? `${count}, ${where}` : count;
    byId("page").textContent = where;
    byId("pager-below").hidden = pages === 1;
    for (const button of document.querySelectorAll("[data-turn]")) {
      // Not `disabled`, which would take the focus away.
      button.setAttribute("aria-disabled", page === (button.dataset.turn > 0 ? pages : 1));
    }
  }

  function turnTo(number) {
    page = number;
    problems = [];
    draw();
    history.replaceState(null, "", address({ ...filters(), page: page > 1 ? page : null }));
  }

  /** Returns why the filter could not be set, if it could not. */
  function setFilter(field, text) {
    const { name, options } = field;
    const choices = [...(options ?? [])];
    // A name comes before a number. In a league, alice stands for her latest version.
    const isNamed = (each) => [each.text, each.text.replace(/@[0-9]+$/, "")].includes(text);
    const choice = choices.findLast(isNamed) ?? choices.find((each) => each.value === text);
    const isUsable = options ? choice : wholeNumber(text) > 0;
    field.value = isUsable ? (choice?.value ?? text) : "";
    if (text && !isUsable) return `This report has no ${name} ${quoted(text)}, so that filter is not used.`;
    if (choice?.hasAttribute("data-needs-bot") && !form.elements.bot.value) {
      return `The result ${quoted(text)} needs a bot, so that filter is not used.`;
    }
    if (field.value) field.closest("label").hidden = false;
    return null;
  }

  function followAddress() {
    const state = readAddress();
    problems = [
      ...[...form.elements].map((field) => setFilter(field, state[field.name] ?? "")),
      "page" in state && !wholeNumber(state.page) && `The list has no page ${quoted(state.page)}.`,
      ...unknownKeys(state, [...Object.keys(filters()), "page"]),
    ].filter(Boolean);
    page = wholeNumber(state.page) || 1;
    draw();
  }

  form.addEventListener("input", () => turnTo(1));
  form.addEventListener("submit", (event) => event.preventDefault());
  for (const button of document.querySelectorAll("[data-turn]")) {
    button.addEventListener("click", () => {
      if (button.getAttribute("aria-disabled") !== "false") return;
      turnTo(page + Number(button.dataset.turn));
      if (!button.closest("#pager-below")) return;
      byId("pager-above").scrollIntoView();
      byId("pager-above").querySelector(`[data-turn="${button.dataset.turn}"]`).focus();
    });
  }
  window.addEventListener("hashchange", followAddress);
  const showProblem = () => (byId("count").textContent = "The list of games could not be loaded.");
  document.addEventListener("renewed", () => {
    if (readAddress().bot && !form.elements.bot.value) followAddress(); // that bot is left out now
    loadGames().catch(showProblem);
  });
  followAddress();
  loadGames().catch(showProblem);
}
