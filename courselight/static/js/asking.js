// Asks the server for JSON. Throws where asking again may help, and otherwise gives its reply.
window.askServer = (() => {
  const FIRST_PATIENCE_MS = 8000;
  const LONGEST_PATIENCE_MS = 64000;
  let patience = FIRST_PATIENCE_MS;

  return async (url, body) => {
    let response;
    try {
      response = await fetch(url, {
        method: body ? "POST" : "GET",
        body,
        headers: { Accept: "application/json" },
        signal: AbortSignal.timeout(patience),
      });
    } catch (error) {
      // With a fixed patience, a server whose queue is longer would answer only those who gave up.
      if (error.name === "TimeoutError") patience = Math.min(2 * patience, LONGEST_PATIENCE_MS);
      throw error;
    }
    patience = FIRST_PATIENCE_MS;
    if (response.status >= 500 || [408, 429].includes(response.status)) throw new Error("busy");
    return { ok: response.ok, said: await (response.ok ? response.json() : response.json().catch(() => ({}))) };
  };
})();
