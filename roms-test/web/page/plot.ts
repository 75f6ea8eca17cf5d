// The player's velocity over the last few seconds: solid for this build, dashed for the earlier.

import uPlot from "uplot";
import type { Playground, Status } from "../engine/mdspiral_web.js";
import { byId, setText } from "./dom.js";

const WINDOW_TICKS = 240;
const HEIGHT_PIXELS = 150;
/** The axis shows at least this much either way, so that standing still looks still. */
const LEAST_SPEED = 8;
const CURVES = [true, false].flatMap((isEarlier) => [
  { name: "x_vel", hue: "--run0", isEarlier },
  { name: "y_vel", hue: "--run1", isEarlier },
]);

const holder = byId("plot");
const colour = (name: string) => (): string => getComputedStyle(holder).getPropertyValue(name);
const axis: uPlot.Axis = { stroke: colour("--faint"), grid: { stroke: colour("--grid"), width: 1 }, ticks: { show: false } };
const plot = new uPlot(
  {
    width: holder.clientWidth,
    height: HEIGHT_PIXELS,
    padding: [8, 12, 0, 0],
    legend: { show: false },
    cursor: { show: false },
    scales: { x: { time: false }, y: { range: (_, least, most) => [Math.min(least, -LEAST_SPEED), Math.max(most, LEAST_SPEED)] } },
    axes: [{ ...axis, size: 20 }, { ...axis, size: 32, space: 24 }],
    series: [{}, ...CURVES.map(({ hue, isEarlier }) => ({ stroke: colour(hue), width: isEarlier ? 1.5 : 2, dash: isEarlier ? [4, 4] : [], points: { show: false } }))],
  },
  [[]],
  holder,
);
new ResizeObserver(() => plot.setSize({ width: holder.clientWidth, height: HEIGHT_PIXELS })).observe(holder);

export function drawPlot(playground: Playground, status: Status): void {
  const last = Math.max(WINDOW_TICKS, status.time + (status.labels ? WINDOW_TICKS / 4 : 0));
  const first = last - WINDOW_TICKS + 1;
  const ticks = Array.from({ length: WINDOW_TICKS }, (_, index) => first + index);
  const curves = CURVES.map(({ name, isEarlier }) => playground.column(name, isEarlier, first, last));
  plot.setData([ticks, ...curves.map((curve) => ticks.map((_, index) => curve[index] ?? null))]);
  ["earlier", "later"].forEach((build, index) => {
    byId(`${build}-key`).hidden = !status.labels;
    setText(byId(`${build}-label`), status.labels?.[index] ?? "");
  });
}
