import { Camera } from "./camera.js";
import { Detector, type SearchOptions, type Size } from "./klboost.js";
import { outline } from "./outline.js";

/** Larger photos are shrunk: phones refuse canvases much beyond this. */
const LONGEST_SIDE = 4096;

const element = <Kind extends HTMLElement>(id: string) => document.getElementById(id) as Kind;
const input = element<HTMLInputElement>;
const canvas = element<HTMLCanvasElement>("picture");
const context = canvas.getContext("2d", { willReadFrequently: true })!;
const camera = new Camera();

let detector: Detector;
/** The photo or the camera's latest frame, without outlines. */
let picture: ImageData | undefined;

function options(): SearchOptions {
  return {
    minScore: input("min-score").valueAsNumber,
    minSize: (element<HTMLSelectElement>("min-size").value || undefined) as Size | undefined,
    quarterTurns: input("quarter-turns").checked,
  };
}

function search(): void {
  element("min-score-value").textContent = input("min-score").valueAsNumber.toFixed(2);
  if (!picture) return;
  const start = performance.now();
  const detections = detector.detect(picture, options());
  element("time").textContent = (performance.now() - start).toFixed(1);
  element("found").textContent = String(detections.length);
  element("size").textContent = `${picture.width} × ${picture.height}`;
  context.putImageData(picture, 0, 0);
  for (const detection of detections) outline(context, detection);
}

function show(source: CanvasImageSource, width: number, height: number): void {
  const scale = Math.min(1, LONGEST_SIDE / Math.max(width, height));
  [canvas.width, canvas.height] = [Math.ceil(width * scale), Math.ceil(height * scale)];
  // The command line lays transparent parts on white too.
  context.fillStyle = "white";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(source, 0, 0, canvas.width, canvas.height);
  picture = context.getImageData(0, 0, canvas.width, canvas.height);
  search();
}

async function openPhoto(file: Blob): Promise<void> {
  const photo = await createImageBitmap(file);
  stopCamera();
  show(photo, photo.width, photo.height);
  photo.close();
}

async function openModel(file?: Blob): Promise<void> {
  detector = await Detector.load({ model: await file?.arrayBuffer() });
  element("model-name").textContent = detector.model.className;
  input("min-score").valueAsNumber = detector.model.minScore;
  search();
}

async function startCamera(): Promise<void> {
  const { video } = camera;
  await camera.start(() => show(video, video.videoWidth, video.videoHeight));
  element("camera").textContent = "Stop the camera";
}

function stopCamera(): void {
  camera.stop();
  element("camera").textContent = "Start the camera";
}

/** Runs an action, and shows why if it fails. */
async function attempt(subject: string, action: () => Promise<void> | void): Promise<void> {
  element("problem").textContent = "";
  try {
    await action();
  } catch (error) {
    element("problem").textContent = `${subject}: ${(error as Error).message}`;
  }
}

function open(file: File | undefined, isModel = file?.name.toLowerCase().endsWith(".klb")): void {
  if (file) attempt(file.name, () => (isModel ? openModel(file) : openPhoto(file)));
}

function listen(): void {
  for (const id of ["photo", "model"]) {
    input(id).onchange = () => {
      open(input(id).files?.[0], id === "model");
      // Otherwise choosing the same file again, perhaps retrained, would do nothing.
      input(id).value = "";
    };
  }
  for (const id of ["min-score", "min-size", "quarter-turns"]) element(id).oninput = search;
  element("camera").onclick = () => attempt("The camera", camera.isOn ? stopCamera : startCamera);
  document.onpaste = (event) => open(event.clipboardData?.files[0]);
  document.ondragover = document.ondragleave = document.ondrop = (event) => {
    event.preventDefault();
    document.body.classList.toggle("dragging", event.type === "dragover");
    if (event.type === "drop") open(event.dataTransfer?.files[0]);
  };
  element<HTMLFieldSetElement>("controls").disabled = false;
}

await attempt("Loading", async () => {
  await openModel();
  await openPhoto(await (await fetch("astronaut.jpg")).blob());
  // The first search runs while the browser is still optimising the module.
  search();
  listen();
});
