// For everything.py: finds the faces in a file of square RGBA pixels.

import { readFileSync } from "node:fs";
import { Detector } from "../../bindings/web/dist/klboost.js";

const data = readFileSync(process.argv[2]);
const side = Math.sqrt(data.length / 4);
console.log((await Detector.load()).detect({ data, width: side, height: side }));
