/**
 * A fast face and object detector, in WebAssembly.
 *
 * ```js
 * import { Detector } from "klboost";
 *
 * const detector = await Detector.load();
 * const faces = detector.detect(context.getImageData(0, 0, canvas.width, canvas.height));
 * ```
 *
 * @module
 */

import { Instance } from "./instance.js";

/** `ImageData`, or the same fields with one grey byte a pixel. Alpha is not looked at. */
export interface Pixels {
  readonly data: Uint8ClampedArray | Uint8Array;
  readonly width: number;
  readonly height: number;
}

/** The width of a box: pixels, or a share of the image's shorter side such as `"5%"`. */
export type Size = number | `${number}%`;

/** How to search. */
export interface SearchOptions {
  /** The narrowest box. By default the model's smallest or 2%, whichever is larger. */
  minSize?: Size;
  /** The widest box. By default an object may fill the image. */
  maxSize?: Size;
  /** The least probability to report. By default, the model's own threshold. */
  minScore?: number;
  /** Also find objects on their side or upside down, which takes four times as long. */
  quarterTurns?: boolean;
}

/** A file's bytes, or where to fetch it. */
export type Source = ArrayBuffer | Uint8Array | URL | string;

/** What to load. */
export interface LoadOptions {
  /** A model made by `klboost train`. By default, the face model in this package. */
  model?: Source;
  /** `klboost.wasm`, if it is not served beside this script. */
  wasm?: Source;
}

/** One object. Its box is in pixels from the top left corner, and may reach outside the image. */
export interface Detection {
  x: number;
  y: number;
  width: number;
  height: number;
  /** The probability that this is an object. */
  score: number;
  /** Roll in degrees, clockwise on screen. */
  angle: number;
  /** Points by name. Faces have `left_eye`, `right_eye`, `nose`, `mouth_left`, `mouth_right`. */
  landmarks: Record<string, [x: number, y: number]>;
}

/** What a model says of itself. */
export interface ModelFacts {
  /** What it finds, such as `face`. */
  readonly className: string;
  readonly landmarkNames: readonly string[];
  /** The least probability reported by default. */
  readonly minScore: number;
  /** The width in pixels of the smallest objects searched for by default. */
  readonly minSize: number;
}

/** Finds a model's objects in images. It needs no freeing. */
export class Detector {
  readonly model: ModelFacts;
  readonly #instance: Instance;

  private constructor(instance: Instance, model: Uint8Array) {
    this.#instance = instance;
    this.model = instance.ask(model, (calls) => calls.load());
  }

  /** Rejects if a file cannot be fetched, or the model is not an intact klboost model. */
  static async load(options: LoadOptions = {}): Promise<Detector> {
    // Bundlers find the two files by these very expressions.
    const [module, model] = await Promise.all([
      read(options.wasm ?? new URL("./klboost.wasm", import.meta.url)).then(WebAssembly.compile),
      read(options.model ?? new URL("./face.klb", import.meta.url)),
    ]);
    return new Detector(await Instance.of(module), model);
  }

  /**
   * The objects in an image, the most probable first.
   *
   * Throws if an option is unknown or out of range, or the bytes do not fit the image's size.
   */
  detect(image: Pixels, options: SearchOptions = {}): Detection[] {
    const { data, width, height } = image;
    if (!ArrayBuffer.isView(data) || data.BYTES_PER_ELEMENT !== 1) {
      throw new TypeError("expected 8-bit ImageData: draw on a canvas and call getImageData");
    }
    const depth = data.length / (width * height);
    if (!Number.isInteger(width) || !Number.isInteger(height) || (depth !== 1 && depth !== 4)) {
      throw new RangeError(`${data.length} bytes are not a ${width}x${height} RGBA or grey image`);
    }
    this.#configure(options);
    return this.#instance.ask(data, (calls) => calls.detect(width, height, Number(depth === 1)));
  }

  #configure(options: SearchOptions): void {
    // JSON would turn it into null, which asks for the default.
    if (Number.isNaN(options.minScore)) throw new RangeError("minScore is not a number");
    const sizes = { minSize: options.minSize?.toString(), maxSize: options.maxSize?.toString() };
    const json = new TextEncoder().encode(JSON.stringify({ ...options, ...sizes }));
    this.#instance.ask(json, (calls) => calls.configure());
  }
}

async function read(source: Source): Promise<Uint8Array<ArrayBuffer>> {
  if (typeof source !== "string" && !(source instanceof URL)) return new Uint8Array(source);
  // Node cannot fetch a file. Asking for its module in this way keeps bundlers from looking for it.
  const files = globalThis.process?.getBuiltinModule?.("node:fs/promises");
  if (files && !/^(https?|data|blob):/.test(source.toString())) return files.readFile(source);
  const response = await fetch(source);
  if (!response.ok) throw new Error(`${source}: ${response.status} ${response.statusText}`);
  return new Uint8Array(await response.arrayBuffer());
}
