/** Frees large buffers at once. A thread that makes little other garbage would let them pile up between collections. */

/** Smaller ones are left to the collector. */
const LARGE = 1e6;

export function discard({ buffer }: Uint8Array): void {
  if (buffer.byteLength < LARGE) return;
  const { port1: nowhere } = new MessageChannel();
  nowhere.close();
  nowhere.postMessage(null, [buffer as ArrayBuffer]);
}
