// Draws a figure as SVG from its numbers, and lets a pointer or the keyboard read them.
const WIDTH = 360;
const MOST_IN_COLOUR = 8;
const DASHES = { "--": "5 2", "-.": "6 2 1 2", ":": "1.5 2.5" };
const CIRCLE = "M-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0";
const MARKERS = {
  s: "M-3-3h6v6h-6z", "^": "M0-4l4 7h-8z", v: "M0 4l4-7h-8z", "<": "M-4 0l7 4v-8z", ">": "M4 0l-7 4v-8z",
  D: "M0-4l4 4-4 4-4-4z", d: "M0-4l2.5 4-2.5 4-2.5-4z", P: "M-1-4h2v3h3v2h-3v3h-2v-3h-3v-2h3z",
  X: "M-3-4l3 3 3-3 1 1-3 3 3 3-1 1-3-3-3 3-1-1 3-3-3-3z", "*": "M0-4.5l2.6 8.2-6.9-5.1h8.6l-6.9 5.1z",
  x: "M-3-3l6 6m0-6l-6 6", "+": "M-4 0h8m-4-4v8", "|": "M0-4v8",
  1: "M0 4v-4l3-3m-3 3l-3-3", 2: "M0-4v4l3 3m-3-3l-3 3", 3: "M-4 0h4l3-3m-3 3l3 3", 4: "M4 0h-4l-3-3m3 3l-3 3",
};

function shape(parent, name, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.textContent = text;
  return parent.appendChild(element);
}

const label = (svg, x, y, text, anchor = "middle") => shape(svg, "text", { x, y, "text-anchor": anchor }, text);
const figures = (value) => (Math.abs(value) >= 0.01 && Math.abs(value) < 10 ? value.toFixed(3) : String(+value.toPrecision(4)));
const shortened = (text) => (text.length > 26 ? `${text.slice(0, 12)}…${text.slice(-13)}` : text);
const withDeviation = (series, values, at) => figures(values[at]) + (series.deviations ? ` ±${figures(series.deviations[at])}` : "");
const reach = (series, values) => values.flatMap((value, at) => [-1, 1].map((side) => value + side * (series.deviations?.[at] ?? 0)));

// A function from values to places, with round `ticks`.
function scale(values, from, to, { log = false, whole = false } = {}) {
  const warp = log ? Math.log10 : Number;
  let [low, high] = [Math.min, Math.max].map((pick) => warp(values.reduce((a, b) => pick(a, b))));
  const margin = (high - low) * 0.05 || Math.abs(high) * 0.05 || 1;
  [low, high] = [low - margin, high + margin];
  const power = 10 ** Math.floor(Math.log10((high - low) / 6));
  const round = [1, 2, 5, 10].map((factor) => factor * power).find((size) => (high - low) / size <= 6);
  const step = log || whole ? Math.max(1, round) : round;
  const place = (value) => from + ((warp(value) - low) / (high - low)) * (to - from);
  place.ticks = [];
  for (let at = Math.ceil(low / step); at * step <= high; at++) {
    const value = +(log ? 10 ** (at * step) : at * step).toPrecision(10);
    place.ticks.push([value, String(value)]);
  }
  return place;
}

function horizontalAxis(svg, chart, x, bottom) {
  for (const [value, text] of chart.ticks.length ? chart.ticks : x.ticks) {
    shape(svg, "path", { class: "grid", d: `M${x(value)} 6V${bottom}` });
    label(svg, x(value), bottom + 13, text);
  }
  label(svg, WIDTH / 2 + 20, bottom + 27, chart.xLabel);
  svg.setAttribute("viewBox", `0 0 ${WIDTH} ${bottom + 32}`);
}

function group(svg, series) {
  const element = shape(svg, "g", { class: "series" });
  element.style.setProperty("--colour", series.colour);
  return element;
}

function marker(parent, series, x, y, size = 1) {
  shape(parent, "path", { d: MARKERS[series.marker] ?? CIRCLE, transform: `translate(${x} ${y}) scale(${size})` });
}

