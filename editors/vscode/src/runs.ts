import * as vscode from "vscode";
import { wordsOf } from "./api";
import type { Project } from "./project";
import { complain, plain, reveal } from "./say";

/** Installs or updates an addon, once the user has seen the plan and agreed. */
export async function loadAddon(project: Project, given?: { module?: string }): Promise<void> {
  const { backend } = project;
  const module = given?.module ?? (await project.chooseAddon());
  if (!module) {
    return;
  }
  await vscode.workspace.saveAll(false);
  const plan = await backend.ask("planLoad", { module });
  const [button, method, done] = plan.action === "install" ? (["Install", "installModule", "installed"] as const) : (["Update", "updateModule", "updated"] as const);
  if ((await vscode.window.showWarningMessage(plan.question, { modal: true, detail: plan.effects.join("\n") }, button)) !== button) {
    return;
  }
  const outcome = await backend.send(method, { module, allow_mutation: true, allow_data_loss: plan.loses_data });
  await project.refresh();
  // The first warning says what was lost, and how to put it back.
  if (outcome.data.data_loss?.saved_to) {
    void vscode.window.showWarningMessage(plain(outcome.warnings[0] ?? ""));
  }
  if (outcome.success) {
    void vscode.window.showInformationMessage(plain(`${module} is ${done}.`));
    return;
  }
  const log = outcome.data.log_file;
  void complain(wordsOf(outcome), ...(log ? ["Show Log"] : [])).then((chosen) => (chosen && log ? reveal(log, 1) : undefined));
}
