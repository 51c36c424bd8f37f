// Fetches an export, since a page cannot read the notes of a download that the browser makes by itself.
let busy = false;

/** @param {string} kind @param {string[]} sentences */
function showNotices(kind, ...sentences) {
  const box = document.getElementById("download-notes");
  /** @param {string} textContent */
  const notice = (textContent) => Object.assign(document.createElement("div"), { className: `notice ${kind}`, textContent });
  box.replaceChildren(...sentences.map(notice));
  box.focus();
}

/** @param {string} address */
async function download(address) {
  const reply = await fetch(address);
  const name = reply.headers.get("Content-Disposition")?.match(/filename="(.+)"/)?.[1];
  if (name) {
    const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(await reply.blob()), download: name });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
    return showNotices("info", `${name} is downloaded.`, ...JSON.parse(reply.headers.get("Labelapp-Notes")));
  }
  if (reply.redirected) return location.reload();
  // The page again, with what is wrong, or one that says why the site could not answer.
  const main = new DOMParser().parseFromString(await reply.text(), "text/html").querySelector("main");
  if (!reply.ok) {
    const cause = main?.querySelector("p")?.textContent ?? `The server answered with error ${reply.status}.`;
    return showNotices("error", `Nothing was downloaded. ${cause}`);
  }
  document.querySelector("main").replaceWith(main);
  document.getElementById("download-notes").focus();
}

document.addEventListener("submit", async (event) => {
  if (!event.submitter?.hasAttribute("data-download")) return;
  event.preventDefault();
  if (busy) return;
  busy = true;
  showNotices("info", `Writing the ${event.submitter.getAttribute("value")} export. Stay on this page until it is downloaded.`);
  try {
    await download(`${event.target.action}?${new URLSearchParams(/** @type {string[][]} */ ([...new FormData(event.target, event.submitter)]))}`);
  } catch {
    showNotices("error", "Nothing was downloaded, because the connection to the server broke. Try again.");
  } finally {
    busy = false;
  }
});

// The first click moves the page to its notice, so the second of a double click could land on another format.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("[data-download]")) event.preventDefault();
});
