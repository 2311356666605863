// Dynamic Registration ends when the tool asks the platform to close its frame or window.
document.getElementById("close").addEventListener("click", () => {
  (window.opener ?? window.parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
});
