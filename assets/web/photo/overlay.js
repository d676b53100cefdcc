// A photo, with a button over each coin that was found in it.

import { say } from "../catalogue.js";
import { svg } from "../dom.js";
import { clamp } from "../table/camera.js";

/** @import { PhotoCoin, PhotoView } from "../protocol.js" */
/** @import { Point } from "../table/camera.js" */

const ROOM = 1.8; // radii round the outermost coins
/** @type {Record<string, Point | undefined>} */
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {PhotoCoin} coin */
export const coinName = ({ id, label }) => `${say("photo.coin", { id })} · ${label}`;

/** @param {PhotoView} photo */
const typicalRadius = ({ coins }) =>
  coins.reduce((sum, { radius }) => sum + radius, 0) / coins.length;

/** @param {PhotoView} photo */
function boxOfCoins(photo) {
  const room = ROOM * typicalRadius(photo);
  const [across, down] = [0, 1].map((axis) => {
    const places = photo.coins.map(({ pixel }) => pixel[axis]);
    const low = Math.max(0, Math.min(...places) - room);
    return [low, Math.min(photo.size[axis], Math.max(...places) + room) - low];
  });
  return [across[0], down[0], across[1], down[1]];
}

/**
 * @param {PhotoCoin} coin
 * @param {number} size of the lettering
 * @param {boolean} chosen
 * @param {() => void} [onChoose]
 */
function coinMark(coin, size, chosen, onChoose) {
  const [x, y] = coin.pixel;
  const value = coin.label + (coin.doubtful ? "?" : "");
  const face = coin.face ? say(`photo.${coin.face}`) : "";
  const name = [
    coinName(coin),
    coin.face ? say(`face.${coin.face}`) : say("page.face_unknown"),
    coin.doubtful && say("page.doubtful"),
  ];
  const asButton = onChoose && {
    role: "button",
    tabindex: 0,
    "data-key": `coin${coin.id}`,
    "aria-label": name.filter(Boolean).join(", "),
    "aria-pressed": String(chosen),
    onclick: onChoose,
    onkeydown: (/** @type {KeyboardEvent} */ event) =>
      ["Enter", " "].includes(event.key) && onChoose(),
  };
  return svg(
    "g",
    { class: coin.doubtful ? "found doubtful" : "found", ...asButton },
    svg("polygon", { points: coin.outline.join(" ") }),
    // On the rim, so that the face can be read.
    !chosen &&
      svg(
        "text",
        { x, y: y + coin.radius + 0.25 * size, "font-size": size, "stroke-width": size / 3.5 },
        svg("tspan", { class: coin.value_given && "given" }, value),
        " ",
        svg("tspan", { class: coin.face_given && "given" }, face),
      ),
  );
}

/**
 * @param {PhotoView} photo
 * @param {string | null} chosen
 * @param {(coin: string) => void} [onChoose]
 */
function marks(photo, chosen, onChoose) {
  const radius = typicalRadius(photo);
  return [
    svg("image", {
      href: photo.picture,
      width: photo.size[0],
      height: photo.size[1],
      preserveAspectRatio: "none",
    }),
    ...photo.coins.map((coin) =>
      coinMark(coin, 0.62 * radius, coin.id === chosen, onChoose && (() => onChoose(coin.id))),
    ),
    ...photo.pairs
      .filter(({ touching }) => touching)
      .map(({ pixel }) =>
        svg("circle", { class: "touch", cx: pixel[0], cy: pixel[1], r: radius / 6 }),
      ),
  ];
}

/**
 * Close up on the coins.
 * @param {PhotoView} photo
 * @param {string | null} chosen
 * @param {(coin: string) => void} onChoose
 */
export function coinChooser(photo, chosen, onChoose) {
  return svg(
    "svg",
    { viewBox: boxOfCoins(photo).join(" "), role: "group", "aria-label": say("tab.coins") },
    ...marks(photo, chosen, onChoose),
  );
}

/**
 * The whole photo, to point at by a tap or with the arrow keys.
 * @param {PhotoView} photo
 * @param {(pixel: Point) => void} onChoose
 */
export function placeChooser(photo, onChoose) {
  const [width, height] = photo.size;
  const radius = typicalRadius(photo);
  let [x, y] = [width / 2, height / 2];
  const sight = svg("circle", { class: "sight", cx: x, cy: y, r: radius });
  /** @param {MouseEvent} event */
  function onclick(event) {
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(
      picture.getScreenCTM()?.inverse(),
    );
    onChoose([point.x, point.y]);
  }
  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const step = STEPS[event.key];
    if (event.key === "Enter") onChoose([x, y]);
    if (!step) return;
    event.preventDefault();
    sight.cx.baseVal.value = x = clamp(x + (step[0] * radius) / 2, 0, width);
    sight.cy.baseVal.value = y = clamp(y + (step[1] * radius) / 2, 0, height);
  }
  /** @type {SVGSVGElement} */
  const picture = svg(
    "svg",
    {
      viewBox: `0 0 ${width} ${height}`,
      role: "application",
      tabindex: 0,
      "aria-label": say("page.add_how"),
      onclick,
      onkeydown,
    },
    ...marks(photo, null),
    sight,
  );
  return picture;
}
