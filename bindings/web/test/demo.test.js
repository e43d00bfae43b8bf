// The built demo page, used as a visitor would use it. The tests share the page, in order.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { openDemo } from "./browser.js";
import { PHOTO, astronaut, greyVideo } from "./pictures.js";

// The camera shows the upper half of the photo twice.
const half = astronaut().data.subarray(0, 512 * 240);
const folder = mkdtempSync(join(tmpdir(), "klboost-"));
const clip = join(folder, "twins.y4m");
writeFileSync(clip, greyVideo({ data: Buffer.concat([half, half]), width: 512, height: 480 }));

const { page, url, requests, close } = await openDemo([
  "--use-fake-ui-for-media-stream",
  "--use-fake-device-for-media-stream",
  `--use-file-for-fake-video-capture=${clip}`,
]);
after(() => close().finally(() => rmSync(folder, { recursive: true })));

/** @type {(id: string, text: RegExp) => Promise<void>} */
const shows = (id, text) => page.locator(`#${id}`, { hasText: text }).waitFor();

/** @type {(id: string, name: string, buffer: Buffer) => Promise<void>} */
const choose = (id, name, buffer) => page.setInputFiles(`#${id}`, { name, mimeType: "", buffer });

test("opens with the sample's face outlined and timed", async () => {
  await shows("found", /^1$/);
  await shows("time", /^\d+\.\d$/);
  const outlined = await page.evaluate(() => {
    const context = document.querySelector("canvas")?.getContext("2d");
    const pixels = new Uint32Array(context?.getImageData(160, 40, 130, 160).data.buffer ?? []);
    return pixels.filter((pixel) => pixel === 0xff97dc3d).length;
  });
  assert.ok(outlined > 200, `${outlined} pixels of the outline's colour`);
});

test("finds the faces that the camera sees", async () => {
  await page.click("#camera");
  await shows("found", /^2$/);
  await shows("camera", /Stop/);
});

test("a dropped photo takes the camera's place", async () => {
  const dataTransfer = await page.evaluateHandle((bytes) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(bytes)], "photo.jpg"));
    return transfer;
  }, Array.from(PHOTO));
  await page.dispatchEvent("#stage", "drop", { dataTransfer });
  await shows("found", /^1$/);
  await shows("camera", /Start/);
});

test("names a file that it cannot use, and then loads a model", async () => {
  await choose("photo", "<b>notes.jpg", Buffer.from("notes"));
  await shows("problem", /^<b>notes\.jpg: /);
  await choose("model", "photo.klb", PHOTO);
  await shows("problem", /not a klboost model/);

  await page.locator("#min-score").fill("1");
  await shows("found", /^0$/);
  await choose("model", "own.klb", readFileSync(new URL("../dist/face.klb", import.meta.url)));
  await shows("found", /^1$/);
  assert.equal(await page.textContent("#problem"), "");
});

test("has asked for nothing but its own files", () => {
  const own = new RegExp(`^GET ${url}([a-z]+\\.[a-z]+)?$`);
  assert.deepEqual(requests.filter((request) => !own.test(request)), []);
  assert.ok(requests.includes(`GET ${url}klboost.wasm`));
});
