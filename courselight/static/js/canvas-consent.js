// Canvas asks for consent in another window. On coming back from it, show how things now stand.
document.addEventListener("click", (event) => {
  if (!event.target.closest("[data-canvas-consent]")) return;
  const showAgain = () => document.querySelector("[data-canvas-return]")?.click();
  document.querySelector("[data-canvas-waiting]").hidden = false;
  const onReturn = () => {
    if (document.hidden) return;
    document.removeEventListener("visibilitychange", onReturn);
    showAgain();
  };
  document.addEventListener("visibilitychange", onReturn);
});
