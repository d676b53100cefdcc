// Draws a frame on a canvas, as docs/protocol.md describes it.

import { catalogue, css } from "../catalogue.js";
import { clamp } from "./camera.js";

/** @import { Camera, Point } from "./camera.js" */
/** @import { BandMark, CoinArt, CoinPose, FrameMessage, Label, Mark, PathMark, RingMark, ShotMapMark, Stage, ZoneMark } from "../protocol.js" */

const TAU = 2 * Math.PI;
const DOT_SPACING = 15; // pixels
const DASHES = 20;
const LEVEL = 40; // pixels
const RETRY_MS = 2000;
const TICK_STEPS = [1, 10, 100, 1000]; // mm
const MOST_TICKS = 500;

export class Painter {
  /** @type {Map<string, HTMLImageElement>} */
  #pictures = new Map();
  /** @type {Map<string, CoinArt>} */
  coins = new Map();
  /** @type {HTMLImageElement | null} It stays until the next has come, so the table never blinks. */
  #ground = null;
  #context;
  #camera;
  #onLoad;

  /** @param {CanvasRenderingContext2D} context @param {Camera} camera @param {() => void} onLoad */
  constructor(context, camera, onLoad) {
    this.#context = context;
    this.#camera = camera;
    this.#onLoad = onLoad;
  }

  get loading() {
    return [...this.#pictures.values()].some((picture) => !picture.complete);
  }

  /** @param {Stage} stage */
  setStage(stage) {
    this.coins = new Map(stage.coins.map((coin) => [coin.id, coin]));
    const faces = stage.coins.flatMap((coin) => [coin.heads, coin.tails]);
    for (const url of [...faces, catalogue.pin, catalogue.finger.pressed]) this.#picture(url);
  }

  /** @param {string} url */
  #picture(url) {
    let picture = this.#pictures.get(url);
    if (!picture) {
      this.#pictures.set(url, (picture = new Image()));
      picture.onload = this.#onLoad;
      picture.onerror = () => {
        this.#onLoad();
        // The next frame that needs it asks for it again.
        setTimeout(() => this.#pictures.delete(url) && this.#onLoad(), RETRY_MS);
      };
      picture.src = url;
    }
    return picture.complete && picture.naturalWidth ? picture : null;
  }

  /** @param {string} url @param {Point} centre @param {number} size @param {number} alpha */
  #stamp(url, [x, y], size, alpha, squash = 1, angle = 0) {
    const picture = this.#picture(url);
    if (!picture) return;
    const context = this.#context;
    context.save();
    context.globalAlpha = alpha;
    context.translate(x, y);
    context.scale(squash, 1);
    context.rotate(-angle);
    context.drawImage(picture, -size / 2, -size / 2, size, size);
    context.restore();
  }

  /**
   * Everything but the finger.
   * @param {Stage} stage
   * @param {FrameMessage} frame
   */
  table(stage, frame) {
    const context = this.#context;
    const camera = this.#camera;
    context.fillStyle = css(catalogue.colours.night);
    context.fillRect(0, 0, camera.width, camera.height);
    const [left, top] = camera.toPixels([stage.box[0], stage.box[3]]);
    const [right, bottom] = camera.toPixels([stage.box[2], stage.box[1]]);
    const ground = (this.#ground = this.#picture(stage.ground) ?? this.#ground);
    if (ground) context.drawImage(ground, left, top, right - left, bottom - top);
    else this.#plainTable(stage);
    frame.under.forEach((mark) => this.#mark(mark));
    frame.poses.forEach((pose) => this.#coin(pose, true));
    frame.poses.forEach((pose) => this.#coin(pose, false));
    frame.over.forEach((mark) => this.#mark(mark));
  }

  /**
   * Stands in for the ground until that has come, so that the edges can be seen.
   * @param {Stage} stage
   */
  #plainTable({ width, height }) {
    const { scale } = this.#camera.view;
    const [left, top] = this.#camera.toPixels([-width / 2, height / 2]);
    this.#context.fillStyle = css(catalogue.colours.panel_line);
    this.#context.fillRect(left, top, width * scale, height * scale);
  }

  /**
   * Stands in for a picture that has not come: dark for heads, and light for tails.
   * @param {CoinArt} coin
   * @param {CoinPose} pose
   * @param {number} size
   */
  #plainCoin(coin, pose, size) {
    const context = this.#context;
    const { cream, panel } = catalogue.colours;
    const [ground, ink] = (pose.face === "tails" ? [cream, panel] : [panel, cream]).map(css);
    const [x, y] = this.#camera.toPixels([pose.x, pose.y]);
    context.save();
    Object.assign(context, { globalAlpha: pose.opacity, fillStyle: ground, strokeStyle: ink });
    Object.assign(context, { lineWidth: 1.5, textAlign: "center", textBaseline: "middle" });
    context.setLineDash([]);
    context.beginPath();
    context.ellipse(x, y, (size * pose.squash) / 2, size / 2, 0, 0, TAU);
    context.fill();
    context.stroke();
    context.fillStyle = ink;
    context.font = `bold ${size / 3}px sans-serif`;
    context.fillText(
      coin.label.match(/\S*\d\S*/)?.[0] ?? coin.label,
      x,
      y,
      size * pose.squash * 0.9,
    );
    context.restore();
  }

  /** @param {CoinPose} pose @param {boolean} shadow */
  #coin(pose, shadow) {
    const coin = this.coins.get(pose.coin);
    if (!coin) return;
    const camera = this.#camera;
    const size = coin.diameter * pose.scale * camera.view.scale;
    if (shadow) {
      const [x, y, opacity] = pose.shadow;
      this.#stamp(
        coin.shadow,
        camera.toPixels([x, y]),
        size * catalogue.shadow_spread,
        opacity,
        pose.squash,
      );
    } else if (!this.#picture(coin[pose.face])) {
      this.#plainCoin(coin, pose, size);
    } else {
      this.#stamp(
        coin[pose.face],
        camera.toPixels([pose.x, pose.y]),
        size,
        pose.opacity,
        pose.squash,
        pose.angle,
      );
    }
  }

