// Answers without loading a page, and keeps an answer until the server has it.
// The server takes only a question's first answer, so sending one again is always safe.
{
  const stage = document.getElementById("stage");
  const error = document.getElementById("error");
  const LONGEST_PAUSE_MS = 10000;

  // Lets an unsent answer outlive a reload. A frame may be refused storage, and then does without.
  const stored = (use) => {
    try {
      return use(sessionStorage);
    } catch {
      return null;
    }
  };

  const pause = (milliseconds) =>
    new Promise((resolve) => {
      setTimeout(resolve, milliseconds);
      addEventListener("online", resolve, { once: true });
    });

  const deliver = async (url, body) => {
    for (let wait = 500; stage.isConnected; wait = Math.min(2 * wait, LONGEST_PAUSE_MS)) {
      try {
        return (await askServer(url, body)).said;
      } catch {
        say(stage.dataset.retrying);
        await pause(wait);
      }
    }
    return null;
  };

  const say = (message) => {
    if (error.textContent === message) return;
    error.textContent = message;
    if (message) error.scrollIntoView({ block: "nearest" });
  };

  const setBusy = (form, busy) => {
    form.ariaBusy = busy ? "true" : null;
    form.querySelector("fieldset").disabled = busy;
  };

  const submit = async (form, button) => {
    const key = form.getAttribute("action");
    const body = new URLSearchParams(new FormData(form, button));
    const answer = [...body].filter(([name]) => name !== "csrf_token");
    stored((storage) => storage.setItem(key, JSON.stringify(answer)));
    form.querySelector("[data-check]").focus({ preventScroll: true }); // a disabled control drops focus
    setBusy(form, true);
    const reply = await deliver(key, body);
    if (!reply) return;
    if (!reply.html) {
      setBusy(form, false);
      say(reply.error ?? stage.dataset.refused);
      return;
    }
    stored((storage) => storage.removeItem(key));
    say("");
    stage.innerHTML = reply.html;
    stage.querySelector(".outcome").scrollIntoView({ block: "nearest" });
    stage.querySelector(".verdict").focus();
  };

  const sendUnsent = (form) => {
    const answer = stored((storage) => JSON.parse(storage.getItem(form.getAttribute("action"))));
    if (!answer) return;
    const sent = new URLSearchParams(answer);
    for (const control of form.querySelectorAll("fieldset :is(input, select)[name]")) {
      const values = sent.getAll(control.name);
      if (control.matches("[type=radio], [type=checkbox]")) control.checked = values.includes(control.value);
      else control.value = values[0] ?? "";
    }
    form.dispatchEvent(new Event("question-shown", { bubbles: true })); // see answering.js
    form.requestSubmit(sent.has("pass") ? form.elements.pass : null);
  };

  stage.addEventListener("submit", (event) => {
    if (!event.target.matches(".step")) return; // another area's form, under the feedback
    event.preventDefault();
    if (!event.target.ariaBusy) submit(event.target, event.submitter);
  });

  stage.addEventListener("click", (event) => {
    const following = stage.querySelector("template");
    if (!following || !event.target.closest("[data-next]")) return;
    event.preventDefault();
    stage.replaceChildren(following.content);
    stage.dispatchEvent(new Event("question-shown", { bubbles: true }));
    stage.querySelector("h1").focus();
  });

  stage.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Enter" && event.target.matches(".verdict")) {
      event.preventDefault();
      if (!event.repeat) stage.querySelector("[data-next]").click(); // a held key skips nothing
    } else if (/^[1-9]$/.test(event.key)) {
      const option = stage.querySelector(`[aria-keyshortcuts="${event.key}"]:enabled`);
      option?.focus();
      option?.click();
    }
  });

  const form = stage.querySelector("form.step");
  if (form) {
    if (!error.textContent) form.querySelector("h1").focus({ preventScroll: true });
    sendUnsent(form);
  }
}