function line(parent, series, d) {
  shape(parent, "path", { class: "line", d, "stroke-dasharray": DASHES[series.dashes] ?? "none" });
}

// Each of these draws the series, and returns for each its element and its points with what they say.
function drawPlane(svg, chart, shown) {
  const xs = shown.flatMap((series) => series.x);
  const scattered = chart.kind === "scatter";
  const log = scattered && Math.min(...xs) > 0 && Math.max(...xs) > 20 * Math.min(...xs);
  const x = scale(xs, 46, WIDTH - 8, { log, whole: !scattered });
  const y = scale(shown.flatMap((series) => reach(series, series.y)), 190, 6);
  horizontalAxis(svg, chart, x, 190);
  for (const [value, text] of y.ticks) {
    shape(svg, "path", { class: "grid", d: `M46 ${y(value)}H${WIDTH - 8}` });
    label(svg, 42, y(value) + 3, text, "end");
  }
  label(svg, -98, 9, chart.yLabel).setAttribute("transform", "rotate(-90)");
  return shown.map((series) => {
    const element = group(svg, series);
    element.classList.toggle("faint", series.faint && shown.length > MOST_IN_COLOUR);
    const points = series.y.map((value, at) => {
      const says = `${series.label}: ${chart.yLabel} ${withDeviation(series, series.y, at)}`;
      const where = new Map(chart.ticks).get(series.x[at]) ?? (scattered ? figures(series.x[at]) : series.x[at]);
      return { x: x(series.x[at]), y: y(value), says: `${says}, ${chart.xLabel} ${where}` };
    });
    line(element, series, `M${points.map((point) => `${point.x} ${point.y}`).join("L")}`);
    points.forEach((point, at) => {
      if (at % Math.ceil(points.length / 14) === 0) marker(element, series, point.x, point.y, scattered ? 1.1 : 0.7);
      if (series.deviations) shape(element, "path", { d: `M${point.x} ${reach(series, series.y).slice(2 * at, 2 * at + 2).map(y).join("V")}` });
    });
    return { series, element, points };
  });
}

function drawRows(svg, chart, shown) {
  const ranks = chart.kind === "ranks";
  const left = 10 + 5.8 * Math.max(...shown.map((series) => shortened(series.label).length));
  const right = WIDTH - (ranks ? 8 + 7 * chart.groups.length : 40);
  const start = ranks ? 1 : 0;
  const x = scale([start, ...shown.flatMap((series) => reach(series, series.x))], left, right, { whole: ranks });
  const y = (row) => 15 + 16 * row;
  horizontalAxis(svg, chart, x, y(shown.length) - 6);
  chart.groups.forEach(([first, last], at) => {
    const rows = chart.series.slice(first, last + 1).map((series) => shown.indexOf(series)).filter((row) => row >= 0);
    if (rows.length > 1) shape(svg, "path", { class: "group", d: `M${right + 6 + 7 * at} ${y(rows[0]) - 4}V${y(rows.at(-1)) + 4}` });
  });
  return shown.map((series, row) => {
    const element = group(svg, series);
    const [low, high] = reach(series, series.x).map(x);
    const point = { x: x(series.x[0]), y: y(row), level: true, says: `${series.label}: ${chart.xLabel} ${withDeviation(series, series.x, 0)}` };
    label(element, left, point.y + 3, shortened(series.label), "end");
    if (ranks) marker(element, series, point.x, point.y);
    else {
      shape(element, "path", { d: `M${x(0)} ${point.y - 5}H${point.x}v10H${x(0)}z` });
      shape(element, "path", { class: "error", d: `M${low} ${point.y}H${high}` });
      label(element, high + 4, point.y + 3, +series.x[0].toPrecision(3), "start");
    }
    return { series, element, points: [point] };
  });
}

