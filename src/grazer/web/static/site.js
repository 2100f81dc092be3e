// What every page has. Each form and link works without it too.

import { isShortcut, load, warn } from "./page.js";

const TYPING_PAUSE_MS = 120;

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

async function namesLike(kind, q) {
  const response = await fetch(`/api/names?${new URLSearchParams({ kind, q })}`).catch(() => null);
  return response?.ok ? response.json() : [];
}

async function suggest(input) {
  const words = input.value;
  const names = await namesLike(input.dataset.names, words);
  // Namesakes can only be told apart by their keys.
  const shared = (name) => names.filter((other) => other.name === name).length > 1;
  const options = names.map(({ key, name }) => new Option(name, shared(name) ? key : name));
  if (input.value === words) input.list.replaceChildren(...options);
}

/** Narrow the list of columns to those that match, adding any that it does not hold yet. */
async function findColumns(input) {
  const [words, list] = [input.value, document.querySelector(input.dataset.finds)];
  const found = new Set((await namesLike("attribute", words)).map(({ name }) => name));
  if (input.value !== words) return;
  for (const choice of list.children) {
    const name = choice.querySelector("input").value;
    choice.hidden = !found.delete(name) && !name.toLowerCase().includes(words.toLowerCase());
  }
  for (const name of found) {
    const choice = list.appendChild(document.createElement("label"));
    choice.append(Object.assign(document.createElement("input"), { type: "checkbox", name: "column", value: name }), name);
  }
}

let typing;
document.addEventListener("input", ({ target }) => {
  const lookUp = target.dataset.finds ? findColumns : target.dataset.names ? suggest : null;
  clearTimeout(typing);
  if (lookUp) typing = setTimeout(lookUp, TYPING_PAUSE_MS, target);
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
