// Views, search, filters and keys for the page of `tfsmith explain --html`. The page is complete
// without this script, which only hides parts of it and never makes markup.
"use strict";

/**
 * @param {string} selector
 * @param {ParentNode} root
 * @returns {HTMLElement[]}
 */
function all(selector, root = document) {
  return [...root.querySelectorAll(selector)].filter((found) => found instanceof HTMLElement);
}

const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
const tag = /** @type {HTMLSelectElement} */ (document.getElementById("tag"));
const has = /** @type {HTMLSelectElement} */ (document.getElementById("has"));
const statusLine = /** @type {HTMLElement} */ (document.getElementById("status"));

const views = all("main > section").map((section) => ({
  section,
  link: all(`nav a[href="#${section.id}"]`)[0],
  items: all(".item", section).map((element) => ({ element, text: searchedText(element) })),
}));
let current = views[0];

/**
 * Headings, remedies and reasons are left out, since nearly every item has their words.
 * @param {HTMLElement} item
 */
function searchedText(item) {
  const isEntry = item.classList.contains("entry");
  const searched = "summary > code, .chip, .body > p > code, .calls code, td:first-child";
  const parts = isEntry ? all(searched, item) : [item.querySelector("summary") ?? item];
  return [item.dataset.tag, ...parts.map((part) => part.textContent)].join(" ").toLowerCase();
}

function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  for (const view of views) {
    const wanted = view.section.id === "resources" ? has.value : "";
    for (const { element, text } of view.items) {
      const own = element.dataset;
      const hasTag = tag.selectedIndex === 0 || own.tag === tag.value;
      const isWanted = wanted === "" || (own.has ?? "").split(" ").includes(wanted);
      element.hidden = !(hasTag && isWanted && words.every((word) => text.includes(word)));
    }
    const shown = view.items.filter(({ element }) => !element.hidden).length;
    for (const count of all(".count", view.link)) {
      count.textContent = shown === view.items.length ? `${shown}` : `${shown} of ${view.items.length}`;
    }
    if (view === current) {
      const nothing = view.items.length === 0 ? "There are none." : "Nothing in this view matches.";
      statusLine.textContent = shown === 0 ? nothing : "";
    }
  }
  for (const group of all(".group")) {
    group.hidden = group.querySelector(".item:not([hidden])") === null;
  }
}

/** Shows the view that the address names, or that holds the resource that it names. */
function followAddress() {
  const target = document.getElementById(location.hash.slice(1));
  current = views.find((view) => view.section.contains(target)) ?? views[0];
  for (const view of views) {
    view.section.hidden = view !== current;
    view.link.ariaCurrent = view === current ? "page" : null;
  }
  has.hidden = current.section.id !== "resources";
  if (target?.hidden) {
    search.value = "";
    tag.selectedIndex = has.selectedIndex = 0;
  }
  filter();
  if (target instanceof HTMLDetailsElement) {
    target.open = true;
    target.scrollIntoView();
    target.querySelector("summary")?.focus();
  } else {
    scrollTo(0, 0);
  }
}

/** @param {HTMLElement} button */
async function copy(button) {
  const lines = button.previousElementSibling ?? button;
  getSelection()?.selectAllChildren(lines);
  try {
    await navigator.clipboard.writeText(`${lines.textContent}\n`);
    button.textContent = "Copied";
  } catch {
    // Browsers deny the clipboard to some pages. The user can still copy the selection.
    button.textContent = "Selected";
  }
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

/** @param {KeyboardEvent} event */
function press(event) {
  const focused = document.activeElement;
  if (event.ctrlKey || event.metaKey || event.altKey || focused instanceof HTMLSelectElement) {
    return;
  }
  const isArrow = event.key === "ArrowDown" || event.key === "ArrowUp";
  if (event.key === "/" && focused !== search) {
    event.preventDefault();
    search.select();
  } else if (isArrow && focused?.matches("#search, .item > summary")) {
    const rows = [search, ...all(".item:not([hidden]) > summary", current.section)];
    const next = rows[rows.findIndex((row) => row === focused) + (event.key === "ArrowDown" ? 1 : -1)];
    if (next) {
      event.preventDefault();
      next.focus();
    }
  }
}

/** @param {MouseEvent} event */
function click({ target }) {
  if (!(target instanceof HTMLElement)) {
    return;
  }
  if (target.classList.contains("copy")) {
    copy(target);
  } else if (target.dataset.choose !== undefined) {
    const chosen = target.dataset.choose;
    tag.selectedIndex = [...tag.options].findIndex((option, index) => index > 0 && option.value === chosen);
  }
}

document.documentElement.classList.add("has-script");
addEventListener("input", filter);
addEventListener("hashchange", followAddress);
addEventListener("keydown", press);
addEventListener("click", click);
followAddress();
