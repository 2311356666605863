// Copies the draft. An LMS's frame seldom allows navigator.clipboard, but a selection can be copied.
{
  const button = document.getElementById("copy");
  button.hidden = false;
  button.addEventListener("click", () => {
    const text = document.getElementById("text");
    text.focus();
    text.select();
    const copied = document.execCommand("copy");
    if (copied) button.focus();
    document.getElementById("copy-result").textContent = button.dataset[copied ? "copied" : "selected"];
  });
}
