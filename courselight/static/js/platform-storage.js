// Keeps a login's proof in the platform's page, for frames that may not keep a cookie.
// At login the element has a value to put there; at launch it is a form that needs it back.
{
  const WAIT_MS = 2000; // Canvas's mobile apps offer storage and never reply
  const storage = document.getElementById("storage");
  const { frame, origin, key, value } = storage.dataset;

  const ask = (subject) =>
    new Promise((resolve, reject) => {
      const id = `${subject}-${key}`;
      addEventListener("message", ({ origin: sender, data }) => {
        if (sender !== origin || data?.message_id !== id) return;
        if (data.subject !== `${subject}.response`) return;
        (data.error ? reject : resolve)(data.value);
      });
      setTimeout(reject, WAIT_MS);
      const platform = window.opener ?? window.parent;
      const target = frame === "_parent" ? platform : platform.frames[frame];
      target.postMessage({ subject, key, value, message_id: id }, origin);
    });

  const cookiesWork = () => {
    try {
      document.cookie = "courselight_probe=1; Max-Age=5; SameSite=None; Secure; Partitioned";
      return window.top === window || document.cookie.includes("courselight_probe=");
    } catch {
      return false;
    }
  };

  if (value) {
    const goOn = () => location.replace(document.getElementById("next").href);
    if (cookiesWork()) {
      // The cookie will do, so a platform that is slow to reply must not hold the launch up.
      Promise.race([ask("lti.put_data"), new Promise((done) => setTimeout(done, 300))]).then(goOn, goOn);
    } else {
      // Offered before the platform is asked, as it answers each login only once.
      ask("lti.put_data").then(goOn, () => {
        storage.hidden = true;
        document.getElementById("no-storage").hidden = false;
      });
    }
  } else {
    ask("lti.get_data")
      .then((proof) => (storage.elements.proof.value = proof ?? ""), () => {})
      .then(() => storage.submit());
  }
}
