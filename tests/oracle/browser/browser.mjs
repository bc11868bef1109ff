// node browser.mjs CHROMIUM ADDRESS DATABASE loads Odoo's web client once for each line of input.
// A line is {"addon": name, "templates": [...]}. Its answer is {"faults": [...], "others": [...], "started": boolean}.
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";
import { awaitStart, compileTemplates, watchErrors } from "./page.mjs";

const [executablePath, address, db] = process.argv.slice(2);
const patienceForStart = 30_000;
const patienceForPage = 180_000;
const unneeded = ["stylesheet", "image", "font", "media", "manifest"];

function filterRequest(route) {
  const url = new URL(route.request().url());
  if (url.origin !== address || unneeded.includes(route.request().resourceType())) return route.abort();
  // The first action would draw a whole view. It gets no answer, since a refusal would be an error.
  if (url.pathname === "/web/action/load") return undefined;
  return route.continue();
}

async function load(page, request) {
  const refusals = [];
  const noteRefusal = (response) => {
    const path = new URL(response.url()).pathname;
    if (response.status() >= 400 && (path === "/web" || path.startsWith("/web/assets/"))) {
      refusals.push(`Odoo answers ${response.status()} for ${path.split("/").at(-1)}`);
    }
  };
  page.on("response", noteRefusal);
  await page.goto(`${address}/web`, { waitUntil: "domcontentloaded", timeout: 0 });
  page.off("response", noteRefusal);
  if (refusals.length > 0) return { faults: refusals, refused: true };
  const { faults, others, started } = await page.evaluate(awaitStart, patienceForStart);
  // After a fault in loading, every template may be missing.
  if (faults.length === 0) faults.push(...(await page.evaluate(compileTemplates, request)));
  return { faults: [...new Set(faults)], others: [...new Set(others)], started };
}

// Gives undefined if the work does not end, as after a slip that makes a loop endless.
function inTime(work) {
  let timer;
  const late = new Promise((resolve) => (timer = setTimeout(resolve, patienceForPage)));
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}

const browser = await chromium.launch({
  executablePath,
  args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server", "--disable-gpu"],
});
try {
  const context = await browser.newContext({ serviceWorkers: "block" });
  await context.route(() => true, filterRequest);
  await context.addInitScript(watchErrors);
  const login = await context.request.post(`${address}/web/session/authenticate`, {
    data: { params: { db, login: "admin", password: "admin" } },
    timeout: patienceForPage,
  });
  if (!(await login.json()).result?.uid) throw new Error(`Odoo refuses the login: ${await login.text()}`);
  let page = await context.newPage();
  for await (const line of createInterface({ input: process.stdin })) {
    const verdict = await inTime(load(page, JSON.parse(line)));
    if (!verdict) {
      await page.close();
      page = await context.newPage();
    }
    console.log(JSON.stringify(verdict ?? { others: ["The page hangs."] }));
  }
} finally {
  await browser.close();
}
