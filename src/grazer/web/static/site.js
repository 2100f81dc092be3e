// What every page has. Each form and link works without it too.

import { isShortcut, load, warn } from "./page.js";

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (menu.contains(except)) continue;
    if (menu.contains(document.activeElement)) menu.querySelector("summary").focus();
    menu.open = false;
  }
}

document.addEventListener("click", (event) => closeMenus(event.target));

document.addEventListener("keydown", (event) => {
  const search = document.querySelector("input[type=search]");
  if (event.key === "Escape") {
    closeMenus(null);
    warn("");
  } else if (event.key === "/" && search && isShortcut(event)) {
    event.preventDefault();
    search.select();
  }
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-submits]")) target.form.requestSubmit();
});

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.matches("[data-in-place]")) return;
  event.preventDefault();
  // A second key press must not give a verdict on a value that has not been shown yet.
  if (document.body.ariaBusy) return;
  document.body.ariaBusy = "true";
  const body = new URLSearchParams(new FormData(form, event.submitter));
  await load(form.getAttribute("action"), { method: "POST", body });
  document.body.ariaBusy = null;
});

document.addEventListener("input", async ({ target }) => {
  const words = target.value;
  if (target.dataset.narrows) {
    for (const choice of document.querySelectorAll(target.dataset.narrows)) {
      choice.hidden = !choice.textContent.toLowerCase().includes(words.toLowerCase());
    }
  } else if (target.dataset.names) {
    const response = await fetch(`/api/names?${new URLSearchParams({ kind: target.dataset.names, q: words })}`);
    const names = response.ok ? await response.json() : [];
    // Namesakes can only be told apart by their keys.
    const shared = (name) => names.filter((other) => other.name === name).length > 1;
    const options = names.map(({ key, name }) => new Option(name, shared(name) ? key : name));
    if (target.value === words) target.list.replaceChildren(...options);
  }
});

function keepUp() {
  const seconds = document.querySelector("[data-refresh]")?.dataset.refresh;
  if (!seconds) return;
  setTimeout(async () => {
    if (!document.hidden && getSelection().isCollapsed) await load(location.href);
    keepUp();
  }, seconds * 1000);
}

keepUp();
