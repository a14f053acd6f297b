// Loaded first, it gives the page's modules their product description without a browser.

import { readFileSync } from "node:fs";

const textContent = readFileSync(process.env.EDGE_COACH_PRODUCT, "utf8");
globalThis.document = { getElementById: () => ({ textContent }) };
