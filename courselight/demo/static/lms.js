// Sizes the tool's frame when it asks, as Canvas does.
addEventListener("message", ({ data, origin, source }) => {
  const frame = document.querySelector("iframe");
  if (source !== frame?.contentWindow || origin !== frame.dataset.origin) return;
  if (data?.subject === "lti.frameResize") frame.height = data.height;
});

// Leaves the waiting page once the course's jobs have finished.
addEventListener("DOMContentLoaded", async () => {
  const notice = document.querySelector("[data-progress]");
  if (!notice) return;
  try {
    while ((await (await fetch(notice.dataset.progress)).json()).loading) {
      await new Promise((resume) => setTimeout(resume, 300));
    }
    location.reload();
  } catch {
    notice.textContent = "The demo has stopped. Start it again and open the address that it prints.";
  }
});
