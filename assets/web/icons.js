// Line drawings on a grid of 24.

import { svg } from "./dom.js";

const SPEAKER = "M4 9.5v5h3.5l4.5 4v-13l-4.5 4z";
const PATHS = {
  again: "M20 12a8 8 0 11-2.6-5.9M19 3v4.5h-4.5",
  camera: "M3 8h4l2-3h6l2 3h4v11H3zM12 9.5a3.5 3.5 0 100 7 3.5 3.5 0 000-7",
  check: "M5 12.5l4.5 4.5L19 7.5",
  close: "M6 6l12 12M18 6L6 18",
  computer: "M7 7h10v10H7zM10 3v4M14 3v4M10 17v4M14 17v4M3 10h4M3 14h4M17 10h4M17 14h4",
  download: "M12 4v11M7 10l5 5 5-5M5 20h14",
  film: "M3 7h12v10H3zM15 11l6-3v8l-6-3",
  first: "M6 5v14M18 5l-8 7 8 7z",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  flick: "M16 7a5 5 0 100 10 5 5 0 000-10M2 12h6M4 8h4M4 16h4",
  flip: "M4 11a8 8 0 0115-3M20 3v5h-5M20 13a8 8 0 01-15 3M4 21v-5h5",
  friends:
    "M9 5a3 3 0 100 6 3 3 0 000-6M3 19c0-7 12-7 12 0M16 5.5a3 3 0 010 5.5M18 14c2 .8 3 2.5 3 5",
  graph: "M3 17l5-7 5 4 8-9M3 21h18",
  grid: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z",
  handBack: "M4 5v14M21 12H8M13 7l-5 5 5 5",
  help: "M8.5 9a3.5 3.5 0 115.3 3c-1.2.7-1.8 1.3-1.8 3M12 19v.1",
  hint: "M9 17c0-3-3-4-3-8a6 6 0 0112 0c0 4-3 5-3 8zM10 21h4",
  home: "M3 12l9-8 9 8M6 10v10h12V10",
  last: "M18 5v14M6 5l8 7-8 7z",
  learn: "M2 9l10-5 10 5-10 5zM6 11.5V17c3 3 9 3 12 0v-5.5",
  list: "M9 6h11M9 12h11M9 18h11M4 6h.5M4 12h.5M4 18h.5",
  minus: "M5 12h14",
  more: "M4 7h16M4 12h16M4 17h16",
  muted: `${SPEAKER}M16 9.5l5 5M21 9.5l-5 5`,
  next: "M9 5l7 7-7 7",
  pause: "M8 5v14M16 5v14",
  phone: "M7 3h10v18H7zM11 17.5h2",
  play: "M7 4.5l12 7.5-12 7.5z",
  plus: "M5 12h14M12 5v14",
  previous: "M15 5l-7 7 7 7",
  print: "M7 8V3h10v5M7 17H3V8h18v9h-4M7 13h10v8H7z",
  puzzle: "M4 8h4.5a2.7 2.7 0 114 0H17v4.5a2.7 2.7 0 110 4V21H4z",
  resign: "M6 21V4h12l-3 4.5 3 4.5H6",
  share: "M12 15V3M8 7l4-4 4 4M8 11H5v10h14V11h-3",
  sound: `${SPEAKER}M15.5 9a4.5 4.5 0 010 6M18.5 6a8.5 8.5 0 010 12`,
  target: "M12 3a9 9 0 100 18 9 9 0 000-18M12 8a4 4 0 100 8 4 4 0 000-8M12 12v.1",
  undo: "M9 5L4 10l5 5M4 10h11a4.5 4.5 0 010 9h-3",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  return svg(
    "svg",
    { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: PATHS[name] }),
  );
}
