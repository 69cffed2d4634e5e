// What stands around the table: scores, points, the hand's moves and the score sheet.
"use strict";

const REMARK_LABELS = { info: "info", stdout: "printed", stderr: "stderr", dropped: "dropped" };

const drawOutcomeTag = ({ outcome }) => make(`span.tag${{ made: ".good", set: ".bad" }[outcome] ?? ""}`, {}, outcome);

function drawScores(replay, state, view) {
  const side = (name, index) =>
    make(
      replay.sideOf[view] === index ? "li.chosen" : "li",
      {},
      replay.sides.length < replay.seats.length && make(`span.team.team-${index}`, {}, "ABC"[index]),
      drawShort(replay.shortSides[index], name),
      state.forfeits?.[index] && make("span.tag.bad", {}, "forfeit"),
      state.places && make(state.places[index] === 1 ? "span.tag.good" : "span.tag", {}, ordinal(state.places[index])),
      make("b.score", {}, state.scores[index]),
    );
  fill(byId("scores"), replay.sides.map(side));
}

function drawPoints(replay, state) {
  const point = ([side, card], index) =>
    make(
      "div",
      { "data-side": side },
      make(
        "dt",
        {},
        replay.pointNames[index],
        card ? drawCard(card, "pip") : side !== null && make("small", {}, `count ${state.tally[side]}`),
      ),
      make("dd", {}, side === null ? make("span.quiet", {}, "nobody") : drawShort(replay.shortSides[side], replay.sides[side])),
    );
  byId("points-heading").textContent = state.scored ? "Points" : "Points so far";
  fill(byId("points"), state.points.map(point));
}

/** What a step did, in words. */
function drawDeed(replay, step, state) {
  const seat = step.seat ?? state.dealer;
  const who = drawShort(replay.shortSeats[seat], replay.seats[seat]);
  if (step.seat === null) return [who, ` deals hand ${state.hand}`];
  if (step.fault) return [who, " faults: ", make("span.tag.bad", {}, step.fault.kind)];
  if (step.move === "pass") return [who, " passes"];
  return state.trump ? [who, " plays ", drawCard(step.move, "pip")] : [who, ` bids ${step.move}`];
}

function drawRemarks(replay, remarks, view, named = false) {
  return remarks
    .filter(([seat]) => view === null || view === seat)
    .map(([seat, kind, text]) =>
      make(
        `div.remark.${kind}`,
        {},
        make("small", {}, named && `${replay.shortSeats[seat]}: `, REMARK_LABELS[kind]),
        make("span", {}, text),
      ),
    );
}

/** The judge's choice, if this view may see it. Of equal options, it is the one that was played. */
function bestOption({ values, seat, move }, view) {
  if (!values || (view !== null && view !== seat)) return null;
  const [[first, most]] = values;
  return new Map(values).get(move) === most ? move : first;
}

/** The judge's chance to win after each option, the best first. */
function drawValues(step, state, view) {
  const best = bestOption(step, view);
  if (best === null) return null;
  const value = ([option, chance]) => {
    const marks = [option === best && "best", option === step.move && "played"].filter(Boolean);
    return make(
      option === best ? "b.value.better" : "span.value",
      {},
      state.trump ? drawCard(option, "pip") : option === "pass" ? "pass:" : `bid ${option}:`,
      ` ${(100 * chance).toFixed(1)}%`,
      marks.length > 0 && ` (${marks.join(", ")})`,
    );
  };
  return make("div.judge", {}, make("small", {}, "judge: to win"), step.values.map(value));
}

function drawMove(replay, index, view) {
  const step = replay.steps[index];
  const isOwn = view === null || view === step.seat;
  const time = step.time === "auto" ? "by the arbiter" : isOwn && step.time;
  return make(
    step.pause ? "li.pause" : "li",
    { id: `step-${index}` },
    make(
      "a.deed",
      { href: addressIn(replay.game, view, { step: index }), tabindex: -1 },
      make("span", {}, drawDeed(replay, step, replay.stateAt(index))),
      make("small.time", {}, time),
    ),
    drawRemarks(replay, step.remarks ?? [], view),
    drawValues(step, replay.stateAt(index), view),
    isOwn && step.fault?.reason && make("p.reason", {}, step.fault.reason),
    isOwn && step.fault?.evidence && make("pre", {}, step.fault.evidence),
    step.story?.map((line) => make("p.story", {}, line)),
    index === replay.steps.length - 1 && drawRemarks(replay, replay.closing, view, true),
  );
}

function drawLog(replay, index, view) {
  const { hand } = replay.stateAt(index);
  const moves = [];
  for (let at = replay.deals[hand - 1]; at <= index; at++) moves.push(drawMove(replay, at, view));
  moves.at(-1).setAttribute("aria-current", "step");
  byId("log-heading").textContent = `Hand ${hand} of ${replay.deals.length}`;
  const log = byId("log");
  const changed = log.lastChild?.id !== moves.at(-1).id;
  fill(log, moves);
  if (changed) log.scrollTop = log.lastChild.offsetTop;
}

function drawCaption(replay, index, view) {
  const step = replay.steps[index];
  const info = (step.remarks ?? []).filter(([, kind]) => kind === "info");
  const caption = make(
    "p",
    {},
    make("span", {}, drawDeed(replay, step, replay.stateAt(index)), ". "),
    step.story && make("b", {}, step.story.at(-1)),
    drawValues(step, replay.stateAt(index), view) ?? drawRemarks(replay, info.slice(-1), view),
  );
  fill(byId("caption"), [...caption.childNodes]);
}

/** It is drawn once for each game and view, since it may have 10,000 rows. */
function drawSheet(replay, view) {
  const heading = (kind, text) => make(kind, { scope: "col" }, text);
  const side = (index) => drawShort(replay.shortSides[index], replay.sides[index]);
  const row = (hand, index) =>
    make(
      "tr",
      {},
      make(
        "th.text",
        { scope: "row" },
        make("a", { href: addressIn(replay.game, view, { hand: index + 1 }) }, `Hand ${index + 1}`),
      ),
      make("td.text", {}, hand.pitcher !== null && [side(replay.sideOf[hand.pitcher]), ` bid ${hand.bid} `], drawOutcomeTag(hand)),
      hand.scores.map((score) => make("td", {}, score)),
    );
  const sides = replay.sides.map((_, index) => heading("th", side(index)));
  byId("sheet").replaceChildren(
    make("thead", {}, make("tr", {}, heading("th.text", "After"), heading("th.text", "Pitch"), sides)),
    make("tbody", {}, replay.hands.map(row)),
  );
}

function markInSheet(hand) {
  byId("sheet").querySelector("[aria-current]")?.removeAttribute("aria-current");
  byId("sheet").tBodies[0].rows[hand - 1].setAttribute("aria-current", "true");
}
