// Shows a notice when an htmx request fails, because htmx itself shows none.
const notice = document.getElementById("request-error");

/** @type {Record<number, string>} */
const REASONS = {
  401: "You are signed out. Reload the page to sign in again.",
  403: "The server refused that. Reload the page, and sign in again if it asks.",
  404: "That no longer exists. Reload the page.",
  413: "That is too large for the server to take.",
  503: "The site is unavailable for now. Try again in a moment.",
  507: "The server is out of space. Ask the operator to make room, then try again.",
};

/** @param {string} message */
function show(message) {
  notice.textContent = message;
  notice.hidden = false;
}

document.addEventListener("htmx:sendError", () => show("The server cannot be reached. Check your connection and try again."));
document.addEventListener("htmx:responseError", ({ detail: { xhr } }) =>
  show(REASONS[xhr.status] ?? `The server answered with error ${xhr.status}. Try again in a moment.`),
);
document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.successful) notice.hidden = true;
});