  /** A spirit level in the corner, with the angle beside it. @param {Stage} stage */
  level({ level, slope }) {
    const context = this.#context;
    const [x, y] = [8 + LEVEL / 2, this.#camera.covered.top + 8 + LEVEL / 2];
    this.#stamp(level, [x, y], LEVEL, 1);
    context.save();
    Object.assign(context, { font: "700 14px sans-serif", textAlign: "left", lineWidth: 4 });
    Object.assign(context, { textBaseline: "middle", lineJoin: "round" });
    context.setLineDash([]);
    context.strokeStyle = css(catalogue.colours.night);
    context.fillStyle = css(catalogue.colours.cream);
    context.strokeText(slope, x + LEVEL / 2 + 6, y);
    context.fillText(slope, x + LEVEL / 2 + 6, y);
    context.restore();
  }

  /** @param {Point} place @param {boolean} pressed */
  finger(place, pressed) {
    const { size, hotspot, ...pictures } = catalogue.finger;
    const picture = this.#picture(pressed ? pictures.pressed : pictures.raised);
    const unit = Math.max(this.#camera.view.scale, 1.2); // far out, a true-size finger is lost
    const [x, y] = this.#camera.toPixels(place);
    if (picture)
      this.#context.drawImage(
        picture,
        x - hotspot[0] * unit,
        y - hotspot[1] * unit,
        size[0] * unit,
        size[1] * unit,
      );
  }

  /** @param {Mark} mark */
  #mark(mark) {
    if (mark.type === "path_mark") return this.#path(mark);
    const { colours } = catalogue;
    const { scale } = this.#camera.view;
    const at = this.#camera.toPixels(mark.at);
    if (mark.type === "ring_mark") {
      this.#ring(mark, at, mark.radius * scale);
    } else if (mark.type === "landing_mark") {
      const path = mark.radius
        ? arc(at, mark.radius * scale + 6, mark.start, mark.length)
        : arc(at, 5);
      this.#stroke(path, 5.5, colours.night, 0.45);
      this.#stroke(path, 3, colours.mint);
    } else if (mark.type === "spin_mark") {
      this.#stroke(arc(at, mark.radius * scale + 12, mark.start, mark.length), 2.6, colours.cream);
    } else if (mark.type === "shot_map_mark") {
      this.#shotMap(mark, at, scale);
    } else if (mark.type === "touch_mark") {
      this.#dot(at, 5, colours.amber, 0.3);
      this.#dot(at, 3.2, colours.amber, 0.6);
      this.#dot(at, 1.7, colours.white);
    } else if (mark.type === "ghost_mark") {
      const coin = this.coins.get(mark.coin);
      if (coin) this.#stamp(coin[mark.face], at, mark.diameter * scale, mark.alpha, 1, mark.angle);
    } else if (mark.type === "obstacle_mark") {
      this.#stamp(catalogue.obstacles[mark.kind], at, mark.diameter * scale, mark.alpha);
    } else if (mark.type === "zone_mark") {
      this.#zone(mark, at, mark.radius * scale);
    } else if (mark.type === "band_mark") {
      this.#band(mark, at, scale);
    }
  }

