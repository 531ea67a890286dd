// Usage: node compare.js ONE.png OTHER.png
// Fails if more than one pixel in a hundred differs between two pictures.

import { readFileSync } from "node:fs";

import { PNG } from "pngjs";

import { difference } from "./browser.js";

const [one, other] = process.argv.slice(2).map((file) => PNG.sync.read(readFileSync(file)));
const share = difference(one, other);
console.log(`${(share * 100).toFixed(2)}% of the pixels differ`);
process.exitCode = Number(share > 0.01);
