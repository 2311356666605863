// Presses the page's one link or button after the number of seconds that it names.
{
  const control = document.querySelector("[data-go-on]");
  setTimeout(() => control.click(), control.dataset.goOn * 1000);
}
