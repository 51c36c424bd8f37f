// A form with a text box keeps what is typed in this browser, until it is saved or the person discards it.
// So the text outlives a closed tab, a stray link, a refusal and a lapsed sign-in.

const { account } = document.body.dataset;
const SENT = "labelapp:sent-form";

function attempt(work) {
  try {
    return work();
  } catch {
    // The browser blocks storage, or it is full.
    return null;
  }
}

function keyOf(form) {
  const box = form?.getAttribute("method") === "post" && form.querySelector("textarea");
  return box && `labelapp:form:${account}:${location.pathname}:${box.id}`;
}

const isTicked = (field) => field.type === "checkbox" || field.type === "radio";
const isKept = (field) => field.name && !["hidden", "password", "file", "submit", "button"].includes(field.type);
const nameOf = (field) => (field.type === "checkbox" ? `${field.name}=${field.value}` : field.name);
const read = (key) => attempt(() => JSON.parse(localStorage.getItem(key)));

/** The hidden fields say which version of a text or a case the form was drawn from. */
function versionOf(form) {
  const hidden = form.querySelectorAll('[type="hidden"]:not([name="csrfmiddlewaretoken"])');
  return [...hidden].map((field) => field.value).join();
}

// Where storage fails, leaving the page asks first.
const unkept = new Set();

function keep({ target: field, detail }) {
  const key = keyOf(field.form);
  if (detail === "restored" || !key || !isKept(field)) return;
  const values = read(key)?.values ?? {};
  values[nameOf(field)] = field.type === "checkbox" ? field.checked : field.value;
  const draft = JSON.stringify({ values, version: versionOf(field.form) });
  if (attempt(() => localStorage.setItem(key, draft)) === null) unkept.add(key);
}

/** True if that changed the field. */
function put(field, value) {
  const property = isTicked(field) ? "checked" : "value";
  const before = field[property];
  field[property] = field.type === "radio" ? field.value === value : value;
  return field[property] !== before;
}

function restore(form) {
  const key = keyOf(form);
  const draft = key && read(key);
  if (!draft) return;
  const kept = [...form.elements].filter((field) => isKept(field) && nameOf(field) in draft.values);
  const changed = kept.filter((field) => put(field, draft.values[nameOf(field)]));
  if (!changed.length) return;
  const notice = document.getElementById("draft-notice").content.firstElementChild.cloneNode(true);
  notice.querySelector("[data-outdated]").hidden = draft.version === versionOf(form);
  notice.querySelector("button").addEventListener("click", () => {
    localStorage.removeItem(key);
    form.reset();
    notice.remove();
    announce(changed);
  });
  form.prepend(notice);
  form.closest("details")?.setAttribute("open", "");
  announce(changed);
}

/** For previews. */
function announce(fields) {
  const box = fields.find((field) => field.type === "textarea");
  box?.dispatchEvent(new CustomEvent("input", { bubbles: true, detail: "restored" }));
}

/** A form that was taken leads on to another page. One that was refused does not, or leads to signing in. */
function forgetSaved() {
  const key = sessionStorage.getItem(SENT);
  sessionStorage.removeItem(SENT);
  const [arrival] = performance.getEntriesByType("navigation");
  if (key && account && arrival?.redirectCount) localStorage.removeItem(key);
}

attempt(forgetSaved);
document.addEventListener("input", keep);
document.addEventListener("submit", ({ target: form, submitter }) => {
  const key = keyOf(form);
  unkept.delete(key);
  if (key && !submitter?.hasAttribute("data-saves-no-text")) attempt(() => sessionStorage.setItem(SENT, key));
});
addEventListener("beforeunload", (event) => unkept.size && event.preventDefault());
// Once htmx listens, so that a preview follows the restored text.
addEventListener("DOMContentLoaded", () => [...document.forms].forEach(restore));
