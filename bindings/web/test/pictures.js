import { readFileSync } from "node:fs";
import jpeg from "jpeg-js";

export const PHOTO = readFileSync(new URL("../../../samples/astronaut.jpg", import.meta.url));

/** The photo's green channel. */
export function astronaut() {
  const { data, width, height } = jpeg.decode(PHOTO, { useTArray: true });
  return { data: data.filter((_, index) => index % 4 === 1), width, height };
}

/**
 * One frame of YUV4MPEG2, which both the command and Chromium's fake camera read.
 * @param {import("klboost").Pixels} grey Of even size.
 */
export function greyVideo({ data, width, height }) {
  const header = `YUV4MPEG2 W${width} H${height} F15:1 Ip A1:1 C420jpeg\nFRAME\n`;
  return Buffer.concat([Buffer.from(header), Buffer.from(data), Buffer.alloc(data.length / 2, 128)]);
}
