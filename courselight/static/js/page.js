// What every page does for people who use a keyboard or a screen reader.
{
  const main = document.querySelector("main");

  // A live region that comes with the page is not read out, and a frame from another site ignores
  // `autofocus`. Nor does anything tell of a page that session-carrier.js has put in place.
  const NEWS = "[role=alert]:not(:empty, [hidden]), [data-notice], [aria-invalid=true], [autofocus]";
  const news = main.querySelector(NEWS) ?? (document.querySelector("[data-session]") && main.querySelector("h1"));
  if (news) {
    news.closest("details")?.toggleAttribute("open", true);
    if (news.tabIndex < 0) news.tabIndex = -1;
    news.focus();
  }

  const menu = document.querySelector(".tabs > button");
  menu?.addEventListener("click", () => (menu.ariaExpanded = menu.ariaExpanded !== "true"));
  menu?.parentElement.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    menu.ariaExpanded = false;
    menu.focus();
  });

  // A table or formula that is too wide scrolls by itself, so keys must reach it.
  const reachWide = () => {
    for (const part of main.querySelectorAll("table, math[display=block]")) {
      if (part.scrollWidth > part.clientWidth) part.tabIndex = 0;
    }
  };
  new ResizeObserver(reachWide).observe(main);
  new MutationObserver(reachWide).observe(main, { childList: true, subtree: true });
}
