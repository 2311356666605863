// Refuses a file past `data-largest` before it is sent, and says that a large one is on its way.
for (const input of document.querySelectorAll("input[type=file][data-largest]")) {
  input.addEventListener("change", () => {
    const tooLarge = input.files[0]?.size > Number(input.dataset.largest);
    input.setCustomValidity(tooLarge ? input.dataset.refusal : "");
    if (tooLarge) input.reportValidity();
  });
  input.form.addEventListener("submit", () => {
    const status = input.form.querySelector("[data-sending]");
    status.textContent = status.dataset.sending;
  });
}
