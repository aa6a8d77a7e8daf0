/** Yielding to waiting messages, without the 4 ms that browsers add to nested timers. */

function throughChannel(): (action: () => void) => void {
  const waiting: (() => void)[] = [];
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => waiting.shift()?.();
  return (action) => {
    waiting.push(action);
    port2.postMessage(null);
  };
}

/** Runs `action` after the messages that have already arrived. In Node, an open channel would keep the process alive. */
export const defer: (action: () => void) => void =
  (globalThis as { setImmediate?: (action: () => void) => void }).setImmediate ?? throughChannel();
