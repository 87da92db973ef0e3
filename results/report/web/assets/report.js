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

if (form) {
  // A filtered page can be linked to: matrix.html?words=matmul&trouble=on
  for (const [name, value] of new URLSearchParams(location.search)) {
    const field = form.elements[name];
    if (field) field[field.type === "checkbox" ? "checked" : "value"] = value;
  }
  form.addEventListener("input", applyFilter);
  form.addEventListener("submit", (event) => event.preventDefault());
  applyFilter();
}
