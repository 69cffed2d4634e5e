// The server's own pages: signing in, forms, and times in the reader's zone.
// A form says what it sends in data-send, as in "POST api/practice".
"use strict";

{
  const VALUES = {
    number: Number,
    list: (text) => [text],
    time: (text) => new Date(text).toISOString(),
  };
  const WHEN = new Intl.DateTimeFormat(undefined, {
    year: "numeric", month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", timeZoneName: "short",
  });
  let openLink = null;

  /** The header shows the server that the request comes from one of its own pages. */
  async function send(method, path, body, token) {
    const headers = { "X-Requested-With": "page", ...(token && { Authorization: `Bearer ${token}` }) };
    const response = await fetch(path, { method, headers, body }).catch(() => {
      throw new Error("The server can't be reached, so nothing was sent. Try again.");
    });
    const answer = await response.json().catch(() => ({}));
    if (!response.ok) throw new Error(answer.error ?? `The server has refused that (${response.status}).`);
    return answer;
  }

  function bodyOf(form) {
    const file = form.elements.file?.files[0];
    if (file?.size > Number(form.dataset.largest)) throw new Error("This file is larger than the limit.");
    if (file) return new FormData(form);
    const fields = [...form.elements].filter((field) => field.name);
    const { bot, ...body } = Object.fromEntries(
      fields.map((field) => [field.name, (VALUES[field.dataset.kind] ?? String)(field.value)]),
    );
    if (bot?.startsWith("late-")) body.submission = bot.slice("late-".length);
    else if (bot) body.version = Number(bot);
    return JSON.stringify(body);
  }

  function drawLink({ name, token }) {
    const link = new URL(`signin.html#${token}`, location.href).href;
    const goOn = openLink && make("a.roomy", { href: link }, "I have saved it. Go on");
    return [make("p", {}, `This is the link of ${name}. Save it now: it can't be shown again.`), make("pre", {}, link), goOn || ""];
  }

  async function submit(form) {
    const [output, button] = [form.querySelector("output"), form.querySelector("button")];
    const { confirm: warning, then } = form.dataset;
    if (button.ariaDisabled === "true" || (warning && !confirm(`${warning} Go on?`))) return;
    button.ariaDisabled = "true";
    output.className = "";
    output.replaceChildren("Sending…");
    try {
      const answer = await send(...form.dataset.send.split(" "), bodyOf(form), openLink);
      const receipt = answer.sha256 && `Received at ${WHEN.format(new Date(answer.received))}. Your receipt is ${answer.id}.`;
      output.replaceChildren(...(then === "link" ? drawLink(answer) : [receipt ?? answer.done ?? ""]));
      if (then === "reload") location.reload();
      if (!form.elements.games) form.reset();
      document.dispatchEvent(new Event("changed"));
    } catch (error) {
      output.className = "bad";
      output.replaceChildren(error.message);
    }
    button.ariaDisabled = null;
  }

  async function signIn() {
    const token = location.hash.slice(1);
    if (!byId("signing") || !/^[\w-]{20,}$/.test(token)) return;
    history.replaceState(null, "", location.pathname); // so that the browser's history has no token
    try {
      const { next } = await send("POST", "session", null, token);
      if (next !== "join") return location.replace(next);
      openLink = token;
      byId("signing").textContent = "Welcome. This link lets you join.";
      byId("join").hidden = false;
    } catch (error) {
      byId("signing").textContent = error.message;
    }
  }

  function drawTimes() {
    for (const time of document.querySelectorAll("time")) time.textContent = WHEN.format(new Date(time.dateTime));
  }

  document.addEventListener("submit", (event) => {
    event.preventDefault();
    submit(event.target);
  });
  document.addEventListener("renewed", drawTimes);
  addEventListener("hashchange", signIn);
  drawTimes();
  signIn();
}
