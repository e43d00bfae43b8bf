// One instance of the WebAssembly module. `lib.rs` is the other half, and describes the calls.

interface Calls {
  load(): number;
  configure(): number;
  detect(width: number, height: number, isGrey: number): number;
}

interface Exports extends Calls {
  memory: WebAssembly.Memory;
  input(length: number): number;
  reply_length(): number;
}

export class Instance {
  readonly #exports: Exports;

  private constructor(instance: WebAssembly.Instance) {
    this.#exports = instance.exports as unknown as Exports;
  }

  static async of(module: WebAssembly.Module): Promise<Instance> {
    return new Instance(await WebAssembly.instantiate(module));
  }

  /** Hands `bytes` to one of the module's functions, and returns its reply or throws its error. */
  ask<Reply>(bytes: Uint8Array | Uint8ClampedArray, call: (calls: Calls) => number): Reply {
    this.#view(this.#exports.input(bytes.length), bytes.length).set(bytes);
    const json = this.#view(call(this.#exports), this.#exports.reply_length());
    const reply: { Ok: Reply } | { Err: string } = JSON.parse(new TextDecoder().decode(json));
    if ("Err" in reply) throw new Error(reply.Err);
    return reply.Ok;
  }

  /** Made anew each time, since memory that grows leaves older views empty. */
  #view(address: number, length: number): Uint8Array {
    // An address above 2 GiB arrives as a negative number.
    return new Uint8Array(this.#exports.memory.buffer, address >>> 0, length);
  }
}
