const tables = [...document.querySelectorAll("table")];
for (const table of tables) {
  const headings = [...table.tHead.rows[0].cells].map((cell) => cell.textContent);
  for (const row of table.tBodies[0].rows) {
    [...row.cells].forEach((cell, i) => {
      cell.dataset.heading = headings[i];
      // Only a long word may be broken, or every narrow column would break its short ones.
      if (/[^\s/]{20}/.test(textOf(cell))) cell.classList.add("long");
      if (/\S{20}/.test(textOf(cell))) allowBreaksAtSlashes(cell);
    });
  }
}

function allowBreaksAtSlashes(element) {
  for (const node of [...element.childNodes]) {
    if (node.nodeType !== Node.TEXT_NODE) {
      allowBreaksAtSlashes(node);
    } else if (node.data.includes("/")) {
      const span = document.createElement("span");
      for (const part of node.data.split(/(?<=\/)/)) span.append(part, document.createElement("wbr"));
      node.replaceWith(span);
    }
  }
}

function textOf(cell) {
  return [...cell.childNodes].map((node) => node.textContent).join(" ");
}

// A table that the window cannot hold shows each row as a card, with a heading beside each cell.
function fitTables() {
  for (const table of tables) {
    table.classList.remove("cards");
    const tooWide = table.offsetWidth > document.querySelector("h1").offsetWidth;
    table.classList.toggle("cards", innerWidth <= 600 || tooWide);
  }
}
addEventListener("resize", fitTables);
fitTables();

// Filters the tables of a page that has a form.filter, by row text, by column and by trouble.
const form = document.querySelector("form.filter");

// A word matches any part of a row. One with * or ? may also match a whole word of it, as a glob.
function matcherFor(word) {
  const escaped = word.replace(/[.+^${}()|[\]\\]/g, "\\$&");
  const glob = new RegExp(`(^| )${escaped.replace(/\*+/g, "\\S*").replace(/\?/g, "\\S")}( |$)`);
  return (text) => text.includes(word) || text.includes(word.replaceAll("_", " ")) || glob.test(text);
}

function applyFilter() {
  const matchers = form.elements.words.value.toLowerCase().split(/\s+/).map(matcherFor);
  const column = form.elements.column?.selectedIndex ?? 0;
  let shown = 0;
  for (const row of document.querySelectorAll("tr")) {
    const cells = [...row.cells];
    cells.forEach((cell, i) => (cell.hidden = column > 0 && i > 0 && i !== column));
    if (row.parentElement.tagName === "THEAD") continue;
    const visible = cells.filter((cell) => !cell.hidden);
    const text = visible
      .map((cell) => `${textOf(cell)} ${cell.querySelector("[data-terms]")?.dataset.terms ?? ""}`)
      .join(" ")
      .toLowerCase();
    const troubled = visible.some((cell) => cell.querySelector(".bad, .warning"));
    row.hidden =
      !matchers.every((matches) => matches(text)) || (form.elements.trouble.checked && !troubled);
    if (!row.hidden) shown++;
  }
  for (const group of document.querySelectorAll(".group")) {
    group.hidden = !group.querySelector("tbody tr:not([hidden])");
  }
  fitTables();
  form.elements.count.value = shown === 1 ? "1 row" : `${shown} rows`;
}

// The address holds the state: matrix.html?words=matmul&trouble=on
function readAddress() {
  const state = new URLSearchParams(location.search);
  const { words, column, trouble } = form.elements;
  words.value = state.get("words") ?? "";
  trouble.checked = state.has("trouble");
  if (column) {
    const chosen = [...column.options].findIndex((option) => option.value === state.get("column"));
    column.selectedIndex = Math.max(chosen, 0);
  }
  applyFilter();
}

function writeAddress() {
  const state = new URLSearchParams(new FormData(form));
  if (!form.elements.words.value) state.delete("words");
  if (!form.elements.column?.selectedIndex) state.delete("column");
  const address = new URL(location);
  address.search = state;
  applyFilter();
  history.replaceState(null, "", address);
}

if (form) {
  form.addEventListener("input", writeAddress);
  form.addEventListener("submit", (event) => event.preventDefault());
  addEventListener("pageshow", readAddress);
  addEventListener("popstate", readAddress);
  readAddress();
}