  /** @param {ShotMapMark} mark @param {Point} at @param {number} scale */
  #shotMap({ arcs }, at, scale) {
    /** @param {number[]} colour @param {number} edge in pixels */
    const paint = (colour, edge) => {
      for (const [inner, outer, start, length] of arcs) {
        const path = arc(at, ((inner + outer) / 2) * scale, start, length);
        this.#stroke(path, (outer - inner) * scale + edge, colour);
      }
    };
    paint(catalogue.colours.night, 3);
    paint(catalogue.colours.mint, 0.6);
  }

  /** @param {ZoneMark} mark @param {Point} at @param {number} radius in pixels */
  #zone({ colour, alpha, bullseye }, at, radius) {
    this.#dot(at, radius, colour, alpha);
    this.#stroke(arc(at, radius), 5, catalogue.colours.night, 0.4);
    this.#stroke(arc(at, radius), 2.4, colour);
    if (!bullseye) return;
    this.#stroke(arc(at, radius / 2), 1.2, colour, 0.7);
    this.#dot(at, 2.5, colour);
  }

  /** @param {BandMark} mark @param {Point} at @param {number} scale */
  #band({ size, depth, colour, alpha }, at, scale) {
    /** @param {number} inset mm */
    const edge = (inset) => box(at, (size[0] - 2 * inset) * scale, (size[1] - 2 * inset) * scale);
    const band = edge(0);
    band.addPath(edge(depth));
    this.#fill(band, colour, alpha);
    this.#stroke(edge(depth), 2, colour);
  }

  /** @param {Point} start @param {Point} end @param {number[]} colour */
  #ruler(start, end, colour) {
    const { scale } = this.#camera.view;
    const length = Math.hypot(end[0] - start[0], end[1] - start[1]);
    if (!length) return;
    const [across, down] = [(end[0] - start[0]) / length, (end[1] - start[1]) / length];
    const spacing = scale * (TICK_STEPS.find((mm) => mm * scale > 6) ?? Math.max(...TICK_STEPS));
    const ruler = polyline([start, end]);
    /** @param {number} along @param {number} height */
    const tick = (along, height) => {
      const [x, y] = [start[0] + across * along, start[1] + down * along];
      ruler.moveTo(x, y);
      ruler.lineTo(x + down * height, y - across * height);
    };
    for (let n = 0; n < MOST_TICKS && n * spacing <= length; n++) tick(n * spacing, n % 5 ? 5 : 9);
    tick(length, 9);
    this.#stroke(ruler, 3.6, catalogue.colours.night);
    this.#stroke(ruler, 1.6, colour);
  }

  /**
   * It is kept within the canvas, since a phone has little room round a coin.
   * @param {Label} label
   */
  label({ at, radius, text, colour, shift, size, badge }) {
    const [context, camera] = [this.#context, this.#camera];
    const { night, ink } = catalogue.colours;
    const [x, y] = camera.toPixels(at);
    context.font = `bold ${badge ? 11 : size}px ${getComputedStyle(context.canvas).fontFamily}`;
    const half = badge ? 0 : context.measureText(text).width / 2;
    const edge = badge ? 7.5 : size;
    const left = clamp(x + shift[0], half + edge, camera.width - half - edge) - half;
    const highest = badge ? edge : camera.covered.top + edge;
    const lowest = badge ? Infinity : camera.height - camera.covered.bottom - edge;
    const middle = clamp(y + shift[1] - radius * camera.view.scale, highest, lowest);
    const pill = new Path2D();
    pill.arc(left, middle, edge, TAU / 4, -TAU / 4);
    pill.arc(left + 2 * half, middle, edge, -TAU / 4, TAU / 4);
    this.#fill(pill, badge ? colour : night, badge ? 1 : 0.86);
    Object.assign(context, { textAlign: "center", textBaseline: "middle" });
    context.fillStyle = css(badge ? ink : colour);
    context.fillText(text, left + half, middle);
  }

  /** @param {RingMark} mark @param {Point} at @param {number} radius in pixels */
  #ring({ style, colour, alpha }, at, radius) {
    const { night, white } = catalogue.colours;
    if (style === "pin") {
      const size = Math.max(11, Math.min(22, 0.6 * radius));
      this.#stamp(catalogue.pin, [at[0] - 0.68 * radius, at[1] - 0.68 * radius], size, alpha);
    } else if (style === "movable") {
      /** @type {Point} */
      const dot = [at[0], at[1] - 0.72 * radius];
      this.#dot(dot, 0.23 * radius, night);
      this.#dot(dot, 0.15 * radius, colour);
    } else if (style === "blame") {
      this.#stroke(arc(at, radius + 4.5), 7.5, white, alpha);
      this.#stroke(arc(at, radius + 4.5), 4.5, colour, alpha);
    } else if (style === "halo") {
      this.#stroke(arc(at, radius + 3.5), 5.5, night, 0.45 * alpha);
      this.#stroke(arc(at, radius + 3.5), 3, colour, alpha);
    } else {
      const dashes = [0.4, 0.6].map((share) => (share * TAU * radius) / DASHES);
      this.#stroke(arc(at, radius), 4.6, night, alpha ** 2, dashes);
      this.#stroke(arc(at, radius), 2.2, colour, alpha, dashes);
    }
  }

  /** @param {PathMark} mark */
  #path({ style, path, colour, tip: length }) {
    const { night } = catalogue.colours;
    const points = path.map((place) => this.#camera.toPixels(place));
    if (points.length < 2) return;
    if (style === "ruler") return this.#ruler(points[0], points[1], colour);
    if (style === "line") return this.#stroke(polyline(points), 2, colour, 0.8);
    if (style === "edge") {
      this.#stroke(polyline(points), 4.4, night, 0.7);
      return this.#stroke(polyline(points), 2, colour, 1);
    }
    if (style === "trail") {
      points.forEach((point) => this.#dot(point, 3.1, night, 0.45));
      return points.forEach((point) => this.#dot(point, 2.1, colour, 0.7));
    }
    if (style === "route") {
      const dots = [0.01, DOT_SPACING]; // a dash of no length, with round ends
      this.#stroke(polyline(points), 8, night, 1, dots);
      return this.#stroke(polyline(points), 5, colour, 1, dots);
    }
    const [tail, tip] = [points[0], points[points.length - 1]];
    const back = Math.atan2(tail[1] - tip[1], tail[0] - tip[0]);
    /** @param {number} turn @returns {Point} */
    const behind = (turn, pixels = 10) => [
      tip[0] + pixels * Math.cos(back + turn),
      tip[1] + pixels * Math.sin(back + turn),
    ];
    const start = length ? behind(0, length) : tail;
    const arrow = polyline([start, tip, behind(0.5), tip, behind(-0.5)]);
    this.#stroke(arrow, 5.6, night);
    this.#stroke(arrow, 2.6, colour);
  }

  /**
   * @param {Path2D} path
   * @param {number} width
   * @param {number[]} colour
   * @param {number[]} dashes
   */
  #stroke(path, width, colour, alpha = 1, dashes = []) {
    const context = this.#context;
    context.lineWidth = width;
    context.lineCap = context.lineJoin = "round";
    context.strokeStyle = css(colour);
    context.globalAlpha = alpha;
    context.setLineDash(dashes);
    context.stroke(path);
    context.globalAlpha = 1;
  }

  /** @param {Point} at @param {number} radius @param {number[]} colour */
  #dot(at, radius, colour, alpha = 1) {
    this.#fill(arc(at, radius), colour, alpha);
  }

  /** @param {Path2D} path @param {number[]} colour @param {number} alpha */
  #fill(path, colour, alpha) {
    const context = this.#context;
    context.fillStyle = css(colour);
    context.globalAlpha = alpha;
    context.fill(path, "evenodd");
    context.globalAlpha = 1;
  }
}

/**
 * The table's angles run anticlockwise, and a canvas's clockwise.
 * @param {Point} centre
 * @param {number} radius
 */
function arc([x, y], radius, start = 0, length = TAU) {
  const path = new Path2D();
  path.arc(x, y, radius, -start - length, -start);
  return path;
}

/** @param {Point} centre @param {number} width @param {number} height */
function box([x, y], width, height) {
  const path = new Path2D();
  path.rect(x - width / 2, y - height / 2, width, height);
  return path;
}

/** @param {Point[]} points */
function polyline(points) {
  const path = new Path2D();
  for (const point of points) path.lineTo(...point);
  return path;
}
