// Stored words and figures, as a therapist would say them.

import { PRODUCT } from "../product.js";
import { isKnown } from "./arithmetic.js";

export const UNKNOWN = "unknown";

export const PATTERN_NAMES = {
  trunk_forward: "Forward lean",
  trunk_rotation: "Trunk rotation",
  shoulder_elevation: "Shoulder hike",
  other: "Side or back lean",
};

export const REST_CHANGE_NAMES = { slouched: "From a slouch", seat_moved: "Seat moved" };

export const DOSE_CHANGE_NAMES = {
  grown: "a good day",
  pain: "pain",
  tired: "tiredness",
  compensating: "growing compensation",
  unfinished: "an unfinished day",
  absence: "days away",
  ceiling: "your ceiling",
};

export const THRESHOLDS = {
  forward_deg: { title: "Forward lean", unit: "°" },
  rotation_deg: { title: "Trunk rotation", unit: "°" },
  hike_cm: { title: "Shoulder hike", unit: " cm" },
  elevation_cm: { title: "Whole shoulder rise", unit: " cm" },
  tilt_deg: { title: "Side lean", unit: "°" },
  backward_deg: { title: "Back lean", unit: "°" },
};

const SETTING_NAMES = {
  patient: "Patient code",
  side: "Arm",
  days: "Days",
  name: "Exercise",
  sets: "Sets",
  repetitions: "Repetitions",
  max_sets: "Ceiling of sets",
  max_repetitions: "Ceiling of repetitions",
  max_target_percent: "Furthest target (%)",
  extra_rounds: "Extra rounds a day",
  goal: "The patient's goal",
  message: "Your message",
  visitors: "Let visitors try it",
  rest_s: "Rest (s)",
  view: "Camera view",
  target_percent: "Target (%)",
  "feedback.schedule": "Prompts",
  "feedback.success_percent": "A good day (%)",
  "feedback.days_per_step": "Good days per step",
  "feedback.rarest": "Rarest prompt",
  "phones.emergency": "Emergency number",
  "phones.therapist": "Therapist's number",
  shoulder_width_cm: "Shoulder width (cm)",
  neglected_side: "Neglected side",
  visual_side: "Sees best at",
  enabled: "Offer it",
  every_days: "Days between",
  "face.short": "Only brows, eyes and smile",
  volume_percent: "Volume (%)",
  ...Object.fromEntries(
    Object.entries(THRESHOLDS).map(([key, { title, unit }]) => [
      `thresholds.${key}`,
      `${title} (${unit.trim()})`,
    ]),
  ),
};

export const STOP_NAMES = {
  pain: "pain",
  tired: "tiredness",
  warning_signs: "warning signs",
  unwell: "feeling unwell",
  skipped: "skipped",
  stopped: "no reason given",
  left: "walked away",
  camera_fault: "camera fault",
  interrupted: "interrupted",
  too_hard: "too hard, no movement seen",
  no_helper: "no helper",
  stepped_off: "stepped off",
  board_lost: "board lost",
  poor_view: "no good view",
};

export const HEALTH_NAMES = {
  buttons_dead: "Buttons not working",
  model_missing: "Pose model missing",
  tv_off: "TV off",
  disk_full: "Storage full, results not saved",
  disk_read_only: "Storage faulty, results not saved",
  under_voltage: "Weak power supply",
  coral_lost: "Accelerator lost",
  clock_unset: "Clock not set",
  log: "Warning",
};

export function sentenceCase(word) {
  const words = String(word).replaceAll("_", " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export function nameIn(names, key) {
  return names[key] ?? sentenceCase(key);
}

export function settingName(path) {
  return SETTING_NAMES[path] ?? nameIn(SETTING_NAMES, path.split(".").pop());
}

export function checkUpTitle(name) {
  return name.endsWith("test") ? sentenceCase(name) : `${sentenceCase(name)} check-up`;
}

export function exerciseTitle(name) {
  return PRODUCT.exercises[name]?.title ?? sentenceCase(name);
}

export function figure(value, digits = 0, unit = "") {
  return isKnown(value)
    ? value
        .toFixed(digits)
        .replace(/^-(?=[0.]*$)/, "")
        .replace("-", "−") + unit
    : UNKNOWN;
}

/** A share as a percentage. Rounding never turns some into none, or most into all. */
export function percent(share) {
  if (share > 0 && share < 0.005) return "<1%";
  if (share >= 0.995 && share < 1) return ">99%";
  return isKnown(share) ? figure(100 * share, 0, "%") : UNKNOWN;
}

export function whole(number) {
  return number.toLocaleString("en-GB");
}

export function counted(number, noun) {
  return `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;
}

export function durationText(seconds) {
  const minutes = Math.round(seconds / 60);
  if (seconds < 90) return `${Math.round(seconds)}\u00A0s`;
  return minutes < 120 ? `${minutes}\u00A0min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
