// Light or dark: the system's choice, until the person makes their own.
{
  const root = document.documentElement;
  try {
    root.dataset.theme = localStorage.getItem("labelapp:theme") ?? "";
  } catch {
    // The browser blocks storage, so the system's choice stands.
  }

  document.addEventListener("click", (event) => {
    if (!event.target.closest("[data-theme-toggle]")) return;
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const wanted = (root.dataset.theme || system) === "dark" ? "light" : "dark";
    // Going back to the system's theme follows the system again.
    root.dataset.theme = wanted === system ? "" : wanted;
    try {
      localStorage.setItem("labelapp:theme", root.dataset.theme);
    } catch {
      // The choice lasts for this page only.
    }
  });
}
