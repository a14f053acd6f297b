// What `product.py` tells the page of the program: limits, defaults and names.

const PRODUCT = JSON.parse(document.getElementById("product").textContent);
const PLAN_SCHEMA = PRODUCT.planSchema;
const PLANNED_CHECK_UPS = Object.keys(PRODUCT.defaultPlan).filter((key) =>
  Object.hasOwn(PRODUCT.defaultPlan[key] ?? {}, "enabled"),
);