function drawMaps(svg, chart, shown) {
  const frames = [...new Set(shown.map((series) => series.frame))];
  svg.setAttribute("viewBox", `0 0 ${WIDTH} ${140 * Math.ceil(frames.length / 2)}`);
  return frames.flatMap((frame, at) => {
    const [left, top] = [(at % 2) * 180 + 4, Math.floor(at / 2) * 140 + 16];
    const classes = shown.filter((series) => series.frame === frame);
    const x = scale(classes.flatMap((series) => series.x), left, left + 172);
    const y = scale(classes.flatMap((series) => series.y), top + 120, top);
    shape(svg, "rect", { class: "grid", x: left, y: top, width: 172, height: 120 });
    label(svg, left + 86, top - 4, `snapshot ${frame}`);
    return classes.map((series) => {
      const element = group(svg, series);
      const points = series.x.map((value, node) => ({ x: x(value), y: y(series.y[node]), says: `${series.label}, snapshot ${frame}` }));
      for (const point of points) marker(element, series, point.x, point.y, 0.5);
      return { series, element, points };
    });
  });
}

function drawLegend(legend, chart, drawn, follow, pin) {
  for (const [name, series] of new Map(drawn.map(({ series }) => [series.label, series]))) {
    const button = legend.appendChild(document.createElement("button"));
    const sample = group(shape(button, "svg", { viewBox: "0 0 24 10" }), series);
    if (chart.kind === "curves") line(sample, series, "M0 5H24");
    marker(sample, series, 12, 5);
    button.append(name);
    button.ariaPressed = "false";
    button.onpointerenter = button.onfocus = () => follow(name);
    button.onpointerleave = button.onblur = () => follow();
    button.onclick = () => {
      const pressed = button.ariaPressed === "false";
      for (const other of legend.children) other.ariaPressed = String(pressed && other === button);
      pin(pressed ? name : undefined);
    };
  }
}

function drawChart(figure, chart, isShown) {
  const [plot, output, legend] = [".plot", "output", ".legend"].map((part) => figure.querySelector(part));
  for (const part of [plot, output, legend]) part.replaceChildren();
  const shown = chart.series.filter((series) => isShown(series.method));
  figure.hidden = !shown.length;
  if (figure.hidden) return;
  const svg = shape(plot, "svg", {});
  const draw = { bars: drawRows, ranks: drawRows, maps: drawMaps }[chart.kind] ?? drawPlane;
  const drawn = draw(svg, chart, shown);
  const ring = shape(svg, "circle", { class: "ring", r: 0 });
  let [row, at, pinned] = [0, 0, undefined];

  const follow = (name = pinned) => {
    svg.classList.toggle("following", name !== undefined);
    for (const { series, element } of drawn) element.classList.toggle("followed", series.label === name);
  };
  const read = () => {
    const point = drawn[row].points[at];
    for (const [key, value] of Object.entries({ cx: point.x, cy: point.y, r: 5 })) ring.setAttribute(key, value);
    output.textContent = point.says;
    follow(drawn[row].series.label);
  };
  const rest = () => {
    ring.setAttribute("r", 0);
    output.textContent = "";
    follow();
  };
  plot.onpointermove = plot.onpointerdown = (event) => {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    let least = Infinity;
    drawn.forEach(({ series, points }, itsRow) => {
      if (pinned !== undefined && series.label !== pinned) return;
      points.forEach((point, itsPlace) => {
        const distance = Math.hypot(point.level ? 8 : point.x - x, point.y - y);
        if (distance < least) [least, row, at] = [distance, itsRow, itsPlace];
      });
    });
    read();
  };
  plot.onpointerleave = (event) => event.pointerType === "touch" || rest();
  plot.onfocus = read;
  plot.onblur = rest;
  plot.onkeydown = (event) => {
    const move = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] }[event.key];
    if (!move) return;
    event.preventDefault();
    row = (row + move[0] + drawn.length) % drawn.length;
    at = Math.max(0, Math.min(drawn[row].points.length - 1, at + move[1]));
    read();
  };
  const pin = (name) => {
    pinned = name;
    row = Math.max(0, drawn.findIndex(({ series }) => series.label === name));
    at = 0;
    follow();
  };
  if (draw !== drawRows) drawLegend(legend, chart, drawn, follow, pin);
}
