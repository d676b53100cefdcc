// The table on the screen, for a game and for free play. It knows no rules.

import { say } from "../catalogue.js";
import { iconButton, segments } from "../controls.js";
import { el, refill } from "../dom.js";
import { Camera } from "./camera.js";
import { Gestures } from "./gestures.js";
import { drawLoupe } from "./loupe.js";
import { Painter } from "./painter.js";
import { stopHiss, playSounds, setSound, soundIsOn } from "./speaker.js";

/** @import { Box, Point } from "./camera.js" */
/** @import { Outgoing } from "../connection.js" */
/** @import { FrameMessage, Stage } from "../protocol.js" */
/** @typedef {"slide" | "flick" | "flip"} Tool */

const ZOOM_STEP = 1.4;
const PAN_STEP = 60; // pixels
const TOOLBAR_HEIGHT = 56; // pixels
const SMALL_TABLE = 260; // pixels
const ROOM = { needed: 10, wanted: 18 }; // mm round the coins
/** @type {Record<string, Point>} */
const PANS = {
  ArrowLeft: [PAN_STEP, 0],
  ArrowRight: [-PAN_STEP, 0],
  ArrowUp: [0, PAN_STEP],
  ArrowDown: [0, -PAN_STEP],
};
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export class TableView extends HTMLElement {
  camera = new Camera();
  /** @type {Stage | null} */
  stage = null;
  /** @type {FrameMessage | null} */
  frame = null;
  /** @type {FrameMessage | null} An earlier position, shown in place of the present one. */
  past = null;
  /** @type {Tool} */
  tool = "slide";
  mayMove = false;
  /** This device has a seat, and another is to move. */
  awaitsTurn = false;
  /** Frame the whole table, and not just the coins. */
  whole = false;
  /** @type {() => unknown} Whether the press was used up, and is to do nothing more. */
  onPress = () => false;
  /** Whether it has once been drawn with no picture still on its way. */
  pictured = false;
  onPictured = () => {};
  onTool = () => {};
  /** @type {(event: KeyboardEvent) => boolean} Whether the key was taken. */
  onKey = () => false;

  /** What the screen has to say over the table. */
  banner = el("div", { class: "banner" });
  canvas = el("canvas", { tabindex: 0, role: "application" });
  #tools = el("div", { class: "tools" });
  #context = /** @type {CanvasRenderingContext2D} */ (
    this.canvas.getContext("2d", { alpha: false })
  );
  #painter = new Painter(this.#context, this.camera, () => this.redraw());
  #gestures;
  #mayFlip = false;
  #flicks = false;
  #asked = 0;
  #drawnAt = 0;

  /** @param {string} label @param {(message: Outgoing) => void} send @param {AbortSignal} signal */
  constructor(label, send, signal) {
    super();
    this.send = send;
    this.#gestures = new Gestures(this, this.canvas, signal);
    this.canvas.setAttribute("aria-label", label);
    addEventListener("keydown", (event) => this.#takeKey(event), { signal });
    const zoom = el(
      "div",
      { class: "zoom" },
      iconButton("minus", say("view.minus"), () => this.#zoom(1 / ZOOM_STEP)),
      iconButton("fit", say("view.frame"), () => this.#fit()),
      iconButton("plus", say("view.plus"), () => this.#zoom(ZOOM_STEP)),
    );
    this.append(this.canvas, this.banner, el("div", { class: "toolbar" }, this.#tools, zoom));
    const sizes = new ResizeObserver(() => this.#resize());
    sizes.observe(this.canvas);
    sizes.observe(this.banner);
    signal.addEventListener("abort", () => {
      sizes.disconnect();
      stopHiss();
    });
  }

  /** Whether the picture is complete and will stay as it is. */
  get still() {
    return this.pictured && !this.frame?.moving && !this.#asked && !this.#painter.loading;
  }

  get aiming() {
    const { over = [] } = this.frame ?? {};
    return over.some((mark) => mark.type === "path_mark" && mark.style === "line");
  }

  get showsLandings() {
    const { under = [], over = [] } = this.frame ?? {};
    return [...under, ...over].some((mark) => mark.type === "landing_mark");
  }

  /** @param {Stage} stage */
  setStage(stage) {
    this.stage = stage;
    this.camera.bounds = stage.box;
    this.#painter.setStage(stage);
    this.redraw();
  }

  /** @param {FrameMessage} frame */
  setFrame(frame) {
    const first = !this.frame;
    this.frame = frame;
    if (this.stage) playSounds(frame, frame.hiss_sound || this.stage.hiss);
    if (first || !frame.moving) this.#frameCoins(first);
    this.redraw();
  }

  /** @param {FrameMessage | null} past */
  setPast(past) {
    this.past = past;
    this.#frameCoins(false);
  }

  /**
   * Where every press `flicks` or rolls by itself, there is no sliding to choose from.
   * @param {{move: boolean, flip: boolean, tools: boolean, flicks?: boolean}} allowed
   */
  allow({ move, flip, tools, flicks = false }) {
    this.#flicks = flicks;
    this.mayMove = move;
    this.classList.toggle("live", move);
    this.#mayFlip = flip;
    if (this.tool === "flip" && !this.#mayFlip) this.tool = "slide";
    this.#tools.hidden = !tools || (flicks && !flip);
    this.#showTools();
  }

  /** The connection has gone, and the server has dropped any slide. */
  interrupt() {
    this.#gestures.cancel();
    this.mayMove = false;
    stopHiss();
  }

  #showTools() {
    /** @type {{value: Tool, label: string}[]} */
    const options = [
      { value: "slide", label: this.#flicks ? say("page.flick") : say("page.slide") },
    ];
    if (!this.#flicks) options.push({ value: "flick", label: say("page.flick") });
    if (this.#mayFlip) options.push({ value: "flip", label: say("tool.flip") });
    refill(this.#tools, [this.tool, this.#mayFlip, this.#flicks], () => [
      segments(say("page.tool"), options, this.tool, (tool) => {
        this.tool = tool;
        this.#showTools();
        this.onTool();
      }),
    ]);
  }

  /** @param {string} coin */
  flip(coin) {
    this.send({ type: "flip_coin", coin });
    this.tool = "slide";
    this.#showTools();
  }

  /** @param {string} coin */
  artOf(coin) {
    return this.#painter.coins.get(coin);
  }

  /**
   * The coin whose rim is nearest, if that is within `reach` mm.
   * @param {Point} place
   * @param {number} reach
   */
  coinAt([x, y], reach) {
    const gaps = (this.frame?.poses ?? []).map((pose) => ({
      pose,
      gap: Math.hypot(pose.x - x, pose.y - y) - (this.artOf(pose.coin)?.diameter ?? 0) / 2,
    }));
    return gaps.filter(({ gap }) => gap <= reach).sort((a, b) => a.gap - b.gap)[0]?.pose;
  }

  /** @param {Point} from @param {Point} to @param {number} [factor] */
  moveView(from, to, factor) {
    this.camera.move(from, to, factor);
    this.redraw();
  }

  /** @param {number} factor */
  #zoom(factor) {
    /** @type {Point} */
    const centre = [this.camera.width / 2, this.camera.height / 2];
    this.moveView(centre, centre, factor);
  }

  #fit() {
    this.camera.framing = true;
    this.#frameCoins(true);
  }

  /** @param {KeyboardEvent} event */
  #takeKey(event) {
    const { key } = event;
    // The keys are the table's unless some other control has the focus.
    const ours = document.activeElement?.matches("canvas, body, h1");
    if (!ours || event.ctrlKey || event.metaKey || event.altKey) return;
    if (key === "Escape" && this.#gestures.holding) this.#gestures.cancel();
    else if (key === "+" || key === "=") this.#zoom(ZOOM_STEP);
    else if (key === "-") this.#zoom(1 / ZOOM_STEP);
    else if (key === "0") this.#fit();
    else if (event.shiftKey && key in PANS) this.moveView([0, 0], PANS[key]);
    else if (!this.onKey(event)) return;
    this.canvas.focus();
    event.preventDefault();
  }

  /** @param {number} room mm @returns {Box} */
  #box(room) {
    const { width = 0, height = 0 } = this.stage ?? {};
    const { poses = [], under = [], over = [] } = this.past ?? this.frame ?? {};
    if (this.whole || !poses.length)
      return [-width / 2 - 4, -height / 2 - 4, width / 2 + 4, height / 2 + 4];
    const radius = Math.max(...poses.map((pose) => this.artOf(pose.coin)?.diameter ?? 0)) / 2;
    // A hint's arrow lies over the coins, and its route under them.
    const paths = over.some((mark) => mark.type === "path_mark") ? [...under, ...over] : [];
    const hinted = paths.flatMap((mark) => (mark.type === "path_mark" ? mark.path : []));
    const places = [...poses.map(({ x, y }) => [x, y]), ...hinted];
    const [xs, ys] = [0, 1].map((axis) => places.map((place) => place[axis]));
    const spare = radius + room;
    return [
      Math.min(...xs) - spare,
      Math.min(...ys) - spare,
      Math.max(...xs) + spare,
      Math.max(...ys) + spare,
    ];
  }

  /** @param {boolean} atOnce */
  #frameCoins(atOnce) {
    const { camera } = this;
    if (!this.frame || this.#gestures.busy) return;
    camera.frame(this.#box(ROOM.needed), this.#box(ROOM.wanted), atOnce);
    if (reducedMotion.matches) camera.ease(Infinity);
    this.redraw();
  }

  #resize() {
    const { camera, canvas, banner } = this;
    const { clientWidth: width, clientHeight: height } = canvas;
    if (!width || !height) return;
    camera.covered = {
      top: banner.offsetHeight && banner.offsetTop + banner.offsetHeight,
      // A small table cannot spare a whole strip for the one button in its corner.
      bottom: this.#tools.hidden && height < SMALL_TABLE ? 0 : TOOLBAR_HEIGHT,
    };
    const turned = width !== camera.width;
    // A turned phone would put the finger somewhere else. A card that grows or shrinks does not.
    if (turned) this.#gestures.cancel();
    camera.resize(width, height);
    this.#frameCoins(turned);
    this.redraw();
  }

  /** Nothing is drawn unless something has changed. */
  redraw() {
    this.#asked ||= requestAnimationFrame((now) => this.#draw(now));
  }

  /** @param {number} now */
  #draw(now) {
    const { camera, canvas, stage } = this;
    const [context, gestures, frame] = [this.#context, this.#gestures, this.past ?? this.frame];
    this.#asked = 0;
    camera.ease(this.#drawnAt ? now - this.#drawnAt : 0);
    this.#drawnAt = camera.goal ? now : 0;
    if (camera.goal) this.redraw();
    if (!stage || !frame) return;
    const [width, height] = [camera.width, camera.height].map((side) =>
      Math.round(side * devicePixelRatio),
    );
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    context.setTransform(width / camera.width, 0, 0, height / camera.height, 0, 0);
    this.#painter.table(stage, frame);
    if (!this.pictured && !this.#painter.loading) {
      this.pictured = true;
      this.onPictured();
    }
    if (stage.level) this.#painter.level(stage);
    const real = gestures.byTouch && (gestures.holding || (this.mayMove && !frame.pressed));
    if (frame.finger && !real) this.#painter.finger(frame.finger, frame.pressed);
    frame.labels.forEach((label) => this.#painter.label(label));
    const hidden = this.showsLandings && !this.aiming && gestures.covered;
    if (hidden) drawLoupe(context, camera, hidden, () => this.#painter.table(stage, frame));
  }
}

customElements.define("table-view", TableView);

/** Mutes and unmutes. */
export function soundButton() {
  const holder = el("span");
  const show = () =>
    refill(holder, soundIsOn(), () => {
      const button = iconButton(soundIsOn() ? "sound" : "muted", say("settings.sound"), () => {
        setSound(!soundIsOn());
        show();
      });
      button.setAttribute("aria-pressed", String(soundIsOn()));
      return [button];
    });
  show();
  return holder;
}
