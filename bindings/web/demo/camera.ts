/** The user's camera, which is on only between `start` and `stop`. */
export class Camera {
  readonly video = Object.assign(document.createElement("video"), { muted: true, playsInline: true });
  #stream?: MediaStream;

  get isOn(): boolean {
    return this.#stream !== undefined;
  }

  /** Calls `onFrame` whenever `video` has a new picture. */
  async start(onFrame: () => void): Promise<void> {
    if (!isSecureContext) throw new Error("browsers allow it only over HTTPS or on localhost");
    const wanted = { width: 640, height: 480, facingMode: "user" };
    const stream = await navigator.mediaDevices.getUserMedia({ video: wanted });
    this.stop();
    this.video.srcObject = this.#stream = stream;
    const next = () => {
      if (this.#stream !== stream) return;
      this.video.requestVideoFrameCallback(next);
      onFrame();
    };
    this.video.requestVideoFrameCallback(next);
    await this.video.play();
  }

  stop(): void {
    this.#stream?.getTracks().forEach((track) => track.stop());
    this.#stream = undefined;
  }
}
