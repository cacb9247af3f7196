// One worker's life, as promises: requests out, replies in, and a watch for a worker that is stuck.

/**
 * @typedef {{method: string, args: any[], spare?: ArrayBuffer}} Request
 * @typedef {object} Reply
 * @property {any} [result]
 * @property {string} [error]
 * @property {string[]} [warnings]
 * @property {import("./playground.js").Report} [report]
 * @property {ArrayBuffer} [pixels]
 *
 * @typedef {object} Listener
 * @property {(fraction: number, label: string) => void} onProgress
 * @property {(seconds: number) => void} onSilence How long an answer has been awaited; 0 when it comes.
 * @property {(cause: string) => void} onFailure
 */

/** What a request to a worker that has been stopped rejects with. */
export class Interrupted extends Error {}

export class Engine {
  isReady = false;
  isStopped = false;
  #worker = new Worker(BUILD.worker, { type: "module" });
  /** @type {Map<number, {resolve: (reply: Reply) => void, reject: (error: Error) => void}>} */
  #awaited = new Map();
  #nextId = 0;
  #silentSeconds = 0;
  /** @type {ReturnType<typeof setInterval> | undefined} */
  #watch;
  #listener;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
    this.#worker.onmessage = ({ data }) => this.#receive(data);
    this.#worker.onerror = (event) => {
      event.preventDefault();
      // A worker that is stopped in the middle of a read reports that, long after its successor began.
      this.#receive({ failure: event.message ?? "The worker's script could not be downloaded." });
    };
  }

  /** Requests are answered in order, once Python has started. @param {Request} request
   * @returns {Promise<Reply>} */
  ask(request) {
    if (this.isStopped) return Promise.reject(new Interrupted());
    const id = this.#nextId++;
    this.#worker.postMessage({ id, ...request }, request.spare ? [request.spare] : []);
    // Counted in beats, not by the clock: a laptop that slept is not a worker that hangs.
    this.#watch ??= setInterval(() => this.#listener.onSilence(++this.#silentSeconds), 1000);
    return new Promise((resolve, reject) => this.#awaited.set(id, { resolve, reject }));
  }

  stop() {
    this.isStopped = true;
    this.#worker.terminate();
    clearInterval(this.#watch);
    for (const { reject } of this.#awaited.values()) reject(new Interrupted());
  }

  /** @param {any} message */
  #receive({ id, reply, progress, isReady, failure }) {
    if (this.isStopped) return;
    if (this.#silentSeconds) this.#listener.onSilence((this.#silentSeconds = 0));
    if (failure !== undefined) return this.#listener.onFailure(failure);
    if (reply?.isOutOfMemory) return this.#listener.onFailure("It ran out of memory.");
    if (progress) this.#listener.onProgress(progress.fraction, progress.label);
    if (isReady) this.isReady = true;
    this.#awaited.get(id)?.resolve(reply);
    this.#awaited.delete(id);
    if (this.#awaited.size === 0) {
      clearInterval(this.#watch);
      this.#watch = undefined;
    }
  }
}
