// Saves each answer of an exam or self-test as it is given, and keeps it until the server has it.
// Every change carries a stamp and the latest wins, so sending one twice or late is always safe.
{
  const byId = (id) => document.getElementById(id);
  const [paper, stage, clock, handInForm] = ["paper", "stage", "clock", "hand-in"].map(byId);
  const words = paper.dataset;
  const RETRY_MS = 2000;
  const TYPING_MS = 400;
  const ASK_TIME_MS = 60000;
  const WARN_AT_MINUTES = [5, 1];

  const others = document.importNode(paper.querySelector("template").content, true);
  const sheets = new Map([...stage.children, ...others.children].map((form) => [form.dataset.at, form]));
  const buttons = new Map([...paper.querySelectorAll("nav button")].map((one) => [one.value, one]));
  const current = () => stage.firstElementChild;
  const stampOf = (form) => Number(form.dataset.stamp ?? 0);
  const latest = () => [...sheets.values()].reduce((a, b) => (stampOf(b) > stampOf(a) ? b : a));

  const say = (element, message) => {
    if (element.textContent !== message) element.textContent = message;
  };

  // The server's time

  let ahead, deadline;
  const setTime = (time) => {
    ahead = time.now - Date.now();
    deadline = Number(time.deadline);
  };
  const now = () => Date.now() + ahead;
  setTime(words);

  // Answers in their controls

  const read = (form) =>
    String(new URLSearchParams([...new FormData(form)].filter(([name, value]) => value && name !== "csrf_token")));
  // As the server wrote it: on a slow line, the student may have answered before this script came.
  const readAsServed = (form) => {
    const copy = form.cloneNode(true);
    copy.reset();
    return read(copy);
  };
  const seen = new Map([...sheets].map(([at, form]) => [at, readAsServed(form)]));
  const redraw = () => stage.dispatchEvent(new Event("question-shown", { bubbles: true })); // see answering.js

  const fill = (form, answer, stamp) => {
    const fields = new URLSearchParams(answer);
    for (const control of form.querySelectorAll("fieldset :is(input, select)[name]")) {
      const values = fields.getAll(control.name);
      if (control.matches("[type=radio], [type=checkbox]")) control.checked = values.includes(control.value);
      else control.value = values[0] ?? "";
    }
    form.dataset.stamp = stamp;
    redraw();
    seen.set(form.dataset.at, read(form));
  };

  const showAnswered = (at, answered) => {
    buttons.get(at).classList.toggle("answered", answered);
    const tally = sheets.get(String(sheets.size)).querySelector("[data-tally]");
    say(tally, tally.dataset.tally.replace("#", paper.querySelectorAll("nav .answered").length));
  };

  // Answers that the server lacks. They outlive the page where the browser grants a frame storage.

  const unsent = new Map();
  const stored = (at, use) => {
    try {
      return use(localStorage, `${words.store}:${at}`);
    } catch {
      return null;
    }
  };

  const note = (form, evenUnchanged = false) => {
    const [at, answer] = [form.dataset.at, read(form)];
    if (!form.dataset.stamp || (answer === seen.get(at) && !evenUnchanged)) return false;
    const change = { answer, stamp: Math.max(stampOf(latest()) + 1, now()) };
    form.dataset.stamp = change.stamp;
    seen.set(at, answer);
    unsent.set(at, change);
    stored(at, (storage, key) => storage.setItem(key, JSON.stringify(change)));
    showAnswered(at, answer !== "");
    say(byId("saving"), byId("error").textContent ? words.unsaved : words.saving);
    return true;
  };

  // Talking to the server

  class Refusal extends Error {}

  const ask = async (url, body) => {
    const form = body === undefined ? null : new URLSearchParams(`${body}&${new URLSearchParams(new FormData(handInForm))}`);
    const { ok, said } = await askServer(url, form);
    if (ok) return said;
    throw new Refusal(said.error ?? words.refused);
  };

  const send = async (at, change) => {
    const form = sheets.get(at);
    const saved = await ask(form.getAttribute("action"), `${change.answer}&stamp=${change.stamp}`);
    setTime(saved);
    if (unsent.get(at) !== change) return;
    unsent.delete(at);
    stored(at, (storage, key) => storage.removeItem(key));
    if (saved.stamp > change.stamp) {
      const pairs = Object.entries(saved.fields).flatMap(([name, all]) => all.map((value) => [name, value]));
      fill(form, pairs, saved.stamp); // another window has changed it since
    }
    showAnswered(at, saved.answered);
    say(form.querySelector(".advice"), saved.advice);
  };

  let busy, handingIn, ended, timer;
  const isLate = () => deadline && now() >= deadline;
  const leave = () => {
    ended = true;
    for (const at of sheets.keys()) stored(at, (storage, key) => storage.removeItem(key));
    byId("again").click();
  };

  // One exchange at a time: first the answers, then the time, and only then the hand-in.
  const exchange = async (askTime) => {
    while (unsent.size) await send(...unsent.entries().next().value);
    if (askTime || isLate()) {
      const state = await ask(byId("again").href); // an extension may have come
      if (state.closed) return leave();
      setTime(state);
    }
    if (unsent.size) return exchange();
    if (handingIn || isLate()) {
      await ask(handInForm.getAttribute("action"), "");
      leave();
    }
  };

  const sync = async (askTime = false) => {
    if (busy || ended || !paper.isConnected) return;
    busy = true;
    try {
      await exchange(askTime);
      say(byId("error"), "");
      say(byId("saving"), words.saved);
      if (deadline) syncIn(ASK_TIME_MS, true);
    } catch (error) {
      const refused = error instanceof Refusal;
      say(byId("error"), refused ? error.message : isLate() ? words.late : words.offline);
      if (unsent.size) say(byId("saving"), words.unsaved);
      if (!refused) syncIn(RETRY_MS);
      else if ((await ask(byId("again").href).catch(() => ({}))).closed) leave();
    }
    busy = false;
  };

  const syncIn = (milliseconds, askTime) => {
    clearTimeout(timer);
    timer = setTimeout(sync, milliseconds, askTime);
  };

  // What the student does

  // On the window, to come after answering.js, which changes fields on clicks and keys.
  for (const type of ["input", "change", "click", "keydown"]) {
    addEventListener(type, (event) => {
      if (paper.isConnected && note(current())) syncIn(event.type === "input" && event.target.type === "text" ? TYPING_MS : 0);
    });
  }

  const turnTo = (at) => {
    stage.replaceChildren(sheets.get(at));
    for (const [each, button] of buttons) button.ariaCurrent = each === at ? "step" : null;
    redraw();
    stage.querySelector("h2").focus();
  };

  paper.addEventListener("submit", (event) => {
    event.preventDefault();
    const form = current();
    // A sequence can be left as it was dealt. Going on from it with Next accepts that order.
    note(form, form.dataset.stamp === "0" && read(form) !== "" && event.submitter.matches(".primary"));
    handingIn = event.target === handInForm;
    if (!handingIn) turnTo(event.submitter.value);
    sync();
  });

  addEventListener("online", () => sync());
  document.addEventListener("visibilitychange", () => sync(!document.hidden));
  addEventListener("beforeunload", (event) => unsent.size && !ended && event.preventDefault());
  // In a frame without cookies a link replaces the page with no such warning, so it has to wait.
  document.addEventListener("click", (event) => {
    if (!unsent.size || ended || !event.target.closest(".masthead a:not(.skip-link)")) return;
    event.preventDefault();
    sync();
  });

  // The countdown

  let wasLate = false;
  let warned;
  const tick = () => {
    if (!paper.isConnected || ended) return;
    setTimeout(tick, 250);
    const seconds = deadline ? Math.max(Math.ceil((deadline - now()) / 1000), 0) : Infinity;
    clock.parentElement.hidden = !deadline;
    const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
    say(clock, parts.slice(parts[0] ? 0 : 1).map((part, index) => String(part).padStart(index ? 2 : 1, "0")).join(":"));
    const warning = WARN_AT_MINUTES.findLast((minutes) => seconds <= 60 * minutes);
    clock.classList.toggle("short", Boolean(warning));
    if (warning !== warned) say(byId("time-warning"), warning ? words.minutesLeft.replace("#", Math.ceil(seconds / 60)) : "");
    warned = warning;
    if (!seconds && !wasLate) syncIn(0);
    stage.inert = wasLate = !seconds;
  };

  note(current());
  for (const [at, form] of sheets) {
    const change = stored(at, (storage, key) => JSON.parse(storage.getItem(key)));
    if (!change || unsent.has(at)) continue;
    unsent.set(at, change);
    if (change.stamp > stampOf(form)) fill(form, change.answer, change.stamp);
  }
  if (unsent.size && latest() !== current()) turnTo(latest().dataset.at);
  else redraw();
  sync();
  if (clock) tick();
}
