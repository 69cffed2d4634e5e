// Draws one state on the card table. It knows where things go, and nothing of the rules.
"use strict";

const SUITS = {
  C: { sign: "♣\ufe0e", name: "clubs" },
  D: { sign: "♦\ufe0e", name: "diamonds" },
  H: { sign: "♥\ufe0e", name: "hearts" },
  S: { sign: "♠\ufe0e", name: "spades" },
};
const RANK_NAMES = { T: "10", J: "jack", Q: "queen", K: "king", A: "ace" };
const FACE_DOWN = "??";
const LONG_WORD = /[^\s…-]{11}/; // in bold type it would not fit on a small plate

/** A card, drawn whole ("card") or as a word in a line ("pip"). */
function drawCard(card, shape, marks = {}) {
  if (card === FACE_DOWN) return make("span.card.back", { role: "img", "aria-label": "a card" });
  const [rank, suit] = card;
  const { sign, name } = SUITS[suit];
  const classes = Object.keys(marks).filter((mark) => marks[mark]);
  return make(
    ["span", shape, `suit-${suit}`, ...classes].join("."),
    { role: "img", "aria-label": `${RANK_NAMES[rank] ?? rank} of ${name}`, "data-card": card },
    make("b", {}, rank === "T" ? "10" : rank),
    make("i", {}, sign),
    shape === "card" && make("em", {}, sign),
  );
}

function drawSeat(replay, state, seat, isOpen, best) {
  const held = state.cards[seat].split(" ").filter(Boolean);
  const cards = held.map((card) =>
    drawCard(isOpen ? card : FACE_DOWN, "card", {
      trump: card[1] === state.trump,
      better: card === best,
      barred: seat === state.turn && state.legal && !state.legal.includes(card),
    }),
  );
  const side = replay.sideOf[seat];
  const bid = state.bids[seat];
  const tricks = state.tricks[seat];
  const place = state.places?.[side];
  const fault = state.faults?.[seat];
  const chips = [
    place && make(place === 1 ? "span.chip.gold" : "span.chip", {}, `${ordinal(place)} place`),
    fault && make("span.chip.fault", {}, `✕ ${fault}`),
    !place && seat === state.dealer && make("span.chip.dealer", {}, "dealer"),
    seat === state.pitcher && make("span.chip.gold.bid", { "data-bid": bid }, `pitches ${bid}`),
    seat !== state.pitcher && bid && !state.trump &&
      make("span.chip.bid", { "data-bid": bid }, bid === "pass" ? bid : `bids ${bid}`),
    !place && tricks > 0 && make("span.chip", {}, tricks === 1 ? "1 trick" : `${tricks} tricks`),
  ];
  const hasPartners = replay.sides.length < replay.seats.length;
  return [
    make("div.held", {}, cards),
    make(
      LONG_WORD.test(replay.shortBots[seat]) ? "div.plate.long-word" : "div.plate",
      {},
      make("span.number", { title: "Seat" }, `seat ${seat}`),
      hasPartners && make(`span.team.team-${side}`, { title: "Side" }, "ABC"[side]),
      drawShort(replay.shortBots[seat], replay.seats[seat]),
      make("b.score", { title: "Score" }, state.scores[side]),
    ),
    make("div.chips", {}, chips.filter(Boolean)),
  ];
}

function stageOf(state) {
  if (state.trump) return "trump";
  if (state.thrownIn) return "thrown in";
  if (state.places) return "ended";
  return state.pitcher === null ? "bidding" : "to lead";
}

function drawCentre(state) {
  const suit = SUITS[state.trump];
  return make(
    "div.centre",
    { id: "trump", "data-trump": state.trump },
    make("span.arrow", { "aria-hidden": "true" }),
    suit && make(`span.sign.suit-${state.trump}`, { role: "img", "aria-label": suit.name }, suit.sign),
    make("small", {}, stageOf(state)),
  );
}

/** `view` is the seat whose eyes are used, or null for all cards open. It sits at the bottom.
 * `best` is the judge's choice for the last move, which is marked if it is still in a hand. */
function drawTable(replay, state, view, best) {
  const players = replay.seats.length;
  const parts = replay.seats.flatMap((name, seat) => {
    const spot = `spot-${(seat - Math.max(view ?? 0, 0) + players) % players}`;
    const card = state.trick[seat];
    return [
      make(
        `div.seat.${spot}${seat === state.turn ? ".turn" : ""}`,
        { id: `seat-${seat}`, role: "group", "aria-label": `Seat ${seat}, ${name}` },
        drawSeat(replay, state, seat, view === null || view === seat, best),
      ),
      make(
        `div.played.${spot}`,
        { id: `played-${seat}`, role: "group", "aria-label": `Played by ${name}` },
        card && drawCard(card, "card", { trump: card[1] === state.trump, best: seat === state.winning }),
        seat === state.taker && make("span.chip.gold", {}, "takes"),
      ),
    ];
  });
  byId("table").dataset.players = players;
  fill(byId("table"), [make("div.felt"), drawCentre(state), ...parts]);
}
