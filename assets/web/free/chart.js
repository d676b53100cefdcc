// A graph from the server, with its axes.

import { css } from "../catalogue.js";
import { svg } from "../dom.js";

/** @import { Axis, Chart, Curve } from "../protocol.js" */

const SIZE = { width: 300, height: 190 };
const PLOT = { left: 40, right: 288, top: 24, bottom: 156 };

/** @param {Axis} axis @param {number} value @param {number} from @param {number} to */
const along = ({ least, most }, value, from, to) =>
  from + ((to - from) * (value - least)) / (most - least);

/** @param {Chart} chart */
export function chartPicture({ across, up, curves }) {
  const { left, right, top, bottom } = PLOT;
  const x = (/** @type {number} */ value) => along(across, value, left, right);
  const y = (/** @type {number} */ value) => along(up, value, bottom, top);
  /** @param {Curve} curve */
  const line = ({ points, colour, style }) =>
    svg("polyline", {
      points: points.map((point) => `${x(point[0])},${y(point[1])}`).join(" "),
      stroke: css(colour),
      "stroke-width": style === "thin" ? 1 : 2,
    });
  /** @param {Curve} curve */
  const dots = ({ points, colour }) =>
    points.map((at) => svg("circle", { cx: x(at[0]), cy: y(at[1]), r: 2.5, fill: css(colour) }));
  const label = [up.label, across.label, ...curves.map((curve) => curve.label)].filter(Boolean);
  return svg(
    "svg",
    {
      class: "chart",
      viewBox: `0 0 ${SIZE.width} ${SIZE.height}`,
      role: "img",
      "aria-label": label.join("; "),
    },
    ...across.ticks.flatMap(([value, figure]) => [
      svg("path", { d: `M${x(value)} ${top}V${bottom}` }),
      svg("text", { x: x(value), y: bottom + 14, "text-anchor": "middle" }, figure),
    ]),
    ...up.ticks.flatMap(([value, figure]) => [
      svg("path", { d: `M${left} ${y(value)}H${right}` }),
      svg("text", { x: left - 5, y: y(value) + 4, "text-anchor": "end" }, figure),
    ]),
    svg("text", { class: "name", x: 0, y: 12 }, up.label),
    svg(
      "text",
      { class: "name", x: (left + right) / 2, y: SIZE.height - 4, "text-anchor": "middle" },
      across.label,
    ),
    ...curves.map((curve) => (curve.style === "dots" ? svg("g", {}, ...dots(curve)) : line(curve))),
  );
}
