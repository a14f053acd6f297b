// Plays one repetition from its keypoints.

import { isKnown } from "../base/arithmetic.js";
import { el, fill, svg } from "../base/dom.js";
import { actions, badge, button, checkbox, note } from "../base/widgets.js";
import { figure, PATTERN_NAMES } from "../base/wording.js";
import { PRODUCT } from "../product.js";
import { unpackTrace } from "../records/traces.js";
import { skeletonShapes, viewBoxOf } from "./skeleton.js";

const SLOW_SPEED = 0.33;
const NONE_STORED =
  "No replay is stored. The device keeps those of its newest repetitions, and one of each earlier session.";

/** `traces` is the promise of the session's. */
export async function replayOf(traces, session, repetition, isPlaying) {
  try {
    const packed = (await traces).get(repetition.id);
    if (!packed) return el("p", {}, NONE_STORED);
    const frames = await unpackTrace(packed);
    return viewBoxOf(frames) ? player(frames, session.side, isPlaying) : el("p", {}, "Nobody was seen.");
  } catch (error) {
    return el("p", { class: "message alert" }, `The replay cannot be opened. ${error.message}`);
  }
}

/** The replay with its controls. Paused, it opens in the middle of the compensation, or else halfway. */
function player(frames, side, isPlaying) {
  const { size, box } = viewBoxOf(frames);
  const picture = svg("svg", { class: "skeleton", viewBox: box, role: "img", "aria-label": "Stick figure" });
  const caption = el("p", { class: "badges" });
  const slider = el("input", { type: "range", max: frames.length - 1, "aria-label": "Moment" });
  const slow = checkbox("Slowly");
  let timer = null;
  const show = (index) => {
    slider.value = index;
    fill(picture, skeletonShapes(frames, index, side, size));
    fill(caption, el("b", {}, figure(frames[index].timeS, 1, " s")), frameBadges(frames[index]));
  };
  const pause = () => {
    clearTimeout(timer);
    timer = null;
    toggle.textContent = "Play";
  };
  const playFrom = (index) => {
    show(index);
    if (index + 1 === frames.length || (timer && !picture.isConnected)) return pause();
    const waitMs =
      (1000 * (frames[index + 1].timeS - frames[index].timeS)) / (slow.control.checked ? SLOW_SPEED : 1);
    timer = setTimeout(() => playFrom(index + 1), waitMs);
    toggle.textContent = "Pause";
  };
  const toggle = button("Play", () =>
    timer ? pause() : playFrom((slider.valueAsNumber + 1) % frames.length),
  );
  slider.oninput = () => {
    pause();
    show(slider.valueAsNumber);
  };
  if (isPlaying) playFrom(0);
  else show(openingFrame(frames));
  const key = `As the camera saw it. The thick arm is the ${side} one, and the pale figure is the start.`;
  return [picture, caption, timeline(frames, slider), actions(toggle, slow), note(key)];
}

function openingFrame(frames) {
  const all = [...frames.keys()];
  const faulty = all.filter((index) => Object.values(frames[index].labels).some(Boolean));
  const among = faulty.length ? faulty : all;
  return among[among.length >> 1];
}

function frameBadges({ labels }) {
  const faults = PRODUCT.patterns.filter((pattern) => labels[pattern]);
  if (faults.length) return faults.map((pattern) => badge("caution", PATTERN_NAMES[pattern]));
  return Object.values(labels).some(isKnown) ? badge("good", "None seen") : badge("unknown", "Not judged");
}

/** A lane for each pattern: a thick bar where it shows, a thin line where it does not, and a gap where unjudged. */
function timeline(frames, slider) {
  const lane = (pattern) => {
    const cells = frames.map(({ labels }) =>
      el("i", { class: { 0: "clean", 1: "faulty" }[labels[pattern]] }),
    );
    return [el("small", {}, PATTERN_NAMES[pattern]), el("span", { "aria-hidden": "true" }, cells)];
  };
  return el("div", { class: "timeline" }, el("small", {}, "Moment"), slider, PRODUCT.patterns.map(lane));
}
