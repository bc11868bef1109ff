import * as vscode from "vscode";
import type { Found, Place } from "./api";
import type { Backend } from "./backend";
import type { Project } from "./project";
import { complain, plain, reveal } from "./say";

/** Searches as the user types. */
export function pickSymbol(backend: Backend, kind: string, placeholder: string): Promise<Found | undefined> {
  const picker = vscode.window.createQuickPick<vscode.QuickPickItem & { found: Found }>();
  picker.placeholder = placeholder;
  picker.onDidChangeValue(async (query) => {
    picker.busy = true;
    try {
      const { symbols } = query.trim() ? await backend.ask("searchSymbols", { query: query.slice(0, 100), kind: [kind], limit: 100 }) : { symbols: [] };
      if (query === picker.value) {
        picker.busy = false;
        picker.items = symbols.map((found) => ({
          found, alwaysShow: true, label: plain(found.name), description: plain([found.model, found.detail, found.module].filter(Boolean).join(" · ")),
        }));
      }
    } catch (error) {
      picker.hide();
      void complain((error as Error).message);
    }
  });
  picker.show();
  return new Promise<Found | undefined>((resolve) => {
    picker.onDidAccept(() => picker.selectedItems[0] && resolve(picker.selectedItems[0].found));
    picker.onDidHide(() => resolve(undefined));
  }).finally(() => picker.dispose());
}

export async function goTo(backend: Backend, kind: string, placeholder: string): Promise<void> {
  const found = await pickSymbol(backend, kind, placeholder);
  if (found) {
    await reveal(found.path, found.line);
  }
}

export async function methodChain(project: Project, given?: { model?: string; method?: string }): Promise<void> {
  const { backend } = project;
  const around = await project.atCursor();
  let { model, method } = given?.method ? given : around;
  if (!model || !method) {
    ({ model, name: method } = (await pickSymbol(backend, "method", "A method, such as: sale.order action_confirm")) ?? { model: undefined, name: undefined });
  }
  if (!model || !method) {
    return;
  }
  // The database knows nothing of an addon that is not installed.
  const module = project.addon(around.module ?? "")?.installed === false && around.model === model ? around.module : undefined;
  const { chain } = await backend.ask("methodChain", { model, method, module });
  const items = chain.map((link, number): vscode.QuickPickItem & Place => ({
    ...link,
    label: plain(`${number + 1}. ${link.module}`),
    description: plain(`${link.class_name} · ${link.reached ? (link.calls_super ? "calls super" : "ends here") : "never reached"}`),
  }));
  const chosen = await vscode.window.showQuickPick(items, { title: plain(`${model}.${method}(), in the order of the calls`) });
  if (chosen) {
    await reveal(chosen.path, chosen.line);
  }
}
