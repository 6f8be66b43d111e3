// Sorting keeps each band apart, and cells without a number last.
for (const heading of document.querySelectorAll("th")) {
  heading.addEventListener("click", () => {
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
    for (const band of table.tBodies) band.append(...[...band.rows].sort(compare));
  });
}

const tip = document.getElementById("tip");
const ring = document.getElementById("ring");
const hide = () => (tip.hidden = ring.hidden = true);
addEventListener("scroll", hide);
for (const image of document.querySelectorAll("img[data-points]")) {
  const points = JSON.parse(image.dataset.points);
  const show = (event) => {
    const box = image.getBoundingClientRect();
    let nearest = { distance: 30 };
    for (const [across, down, text] of points) {
      const [x, y] = [box.left + across * box.width, box.top + down * box.height];
      const distance = Math.hypot(x - event.clientX, y - event.clientY);
      if (distance < nearest.distance) nearest = { distance, x, y, text };
    }
    if (nearest.text === undefined) return hide();
    tip.hidden = ring.hidden = false;
    tip.textContent = nearest.text;
    tip.style.left = "0";
    const left = Math.min(nearest.x - tip.offsetWidth / 2, innerWidth - tip.offsetWidth - 20);
    Object.assign(tip.style, { left: `${Math.max(4, left)}px`, top: `${nearest.y - tip.offsetHeight - 12}px` });
    Object.assign(ring.style, { left: `${nearest.x}px`, top: `${nearest.y}px` });
  };
  image.addEventListener("mousemove", show);
  image.addEventListener("mouseleave", hide);
}
