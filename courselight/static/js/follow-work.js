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
      part.innerHTML = html;
      served.set(part, html);
    }
  };

  const follow = async () => {
    if (!main.isConnected || !address()) return;
    const reply = await fetch(address()).catch(() => null);
    if (reply?.redirected || (reply?.status >= 400 && reply.status < 500)) return; // signed out
    if (reply?.ok) {
      const page = new DOMParser().parseFromString(await reply.text(), "text/html");
      renew(page);
      if (!page.querySelector("[data-working]")) return;
    }
    setTimeout(follow, PAUSE);
  };
  setTimeout(follow, PAUSE);
}
