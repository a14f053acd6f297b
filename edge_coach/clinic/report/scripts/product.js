// What `product.py` tells the page of the program: limits, defaults and names.

export const PRODUCT = JSON.parse(document.getElementById("product").textContent);
export const PLAN_SCHEMA = PRODUCT.planSchema;
export const WEEK_DAYS = PRODUCT.days.week;
export const RECENT_DAYS = PRODUCT.days.recent;
export const PLANNED_CHECK_UPS = Object.keys(PRODUCT.defaultPlan).filter((key) =>
  Object.hasOwn(PRODUCT.defaultPlan[key] ?? {}, "enabled"),
);
