// On a narrow screen a row is a card, whose cells need their headings.
for (const table of document.querySelectorAll("table")) {
  const headings = [...table.tHead.rows[0].cells].map((cell) => cell.textContent);
  for (const row of table.tBodies[0].rows) {
    headings.forEach((heading, i) => (row.cells[i].dataset.heading = heading));
  }
}

// Filters the tables of a page that has a form.filter, by row text, by column and by trouble.
const form = document.querySelector("form.filter");

function applyFilter() {
  const words = form.elements.words.value.toLowerCase().split(/\s+/);
  const column = form.elements.column?.selectedIndex ?? 0;
  let shown = 0;
  for (const row of document.querySelectorAll("tr")) {
    const cells = [...row.cells];
    cells.forEach((cell, i) => (cell.hidden = column > 0 && i > 0 && i !== column));
    if (row.parentElement.tagName === "THEAD") continue;
    const visible = cells.filter((cell) => !cell.hidden);
    const text = visible.map((cell) => cell.textContent.toLowerCase()).join(" ");
    const troubled = visible.some((cell) => cell.querySelector(".bad, .warning"));
    row.hidden =
      !words.every((word) => text.includes(word)) || (form.elements.trouble.checked && !troubled);
    if (!row.hidden) shown++;
  }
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
