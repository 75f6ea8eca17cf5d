// Shows the values under the pointer, and the same tick in the figures nearby.
"use strict";

/** @typedef {{x: number, y: number, tick: string, raw: string[], line: SVGPolylineElement}} Point */

const LINE_HEIGHT = 17;
const PADDING = 8;
const GAP = 14;

/** @type {(parent: Element, tag: string, attributes: Record<string, string | number>, text?: string) => SVGGraphicsElement} */
function append(parent, tag, attributes, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.textContent = text;
  return /** @type {SVGGraphicsElement} */ (parent.appendChild(element));
}

/** @type {(line: SVGPolylineElement) => Point[]} */
function pointsOf(line) {
  const { ticks = "", values = "" } = line.dataset;
  const [allTicks, allValues] = [ticks.split(" "), values.split(" ")];
  return Array.from(line.points, ({ x, y }, index) => (
    { x, y, line, tick: allTicks[index], raw: allValues[index].split(",") }
  ));
}

class Figure {
  /** @type {Point[] | undefined} */
  #points;

  /** @param {Element} svg */
  constructor(svg) {
    this.svg = /** @type {SVGSVGElement} */ (svg);
    this.area = /** @type {SVGRectElement} */ (svg.querySelector(".area"));
    this.layer = /** @type {SVGGElement} */ (svg.querySelector(".hover"));
    this.isChart = svg.classList.contains("chart");
  }

  // Read on first use, since a report may have hundreds of figures.
  get points() {
    const lines = () => [...this.svg.querySelectorAll("polyline")].filter((line) => line.dataset.ticks);
    return (this.#points ??= lines().flatMap(pointsOf));
  }

  /** @param {PointerEvent} event */
  nearest({ clientX, clientY }) {
    const pointer = new DOMPoint(clientX, clientY).matrixTransform(this.area.getScreenCTM()?.inverse());
    /** @param {Point} point */
    const distance = ({ x, y }) => Math.hypot(x - pointer.x, this.isChart ? 0 : y - pointer.y);
    return this.points.reduce((best, point) => (distance(point) < distance(best) ? point : best));
  }

  /** @param {string | null} tick */
  mark(tick) {
    const points = this.points.filter((point) => point.tick === tick);
    this.layer.replaceChildren();
    if (points.length && this.isChart) {
      const { y, height } = this.area.getBBox();
      append(this.layer, "line", { x1: points[0].x, x2: points[0].x, y1: y, y2: y + height });
    }
    for (const { x, y, line } of points) {
      append(this.layer, "circle", { class: `${line.parentElement?.classList}`, cx: x, cy: y, r: 4.5 });
    }
  }

  /** @param {Point} point */
  showTip({ x, y, tick }) {
    const { clock, unit, scales = "" } = this.svg.dataset;
    const rawPerUnit = scales.split(",").map(Number);
    const tip = append(this.layer, "g", { class: "tip" });
    append(tip, "text", { x: PADDING, y: LINE_HEIGHT }, `${clock} ${tick}`);
    this.points.filter((point) => point.tick === tick).forEach(({ line, raw }, row) => {
      // `| 0` makes a position signed that was watched as unsigned.
      const shown = raw.map((value, axis) => (
        rawPerUnit[axis] === 1 ? value : ((Number(value) | 0) / rawPerUnit[axis]).toFixed(2)
      ));
      const words = `${line.dataset.label}: ${shown.join(", ")} ${unit}`;
      const text = append(tip, "text", { x: PADDING, y: (row + 2) * LINE_HEIGHT }, words);
      if (rawPerUnit[0] !== 1) append(text, "tspan", { class: "raw" }, ` (${raw.join(", ")})`);
    });
    this.frame(tip, x, y);
  }

  /**
   * Puts a box behind a tip, and moves it to the side of a point where there is room.
   * @type {(tip: SVGGraphicsElement, x: number, y: number) => void}
   */
  frame(tip, x, y) {
    const [size, view] = [tip.getBBox(), this.svg.viewBox.baseVal];
    const [width, height] = [size.width + 2 * PADDING, size.y + size.height + PADDING];
    tip.prepend(append(tip, "rect", { width, height, rx: 6 }));
    const left = x + GAP + width < view.width ? x + GAP : x - GAP - width;
    const top = y + GAP + height < view.height ? y + GAP : y - GAP - height;
    tip.setAttribute("transform", `translate(${Math.max(left, 1)} ${Math.max(top, 1)})`);
  }
}

for (const section of document.querySelectorAll("section, .sheet")) {
  const figures = Array.from(section.querySelectorAll(".chart, .path"), (svg) => new Figure(svg));
  for (const figure of figures) {
    figure.svg.addEventListener("pointermove", (event) => {
      const point = figure.nearest(event);
      figures.forEach((other) => other.mark(point.tick));
      figure.showTip(point);
    });
    figure.svg.addEventListener("pointerleave", () => figures.forEach((other) => other.mark(null)));
  }
}
