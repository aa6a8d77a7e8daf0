// The few WebDriver calls that the check of other browsers needs.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

const SCRIPT_MILLISECONDS = 300_000;
const headers = { "content-type": "application/json" };

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await new Promise((closed) => probe.close(closed));
  return port;
}

/** Starts the driver at `path` and a browser with these capabilities. Its `evaluate` works as Playwright's does. */
export async function launchDriver(path, capabilities) {
  const port = await freePort();
  const driver = spawn(path, [`--port=${port}`], { stdio: "ignore" });
  async function call(method, route, body) {
    const response = await fetch(`http://127.0.0.1:${port}${route}`, {
      method,
      headers,
      body: JSON.stringify(body),
    });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${route}: ${value.message}`);
    return value;
  }
  try {
    for (let tries = 0; tries < 100 && !(await call("GET", "/status").catch(() => false)); tries++)
      await sleep(100);
    const alwaysMatch = { ...capabilities, timeouts: { script: SCRIPT_MILLISECONDS } };
    const started = await call("POST", "/session", { capabilities: { alwaysMatch } });
    const session = `/session/${started.sessionId}`;
    return {
      version: started.capabilities.browserVersion,
      goto: (url) => call("POST", `${session}/url`, { url }),
      evaluate: (work, argument = null) =>
        call("POST", `${session}/execute/sync`, {
          script: `return (${work})(arguments[0])`,
          args: [argument],
        }),
      close: () => call("DELETE", session).finally(() => driver.kill()),
    };
  } catch (error) {
    driver.kill();
    throw error;
  }
}
