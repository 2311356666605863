// Keeps the preview up to date, and lets the edit form's buttons work without loading a page.
// The server builds both the form and the preview, so nothing here knows the types of question.
{
  const form = document.getElementById("editor");
  const preview = document.getElementById("preview");
  const PAUSE_MS = 350;
  let timer, latest;

  const updatePreview = async (button) => {
    const fields = [...new FormData(form), ...(button ? new FormData(preview, button) : [])];
    const body = new URLSearchParams(fields.filter(([, value]) => typeof value === "string"));
    const request = (latest = fetch(preview.getAttribute("action"), { method: "POST", body }));
    const reply = await request.then((response) => response.json()).catch(() => ({}));
    if (request !== latest || !reply.html) return;
    const wasOpen = preview.querySelector("details[open]");
    preview.innerHTML = reply.html;
    if (wasOpen) preview.querySelector("details")?.toggleAttribute("open", true);
    if (button) preview.querySelector("[tabindex], input, select, button")?.focus();
  };

  const fail = (message) => {
    const error = document.getElementById("error");
    Object.assign(error, { textContent: message, hidden: false }).focus();
  };

  const show = (page, focused) => {
    const rebuilt = page.getElementById("editor");
    form.replaceChildren(...rebuilt.childNodes);
    preview.replaceChildren(...page.getElementById("preview").childNodes);
    const path = rebuilt.dataset.attention;
    const row = document.getElementById(`f-${path}`) ?? document.getElementById(`f-${path.replace(/-+\d+$/, "")}`);
    const target =
      form.querySelector("#error:not([hidden])") ??
      row?.querySelector("textarea, select, input:not([type=hidden]), button") ??
      document.getElementById(focused);
    target?.closest("details")?.toggleAttribute("open", true);
    target?.focus();
  };

  const follow = (href) => {
    form.inert = false; // for those who come back
    document.body.appendChild(Object.assign(document.createElement("a"), { href })).click();
  };

  // Saving goes this way too, so that a lost connection or session leaves the form as it is.
  const rebuild = async (button) => {
    const body = new FormData(form, button);
    const focused = document.activeElement.id;
    clearTimeout(timer);
    latest = null;
    form.inert = true; // what was typed meanwhile would be replaced
    const reply = await fetch(form.getAttribute("action"), { method: "POST", body }).catch(() => null);
    if (reply?.redirected) return follow(reply.url);
    const html = (await reply?.text().catch(() => "")) ?? "";
    form.inert = false;
    const page = new DOMParser().parseFromString(html, "text/html");
    if (page.getElementById("editor")) return show(page, focused);
    for (const chooser of form.querySelectorAll("[type=file]")) chooser.value = "";
    fail(page.querySelector("main p")?.textContent ?? form.dataset.unreachable);
  };

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    rebuild(event.submitter);
  });
  form.addEventListener("change", ({ target }) => target.type === "file" && form.requestSubmit());
  form.addEventListener("focusin", ({ target }) => {
    if (target.matches("[data-markdown]")) form.elements.image_into.value = target.name;
  });
  form.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(updatePreview, PAUSE_MS);
  });
  preview.addEventListener("submit", (event) => {
    event.preventDefault();
    updatePreview(event.submitter);
  });
}
