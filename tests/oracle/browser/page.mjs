// These functions are sent to the page as text, so each can use only what it holds and the page's globals.

// Runs before the page's own scripts, and sorts each error that the page gives into faults and others.
export function watchErrors() {
  const { document, localStorage, sessionStorage } = globalThis;
  localStorage.clear();
  sessionStorage.clear();
  const ofLoader = /^The following modules|Could not (get content for|find) \S*\/|File \S+ does not exist/;
  const ofTemplate = /Missing (\(\w+\) parent )?template|Failed to compile|cannot be located in|Invalid XML template/;
  const describe = (error) => (error?.cause ? `${error} Cause: ${describe(error.cause)}` : String(error));
  const watched = (globalThis.watched = { faults: [], others: [], uncaught: false });
  const note = (message, inBundle) => {
    // The judge blocks service workers.
    if (message.startsWith("Service worker registration failed")) return;
    const isFault = inBundle || ofLoader.test(message) || ofTemplate.test(message);
    (isFault ? watched.faults : watched.others).push(message);
  };
  console.error = (...parts) => note(parts.map(describe).join(" "), false);
  globalThis.addEventListener("error", (event) => {
    watched.uncaught = true;
    note(describe(event.error ?? event.message), document.readyState === "loading");
  });
  globalThis.addEventListener("unhandledrejection", (event) => {
    watched.uncaught = true;
    note(describe(event.reason), false);
  });
}

// Waits until the web client has started or has given an error.
export async function awaitStart(patience) {
  const { watched, odoo } = globalThis;
  const deadline = Date.now() + patience;
  const pause = () => new Promise((resolve) => setTimeout(resolve, 20));
  while (!odoo?.isReady && !watched.uncaught && watched.faults.length === 0 && Date.now() < deadline) await pause();
  // A rejected promise is reported in a later task.
  await pause();
  return { faults: watched.faults, others: watched.others, started: Boolean(odoo?.isReady) };
}

// Compiles those of the named templates that exist, and that of each component which the addon exports.
export function compileTemplates({ addon, templates }) {
  const { odoo, owl } = globalThis;
  const modules = odoo?.loader?.modules;
  if (!modules || !owl) return [];
  // The web client may not have started, so this is another application with the same templates.
  const app = new owl.App(owl.Component, {
    getTemplate: modules.get("@web/core/templates")?.getTemplate,
    templates: modules.get("@web/core/assets")?.templates,
    customDirectives: modules.get("@web/env")?.customDirectives,
    globalValues: modules.get("@web/env")?.globalValues,
  });
  const faults = [];
  const compile = (name, mayBeMissing) => {
    try {
      app.getTemplate(name);
    } catch (error) {
      const isMissing = String(error?.message).startsWith("Missing template");
      if (!(isMissing && mayBeMissing)) faults.push(`Compiling "${name}": ${error}`);
    }
  };
  // Odoo itself reports a missing parent, and the name of an extension is not that of a template.
  for (const name of templates ?? []) compile(name, true);
  for (const [name, exported] of modules) {
    if (!name.startsWith(`@${addon}/`) && !name.startsWith(`${addon}.`)) continue;
    const values = Reflect.ownKeys(Object(exported)).map((key) => exported[key]);
    for (const value of [exported, ...values]) {
      if (value?.prototype instanceof owl.Component) compile(value.template, false);
    }
  }
  return faults;
}
