// Keeps a session in a frame that may hold no cookie at all. The session's token stays in this
// page, never in an address: links and forms are fetched with it, and the reply replaces the page.
{
  const token = document.currentScript.dataset.session;
  // The window outlives each replaced page, and with it the browser's own fetch.
  const plainFetch = (window.fetch.plain ?? window.fetch).bind(window);
  const isOurs = (url) => new URL(url, location.href).origin === location.origin;

  window.fetch = (resource, options = {}) => {
    if (!isOurs(resource.url ?? resource)) return plainFetch(resource, options);
    const headers = new Headers(options.headers ?? resource.headers);
    headers.set("X-Courselight-Session", token);
    return plainFetch(resource, { ...options, headers });
  };
  window.fetch.plain = plainFetch;

  const save = async (reply) => {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(await reply.blob());
    link.download = /filename="?([^";]+)/.exec(reply.headers.get("Content-Disposition"))?.[1] ?? "";
    link.click();
  };

  const show = async (url, options) => {
    const reply = await fetch(url, options);
    if (!reply.headers.get("Content-Type")?.startsWith("text/html")) return save(reply);
    const page = await reply.text();
    document.open();
    history.replaceState(null, "", reply.url);
    document.write(page);
    document.close();
    scrollTo(0, 0);
  };

  // On the window, so that a page's own listeners come first and can take an event over.
  addEventListener("click", (event) => {
    const link = event.target.closest("a[href]");
    if (event.defaultPrevented || !link || link.target || !isOurs(link.href)) return;
    if (link.getAttribute("href").startsWith("#")) return;
    event.preventDefault();
    show(link.href);
  });

  addEventListener("submit", (event) => {
    const form = event.target;
    const url = new URL(event.submitter?.getAttribute("formaction") ?? form.getAttribute("action") ?? "", location.href);
    if (event.defaultPrevented || form.target || !isOurs(url)) return;
    event.preventDefault();
    const fields = new FormData(form, event.submitter);
    if (form.getAttribute("method")?.toLowerCase() === "post") {
      const files = form.enctype === "multipart/form-data";
      return show(url, { method: "POST", body: files ? fields : new URLSearchParams(fields) });
    }
    url.search = new URLSearchParams(fields);
    show(url);
  });
}
