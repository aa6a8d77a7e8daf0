/** The result of `action`, or undefined if it throws, as history and storage do in a sandbox or when full. */
export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
