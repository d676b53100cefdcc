// Plays the server's sounds. Each is fetched when it is first wanted.

import { recall, remember } from "../storage.js";

/** @import { FrameMessage } from "../protocol.js" */

const TOO_LATE_MS = 300; // a clink that took longer to arrive would belong to nothing
const GLIDE = 0.03; // s over which the hiss follows the speed

/** @type {AudioContext | null} */
let audio = null;
/** @type {Map<string, Promise<AudioBuffer | null>>} */
const buffers = new Map();
/** @type {{url: string, source: AudioBufferSourceNode, gain: GainNode} | null} */
let hiss = null;
let sounding = recall("sound", true);

// A browser allows sound only once the player has done something.
for (const type of ["pointerup", "keydown"]) {
  addEventListener(
    type,
    () => {
      audio ??= window.AudioContext ? new AudioContext() : null;
      if (audio && audio.state !== "running") audio.resume().catch(() => {});
    },
    { capture: true },
  );
}

export const soundIsOn = () => sounding;

/** @param {boolean} on */
export function setSound(on) {
  remember("sound", (sounding = on));
  stopHiss();
}

/** @param {AudioContext} context @param {string} url */
function load(context, url) {
  const buffer =
    buffers.get(url) ??
    fetch(url)
      .then((response) => response.arrayBuffer())
      .then((bytes) => context.decodeAudioData(bytes))
      .catch(() => {
        buffers.delete(url);
        return null;
      });
  buffers.set(url, buffer);
  return buffer;
}

/** @param {AudioContext} context @param {number} loudness */
function connectSource(context, loudness) {
  const source = context.createBufferSource();
  const gain = new GainNode(context, { gain: loudness });
  source.connect(gain).connect(context.destination);
  return { source, gain };
}

/** @param {AudioContext} context @param {string} url @param {number} loudness */
async function playOnce(context, url, loudness) {
  const asked = performance.now();
  const buffer = await load(context, url);
  if (!buffer || performance.now() - asked > TOO_LATE_MS) return;
  const { source } = connectSource(context, loudness);
  source.buffer = buffer;
  source.start();
}

export function stopHiss() {
  hiss?.source.stop();
  hiss = null;
}

/** @param {FrameMessage} frame @param {string} hissUrl */
export function playSounds(frame, hissUrl) {
  if (!audio || !sounding || document.hidden) return stopHiss();
  for (const [url, gain] of frame.sounds) playOnce(audio, url, gain);
  if (!frame.hiss || hiss?.url !== hissUrl) stopHiss();
  if (!frame.hiss) return;
  if (!hiss) {
    const { source } = (hiss = { url: hissUrl, ...connectSource(audio, 0) });
    source.loop = true;
    source.start();
    load(audio, hissUrl).then((buffer) => (source.buffer = buffer));
  }
  hiss.gain.gain.setTargetAtTime(frame.hiss[0], audio.currentTime, GLIDE);
  hiss.source.playbackRate.setTargetAtTime(frame.hiss[1], audio.currentTime, GLIDE);
}
