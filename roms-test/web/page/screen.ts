// The console's picture, with the player's earlier and present path over it.

import type { Playground, Status } from "../engine/mdspiral_web.js";
import { byId } from "./dom.js";

const TRAIL_TICKS = 240;
/** The earlier path is known in advance, and shows this far ahead. */
const AHEAD_TICKS = 90;
/** Further than this in a tick is a new life or a warp, not a move. */
const MAX_STEP_PIXELS = 48;
const EARLIER = { colour: "#ffffff", dashes: [3, 3] };
const PRESENT = { colour: "#ffa057", dashes: [] };

const picture = byId<HTMLCanvasElement>("picture");
const paths = byId<HTMLCanvasElement>("paths");

new ResizeObserver(() => {
  paths.width = Math.round(paths.clientWidth * devicePixelRatio);
  paths.height = Math.round(paths.clientHeight * devicePixelRatio);
}).observe(paths);

export function drawScreen(playground: Playground, status: Status): void {
  const { width, height, camera, time } = status;
  if (width === 0) return;
  if (picture.width !== width || picture.height !== height) Object.assign(picture, { width, height });
  const pixels = playground.picture() as Uint8ClampedArray<ArrayBuffer>;
  picture.getContext("2d")!.putImageData(new ImageData(pixels, width), 0, 0);

  const pen = paths.getContext("2d")!;
  pen.reset();
  if (!camera || !status.labels) return;
  pen.scale(paths.width / width, paths.height / height);
  pen.translate(-camera[0], -camera[1]);
  const first = Math.max(1, time - TRAIL_TICKS);
  for (const style of [EARLIER, PRESENT]) {
    const column = (name: string): Float64Array => playground.column(name, style === EARLIER, first, time + AHEAD_TICKS);
    drawPath(pen, column("x"), column("y"), time - first, style);
  }
}

/** A line through the points, and a dot on the one of this tick. */
function drawPath(
  pen: CanvasRenderingContext2D,
  xs: Float64Array,
  ys: Float64Array,
  now: number,
  style: { colour: string; dashes: number[] },
): void {
  pen.beginPath();
  xs.forEach((x, index) => {
    const y = ys[index]!;
    if (Math.hypot(x - xs[index - 1]!, y - ys[index - 1]!) < MAX_STEP_PIXELS) pen.lineTo(x, y);
    else pen.moveTo(x, y);
  });
  pen.setLineDash([]);
  Object.assign(pen, { lineJoin: "round", lineWidth: 3, strokeStyle: "#0b0f1799", fillStyle: style.colour });
  pen.stroke();
  pen.setLineDash(style.dashes);
  Object.assign(pen, { lineWidth: 1.4, strokeStyle: style.colour });
  pen.stroke();
  if (now >= xs.length) return;
  pen.beginPath();
  pen.arc(xs[now]!, ys[now]!, 2.5, 0, 2 * Math.PI);
  pen.fill();
}
