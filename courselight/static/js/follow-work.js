// While the page holds something marked `data-working`, fetches it again and renews the parts
// marked `data-follows` that changed. Without this script, a link reloads the page.
{
  const PAUSE = 1500;
  const main = document.querySelector("main");
  const parts = [...main.querySelectorAll("[data-follows]")];
  const served = new Map(parts.map((part) => [part, part.innerHTML]));
  const address = () => main.querySelector("[data-working] a")?.href;

  const renew = (page) => {
    for (const part of parts) {
      const html = page.getElementById(part.id).innerHTML;
      const typing = part.contains(document.activeElement) && document.activeElement.matches("input, select, textarea");
      if (html === served.get(part) || typing) continue;
      part.innerHTML = html;
      served.set(part, html);
    }
  };

  const follow = async () => {
    if (!main.isConnected || !address()) return;
    const reply = await fetch(address()).catch(() => null);
    if (reply?.redirected || (reply?.status >= 400 && reply.status < 500)) return; // signed out
    if (reply?.ok) renew(new DOMParser().parseFromString(await reply.text(), "text/html"));
    setTimeout(follow, PAUSE);
  };
  setTimeout(follow, PAUSE);
}
