/** One HTML file that holds a live figure and all that it needs. Needs no DOM. */

import { escapeHtml } from "./html.ts";

export interface Standalone {
  /** The scenario. */
  text: string;
  title: string;
  /** The text of twoscale-figure.js. */
  script: string;
  /** The bytes of twoscale.wasm. */
  wasm: Uint8Array;
  /** The scenario's link in a playground, which the figure then leads to. */
  link?: string;
}

/** The file may run what it holds, and request nothing. */
const POLICY =
  "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval'; worker-src blob:; style-src 'unsafe-inline'";

function base64(bytes: Uint8Array): string {
  let binary = "";
  for (let at = 0; at < bytes.length; at += 8192)
    binary += String.fromCharCode(...bytes.subarray(at, at + 8192));
  return btoa(binary);
}

export function standaloneHtml({ text, title, script, wasm, link = "" }: Standalone): string {
  // Either of these would end the script element early, or keep it from ending.
  const inlined = script.replace(/<(?=\/script|!--)/gi, "\\x3c");
  return `<!doctype html>
<html lang="en" data-state="loading">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>${escapeHtml(title || "twoscale")}</title>
<style>body { margin: 0 } twoscale-figure { height: 100vh }</style>
</head>
<body>
<noscript>This figure simulates in your browser, so it needs JavaScript.</noscript>
<twoscale-figure playground="${escapeHtml(link)}" scenario="${escapeHtml(text)}"></twoscale-figure>
<script>
addEventListener("twoscale-state", (event) => (document.documentElement.dataset.state = event.detail));
globalThis.twoscaleWasm = "${base64(wasm)}";
</script>
<script>${inlined}</script>
</body>
</html>
`;
}
