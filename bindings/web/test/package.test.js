// The built package in Node, against the command. Set KLBOOST if that is not on PATH.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Detector } from "klboost";
import { astronaut, greyVideo } from "./pictures.js";

const detector = await Detector.load();
const grey = astronaut();
const faceModel = readFileSync(new URL("../dist/face.klb", import.meta.url));

test("finds what the command finds, with the very same scores", () => {
  const words = ["detect", "-", "--min-score", "0", "--quarter-turns"];
  const options = { input: greyVideo(grey), encoding: /** @type {const} */ ("utf8") };
  const printed = JSON.parse(execFileSync(process.env.KLBOOST ?? "klboost", words, options));
  const found = detector.detect(grey, { minScore: 0, quarterTurns: true });
  assert.ok(found.length > 1, "weak candidates make the comparison sharp");
  assert.equal(found.length, printed.detections.length);
  /** @param {import("klboost").Detection} detection */
  const measures = ({ x, y, width, height, angle, landmarks }) =>
    [x, y, width, height, angle].concat(Object.values(landmarks).flat());
  found.forEach((own, index) => {
    const theirs = printed.detections[index];
    assert.equal(own.score, theirs.score);
    // The command prints tenths.
    const gaps = measures(own).map((value, at) => Math.abs(value - Number(measures(theirs)[at])));
    assert.ok(Math.max(...gaps) < 0.051, `${gaps}`);
  });
});

test("RGBA gives what grey gives, and options last for one call", () => {
  const data = new Uint8ClampedArray([...grey.data].flatMap((value) => [value, value, value, 255]));
  const expected = detector.detect(grey);
  assert.equal(expected.length, 1);
  assert.deepEqual(detector.detect(grey, { minSize: "40%" }), []);
  assert.deepEqual(detector.detect(grey, { maxSize: 40 }), []);
  assert.deepEqual(detector.detect({ ...grey, data }), expected);
});

test("a model is loaded from bytes, unless it is damaged", async () => {
  const copy = await Detector.load({ model: faceModel });
  assert.equal(copy.model.className, "face");
  assert.deepEqual(copy.detect(grey), detector.detect(grey));
  await assert.rejects(Detector.load({ model: faceModel.subarray(0, 999) }), /damaged/);
});

test("a bad call throws, and leaves the detector usable", () => {
  assert.throws(() => detector.detect({ ...grey, width: 100 }), RangeError);
  assert.throws(() => detector.detect(grey, { minScore: 50 }), /probability/);
  assert.throws(() => detector.detect(grey, { minScore: Number.NaN }), RangeError);
  assert.throws(() => detector.detect(grey, { minSize: -1 }), /a size is/);
  // @ts-expect-error
  assert.throws(() => detector.detect(grey, { min_size: 40 }), /unknown field `min_size`/);
  // @ts-expect-error
  assert.throws(() => detector.detect({ width: 9, height: 9 }), /getImageData/);
  assert.equal(detector.detect(grey).length, 1);
});
