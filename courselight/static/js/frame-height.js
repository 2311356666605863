// Tells an LMS that listens how tall the page is, so that the frame needs no scroll bar of its own.
if (window.parent !== window) {
  new ResizeObserver(() => {
    const height = Math.ceil(document.documentElement.getBoundingClientRect().height);
    // A height is no secret, and the page's policy already limits who can be the parent.
    window.parent.postMessage({ subject: "lti.frameResize", height }, "*");
  }).observe(document.documentElement);
}
