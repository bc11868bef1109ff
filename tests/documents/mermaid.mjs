// node mermaid.mjs CHROMIUM reads a JSON list of diagrams, and prints for each what Mermaid shows of it, or its error.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { chromium } from "playwright-core";

const browser = await chromium.launch({ executablePath: process.argv[2], args: ["--host-resolver-rules=MAP * ~NOTFOUND"] });
const page = await browser.newPage();
await page.addScriptTag({ path: createRequire(import.meta.url).resolve("mermaid/dist/mermaid.min.js") });
console.log(JSON.stringify(await page.evaluate(async ({ diagrams }) => {
  const { mermaid, document } = globalThis;
  const results = [];
  for (const diagram of diagrams) {
    try {
      await mermaid.parse(diagram);
      // Drawing is slow, so only what has escapes in it is drawn.
      document.body.innerHTML = diagram.includes("#") ? (await mermaid.render(`d${results.length}`, diagram)).svg : "";
      results.push({ labels: [...document.querySelectorAll(".nodeLabel, text")].map((label) => label.textContent) });
    } catch (error) {
      results.push({ error: String(error) });
    }
  }
  return results;
}, { diagrams: JSON.parse(readFileSync(0, "utf8")) })));
await browser.close();
