/** A line of progress on a terminal, for runs that take long. */

import type { Progress } from "../api/node.ts";
import { duration } from "../runtime/duration.ts";

const QUIET_MILLISECONDS = 1000;
const ERASE_LINE = "\r\x1b[K";

/** Runs `work`, and shows its progress on standard error if that is a terminal. */
export async function withProgress<T>(
  work: (onProgress: (progress: Progress) => void) => Promise<T>,
): Promise<T> {
  const started = performance.now();
  let shown = false;
  try {
    return await work(({ share, secondsLeft, cost }) => {
      if (!process.stderr.isTTY || performance.now() - started < QUIET_MILLISECONDS) return;
      const left = secondsLeft === null ? "" : `, about ${duration(secondsLeft)} left`;
      process.stderr.write(
        `${ERASE_LINE}${Math.floor(100 * share)}% of ${cost.toPrecision(2)} updates${left}`,
      );
      shown = true;
    });
  } finally {
    if (shown) process.stderr.write(ERASE_LINE);
  }
}
