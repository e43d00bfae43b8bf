import type { Detection } from "./klboost.js";

const ACCENT = "#3ddc97";
const INK = "#10141a";

/** Draws a detection's box, score and landmarks, equally bold at any size of picture. */
export function outline(context: CanvasRenderingContext2D, detection: Detection): void {
  const { x, y, width, height, score, landmarks } = detection;
  const unit = Math.max(context.canvas.width, context.canvas.height) / 320;

  context.strokeStyle = context.fillStyle = ACCENT;
  context.lineWidth = unit;
  context.strokeRect(x, y, width, height);

  const label = score.toFixed(2);
  context.font = `600 ${7 * unit}px system-ui, sans-serif`;
  const labelWidth = context.measureText(label).width + 4 * unit;
  // In a crowd, labels wider than their boxes would hide the faces.
  if (labelWidth < width) {
    const [left, top] = [Math.max(x - unit / 2, 0), Math.max(y - 9 * unit, 0)];
    context.fillRect(left, top, labelWidth, 9 * unit);
    context.fillStyle = INK;
    context.fillText(label, left + 2 * unit, top + 7 * unit);
  }

  context.fillStyle = ACCENT;
  for (const [pointX, pointY] of Object.values(landmarks)) {
    context.beginPath();
    context.arc(pointX, pointY, Math.min(1.3 * unit, width / 25), 0, 2 * Math.PI);
    context.fill();
  }
}
