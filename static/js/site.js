// The header's theme button, menus and messages.

const root = document.documentElement;

document.getElementById("theme").addEventListener("click", () => {
  const isDark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = isDark ? "light" : "dark";
  // A cookie, so that the server sends the next page in the right colours.
  document.cookie = `playground_theme=${root.dataset.theme}; path=/; max-age=31536000; samesite=lax`;
});

document.querySelector("#messages > button")?.addEventListener("click", (event) => event.target.parentElement.remove());

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!menu.contains(except)) menu.open = false;
  }
}

document.addEventListener("click", (event) => closeMenus(event.target));
document.addEventListener("keydown", (event) => event.key === "Escape" && closeMenus(null));
