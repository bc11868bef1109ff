import * as vscode from "vscode";
import type { Backend } from "./backend";
import { complain } from "./say";

const declinedKey = "runtimeDeclined";

/** Says each thing that is wrong with OdooLS once. */
export function watchOdooLS(backend: Backend, memory: vscode.Memento): vscode.Disposable {
  const told = new Set<string>();
  return backend.onDidChange(async () => {
    const { code, message = "" } = backend.odools;
    if (!code || told.has(code)) {
      return;
    }
    told.add(code);
    if (code !== "RUNTIME_MISSING") {
      if (await complain(message, "Check the Set-up")) {
        await doctor(backend);
      }
    } else if (!memory.get(declinedKey)) {
      const chosen = await vscode.window.showInformationMessage("Install OdooLS, Odoo's language server? It adds Python types to what oduit-ls knows by itself.", "Install", "Don't Ask Again");
      await (chosen === "Install" ? vscode.commands.executeCommand("oduit.installRuntime") : memory.update(declinedKey, chosen !== undefined));
    }
  });
}

interface Ended {
  stdout?: string;
  stderr?: string;
  message: string;
}

export async function installRuntime(backend: Backend): Promise<void> {
  await vscode.window.withProgress({ location: vscode.ProgressLocation.Notification, title: "Installing OdooLS", cancellable: true }, async (_, token) => {
    const abort = new AbortController();
    token.onCancellationRequested(() => abort.abort());
    await backend.execute(["install-runtime"], abort.signal).catch((ended: Ended) => {
      throw new Error(ended.stderr?.trim().split("\n").at(-1)?.replace(/^oduit-ls: /, "") || ended.message);
    });
  });
  await backend.restart();
}

export async function doctor(backend: Backend): Promise<void> {
  backend.log.appendLine(`\n${await backend.execute(["doctor"]).catch((ended: Ended) => ended.stdout || ended.stderr || ended.message)}`);
  backend.log.show();
}
