const data = JSON.parse(document.getElementById("data").textContent);
const chooser = document.querySelector("#chooser form");

// Sorting keeps each band apart, and cells without a number last.
for (const button of document.querySelectorAll("th button")) {
  button.addEventListener("click", () => {
    const heading = button.parentElement;
    const numeric = heading.classList.contains("number");
    const order = heading.getAttribute("aria-sort");
    const descending = order ? order === "ascending" : numeric;
    const table = heading.closest("table");
    for (const other of table.tHead.rows[0].cells) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
    const compare = (first, second) => {
      const [a, b] = [first, second].map((row) => row.cells[heading.cellIndex]);
      const lacking = (a.dataset.value === undefined) - (b.dataset.value === undefined);
      const rising = numeric ? a.dataset.value - b.dataset.value || 0 : a.textContent.localeCompare(b.textContent);
      return lacking || (descending ? -rising : rising);
    };
    for (const band of table.tBodies) band.append(...[...band.querySelectorAll("tr:not(.band)")].sort(compare));
  });
}

function addRow(parent, tag, texts) {
  const row = parent.insertRow();
  texts.forEach((text, at) => {
    const cell = Object.assign(document.createElement(tag), { textContent: text });
    cell.classList.toggle("number", at > 1);
    row.append(cell);
  });
}

// Methods go by their places in `data.methods`.
function showPair(places) {
  const section = document.getElementById("pair");
  section.hidden = document.getElementById("to-pair").hidden = places.length !== 2;
  if (section.hidden) return;
  const [first, second] = places.map((place) => data.methods[place].title);
  const [head, body] = section.querySelectorAll("thead, tbody");
  const columns = data.comparisons.filter(({ pairs }) => pairs[places.join(" ")]);
  const tested = columns.some(({ pairs }) => pairs[places.join(" ")][1] !== null);
  section.querySelector("h2").textContent = `${first} against ${second}${columns.length ? "" : ": no scores in common"}`;
  document.getElementById("about-p").hidden = !tested;
  head.replaceChildren();
  body.replaceChildren();
  addRow(head, "th", ["Task", "Dataset", "Difference", "Ahead", "In snapshots", ...(tested ? ["p"] : [])]);
  for (const { task, dataset, digits, lowerIsBetter, pairs } of columns) {
    const [difference, p, won, lost, steps] = pairs[places.join(" ")];
    const firstLeads = difference > 0 !== lowerIsBetter || !difference;
    const texts = [
      task,
      dataset,
      (difference < 0 ? "−" : "+") + Math.abs(difference).toFixed(digits),
      difference ? (firstLeads ? first : second) : "level",
      steps && difference ? `${firstLeads ? won : lost} of ${steps}` : "–",
    ];
    if (tested) texts.push(p === null ? "too few seeds" : p < 0.001 ? "< 0.001" : p.toFixed(3));
    addRow(body, "td", texts);
  }
}

// With nothing chosen, all is shown.
function applyChoice() {
  const boxes = [...chooser.querySelectorAll(":checked")];
  const chosen = boxes.map((box) => box.value);
  const places = chosen.filter((value) => value !== "published");
  const labels = new Set(places.map((place) => data.methods[place].label));
  const names = chosen.map((value) => data.methods[value]?.title ?? "published rows");
  document.getElementById("chosen").textContent = names.join(", ") || "all";
  for (const row of document.querySelectorAll("tr[data-methods]")) {
    row.hidden = chosen.length > 0 && !row.dataset.methods.split(" ").some((value) => chosen.includes(value));
  }
  for (const part of document.querySelectorAll(".table, .table tbody")) {
    part.hidden = !part.querySelector("tr:not([hidden], .band) td");
  }
  // A sweep's curve stands for all the variants of its method.
  const isSwept = (method) => [...labels].some((label) => label.split("[")[0] === method.split("[")[0]);
  for (const figure of document.querySelectorAll("figure")) {
    const chart = data.charts[figure.dataset.chart];
    drawChart(figure, chart, (method) => !chosen.length || labels.has(method) || (chart.ticks.length > 0 && isSwept(method)));
  }
  showPair(places);
}

chooser.addEventListener("change", applyChoice);
chooser.addEventListener("reset", () => setTimeout(applyChoice));
addEventListener("beforeprint", () => document.querySelectorAll("details.table").forEach((part) => (part.open = true)));
applyChoice();
