// For bindings.py: prints the seconds of the fastest search of the RGBA pixels on standard input.

import { buffer } from "node:stream/consumers";
import { openDemo } from "../bindings/web/test/browser.js";

const [width, height, calls] = process.argv.slice(2).map(Number);
const rgba = (await buffer(process.stdin)).toString("base64");
const { page, close } = await openDemo();

async function fastest({ rgba, width, height, calls }) {
  const detector = await (await import("./klboost.js")).Detector.load();
  const bytes = Uint8ClampedArray.from(atob(rgba), (letter) => letter.charCodeAt(0));
  const image = new ImageData(bytes, width, height);
  const times = Array.from({ length: calls }, () => {
    const start = performance.now();
    detector.detect(image);
    return performance.now() - start;
  });
  return Math.min(...times) / 1000;
}

console.log(await page.evaluate(fastest, { rgba, width, height, calls }).finally(close));
