// What is wrong with the layout of the open page, as a list of sentences. It is a function's body.
const TOO_LONG = /[^\s-]{21,}/g; // longer than a short name, as a hash is, so it may break anywhere
const GAP = 3; // between two texts that don't belong to one line
const SOLID = "button, select, input, textarea, progress, .held .card, .played .card, .plate, .chip";
const faults = [];
for (const animation of document.getAnimations()) animation.finish();
const range = document.createRange();
const label = (node) => `“${(node.textContent.trim() || node.className || node.localName).slice(0, 30)}”`;

function remembered(work) {
  const known = new Map();
  return (key) => (known.has(key) || known.set(key, work(key)), known.get(key));
}

const styleOf = remembered(getComputedStyle);
const common = (one, other) => ({
  left: Math.max(one.left, other.left), right: Math.min(one.right, other.right),
  top: Math.max(one.top, other.top), bottom: Math.min(one.bottom, other.bottom),
});
const EVERYWHERE = { left: -Infinity, right: Infinity, top: -Infinity, bottom: Infinity };

/** The part of the window in which an element's content can be seen. */
const frameOf = remembered((element) => {
  if (element === document.body) return EVERYWHERE;
  const outer = frameOf(element.parentElement);
  const clips = styleOf(element).overflowX !== "visible" && !element.closest("svg");
  return clips ? common(outer, element.getBoundingClientRect()) : outer;
});
const blockOf = remembered((element) => (styleOf(element).display.startsWith("inline") ? blockOf(element.parentElement) : element));
const isShown = remembered((element) => element.checkVisibility() && !element.closest(".unseen, option, title, textarea, .card"));

function brokenWords(text) {
  const ordinary = text.data.replace(TOO_LONG, (run) => " ".repeat(run.length));
  return [...ordinary.matchAll(/[\p{L}\p{N}]+/gu)].filter(({ 0: word, index }) => {
    range.setStart(text, index);
    range.setEnd(text, index + word.length);
    const [first, ...others] = [...range.getClientRects()].filter((box) => box.width > 0);
    return others.some((box) => box.top !== first.top);
  });
}

const pieces = [];
function add(node, element, box) {
  const seen = common(box, frameOf(node.parentElement));
  if (seen.right > seen.left && seen.bottom > seen.top) pieces.push({ node, element, ...seen });
}

const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
for (let text; (text = texts.nextNode()); ) {
  if (!text.data.trim() || !isShown(text.parentElement)) continue;
  range.selectNodeContents(text);
  const lines = [...range.getClientRects()];
  if (lines.length > 1) faults.push(...brokenWords(text).map(([word]) => `broken word: ${word}, in ${text.parentElement.closest("[id]")?.id}`));
  for (const { left, right, top, bottom, width, height } of lines) {
    const air = Math.min(width, height) / 5; // a line's box is higher than its letters
    add(text, text.parentElement, { left, right, top: top + air, bottom: bottom - air });
  }
}
for (const element of document.querySelectorAll(SOLID)) {
  if (element.checkVisibility()) add(element, element, element.getBoundingClientRect());
}

/** By design, a hand is a fan that is tucked behind its seat's plate, and a chip may label a card. */
function isStacked(card, other) {
  const pile = card.closest(".held, .played");
  return pile && (pile.contains(other) || (pile.matches(".held") && pile.nextSibling.contains(other)));
}

function collide(one, other) {
  if (one.node.contains(other.node) || other.node.contains(one.node)) return false;
  const { left, right, top, bottom } = common(one, other);
  const areTexts = one.node !== one.element && other.node !== other.element;
  const gap = areTexts && blockOf(one.element) !== blockOf(other.element) ? GAP : -1;
  if (bottom - top <= 1 || left - right >= gap) return false;
  return !isStacked(one.element, other.element) && !isStacked(other.element, one.element);
}

pieces.sort((one, other) => one.top - other.top);
pieces.forEach((one, at) => {
  for (let next = at + 1; pieces[next]?.top < one.bottom; next++) {
    if (collide(one, pieces[next])) faults.push(`overlap: ${label(one.node)} and ${label(pieces[next].node)}`);
  }
});

const { scrollWidth, clientWidth } = document.documentElement;
if (scrollWidth > clientWidth) faults.push("sideways scroll");
for (const { node, right } of pieces) if (right > clientWidth) faults.push(`beyond the edge: ${label(node)}`);
return [...new Set(faults)];
