// The built demo page in headless Chromium. Set CHROMIUM if it is not on PATH.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { serve } from "../serve.js";

function findChromium() {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((path) => join(path, "chromium"));
  const found = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!found) throw new Error("there is no chromium on PATH, and CHROMIUM is not set");
  return found;
}

/** @param {string[]} flags More of Chromium's. */
export async function openDemo(flags = []) {
  const args = ["--disable-gpu", "--disable-quic", ...flags];
  const browser = await chromium.launch({ executablePath: findChromium(), args });
  const { server, url } = await serve(0);
  const page = await browser.newPage({ viewport: { width: 1100, height: 760 } });
  /** @type {string[]} */
  const requests = [];
  page.on("request", (request) => requests.push(`${request.method()} ${request.url()}`));
  await page.goto(url);
  await page.locator("#camera:enabled").waitFor();
  return { page, url, requests, close: () => browser.close().finally(() => server.close()) };
}
