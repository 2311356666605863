// While the page holds something marked `data-working`, fetches it again and renews the parts
// marked `data-follows` that changed. Without this script, a link reloads the page.
{
  const PAUSE = 1500;
  const main = document.querySelector("main");
  const parts = [...main.querySelectorAll("[data-follows]")];
  const served = new Map(parts.map((part) => [part, part.innerHTML]));
  // What someone has begun to fill in is left alone.
  const edited = new Set();
  main.addEventListener("input", ({ target }) => edited.add(target.closest("[data-follows]")));
  const address = () => main.querySelector("[data-working] a")?.href;

  const renew = (page) => {
    for (const part of parts) {
      const html = page.getElementById(part.id).innerHTML;
      if (html === served.get(part) || edited.has(part)) continue;
      keepingPlace(part, () => (part.innerHTML = html));
      served.set(part, html);
    }
  };

  // The focus and open details go to their like among what is new.
  const keepingPlace = (part, change) => {
    const like = (old) => [...part.querySelectorAll(old.localName)].find((one) => one.textContent === old.textContent);
    const focused = part.contains(document.activeElement) && document.activeElement;
    const opened = [...part.querySelectorAll("details[open] > summary")];
    change();
    for (const summary of opened) like(summary)?.parentElement.toggleAttribute("open", true);
    if (!focused) return;
    const heir = like(focused) ?? (part.textContent.trim() ? part : main);
    if (heir.tabIndex < 0) heir.tabIndex = -1;
    heir.focus({ preventScroll: true });
  };

  // Each step is told once, however its numbers run, and then the end with any new alert.
  const announcer = document.getElementById("announcer");
  const alerts = () => [...main.querySelectorAll(".alert")].map((one) => one.textContent.trim());
  const known = new Set(alerts());
  const announce = () => {
    const step = main.querySelector("[data-working]")?.firstChild.textContent.trim();
    const news = step ?? [announcer.dataset.finished, ...alerts().filter((text) => !known.has(text))].join(" ");
    const words = (text) => text.replace(/\P{L}/gu, "");
    if (words(news) !== words(announcer.textContent)) announcer.textContent = news;
  };

  const follow = async () => {
    if (!main.isConnected || !address()) return;
    const reply = await fetch(address()).catch(() => null);
    if (reply?.redirected || (reply?.status >= 400 && reply.status < 500)) return; // signed out
    if (reply?.ok) {
      const page = new DOMParser().parseFromString(await reply.text(), "text/html");
      renew(page);
      announce();
      if (!page.querySelector("[data-working]")) return;
    }
    setTimeout(follow, PAUSE);
  };
  setTimeout(follow, PAUSE);
}
