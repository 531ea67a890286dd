// Usage: node compare.js ONE.png OTHER.png
// Fails if two pictures differ. Two renderers round edges differently, so 2% of the pixels may differ from
// the one in their place, but only 0.2% from all those around it.

import { readFileSync } from "node:fs";

import { PNG } from "pngjs";

import { difference } from "./browser.js";

const [one, other] = process.argv.slice(2).map((file) => PNG.sync.read(readFileSync(file)));
const [plain, offEdges] = [0, 1].map((reach) => difference(one, other, reach) * 100);
console.log(`${plain.toFixed(2)}% of the pixels differ, and ${offEdges.toFixed(2)}% from all around them`);
process.exitCode = Number(plain > 2 || offEdges > 0.2);
