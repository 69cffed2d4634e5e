// What the pages share. Text only ever enters a page as text nodes, never as markup.
"use strict";

const byId = (id) => document.getElementById(id);

/** Under `arbiter watch`, a request names its run, so that it gets nothing of a later one. */
const WATCHED_RUN = document.querySelector("meta[name=run]")?.content;
const ofThisRun = (path) => (WATCHED_RUN ? `${path}${path.includes("?") ? "&" : "?"}run=${WATCHED_RUN}` : path);

/** An element. `kind` is a tag with classes, such as "span.tag.bad"; empty children are skipped. */
function make(kind, attributes = {}, ...children) {
  const [tag, ...classes] = kind.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== null && value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/** The data in a script file. A page on disk may not fetch, but may run a script. */
function load(path) {
  return new Promise((resolve, reject) => {
    const script = make("script", { src: ofThisRun(path) });
    script.onload = script.onerror = () => {
      script.remove();
      if (script.payload) resolve(script.payload);
      else reject(new Error(`${path} could not be loaded`));
    };
    document.head.append(script);
  });
}

/** Give `old` these children, but keep the nodes that stay, with their focus and scrolling. */
function fill(old, children) {
  children.forEach((fresh, index) => {
    const here = old.childNodes[index] ?? null;
    const match = fresh.id ? [...old.children].find((each) => each.id === fresh.id) : here;
    if (!match || match.nodeName !== fresh.nodeName || match.id !== fresh.id) {
      old.insertBefore(fresh, here);
      return;
    }
    if (match !== here) old.insertBefore(match, here);
    if (!match.isEqualNode(fresh)) update(match, fresh);
  });
  while (old.childNodes.length > children.length) old.lastChild.remove();
}

function update(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (name === "open") continue; // the reader's choice
    if (!fresh.hasAttribute(name)) old.removeAttribute(name);
    else old.setAttribute(name, fresh.getAttribute(name));
  }
  fill(old, [...fresh.childNodes]);
}

/** A page's state is in the address after the #, so that any state can be linked to. */
const readAddress = () =>
  Object.fromEntries([...new URLSearchParams(location.hash.slice(1))].map(([key, value]) => [key.toLowerCase(), value]));

/** The number that a part of an address spells, or null. */
const wholeNumber = (text) => (/^[0-9]{1,12}$/.test(text ?? "") ? Number(text) : null);

const quoted = (text) => `“${text.length > 40 ? `${text.slice(0, 40)}…` : text}”`;

const unknownKeys = (state, known) =>
  Object.keys(state)
    .filter((key) => !known.includes(key))
    .map((key) => `The address has ${quoted(key)}, which means nothing on this page.`);

/** Say what was wrong with the address, or nothing. */
function drawNotice(sentences) {
  byId("notice").hidden = !sentences.length;
  byId("notice").textContent = sentences.join(" ");
}

function address(state) {
  const given = Object.entries(state).filter(([, value]) => value !== null && value !== "");
  return `#${new URLSearchParams(given)}`;
}

const ordinal = (place) => place + (["st", "nd", "rd"][place - 1] ?? "th");
const figure = (number) => number.toLocaleString("en");

/** A name where there is little room. No two bots have the same short one. */
const drawShort = (short, name) => make("span.name", { title: name }, short);
