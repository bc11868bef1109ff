import * as vscode from "vscode";
import type { CombinedView } from "./api";
import { pickSymbol } from "./navigate";
import type { Project } from "./project";
import { locationOf } from "./say";

const scheme = "oduit-view";

/** Combined views, as read-only documents in which an element leads to its source. */
export class CombinedViews implements vscode.Disposable {
  private readonly shown = new Map<string, CombinedView>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly registrations = vscode.Disposable.from(
    this.changed,
    vscode.workspace.registerTextDocumentContentProvider(scheme, { onDidChange: this.changed.event, provideTextDocumentContent: (uri) => this.shown.get(uri.path)?.arch }),
    vscode.languages.registerDefinitionProvider({ scheme }, {
      provideDefinition: ({ uri }, { line }) => {
        const node = this.shown.get(uri.path)?.nodes.find(({ arch_line }) => arch_line === line + 1);
        return [node, ...(node?.changes ?? [])].flatMap((written) => (written?.path ? [locationOf(written.path, written.line ?? 1)] : []));
      },
    }),
    vscode.languages.registerInlayHintsProvider({ scheme }, { provideInlayHints: (document) => this.hints(document) }),
  );

  constructor(private readonly project: Project) {}

  async show(): Promise<void> {
    const { project } = this;
    const around = await project.atCursor();
    const xmlid = around.view ?? (await pickSymbol(project.backend, "xmlid", "A view, such as: view_partner_form"))?.name;
    if (!xmlid) {
      return;
    }
    // Where the database lacks what the user is looking at, the source answers.
    const addon = project.addon(around.module ?? "");
    const module = around.view && addon && ["not installed", "needs update"].includes(project.stateOf(addon)) ? addon.module : undefined;
    const uri = vscode.Uri.from({ scheme, path: `/${xmlid}.xml` });
    this.shown.set(uri.path, await project.backend.ask("explainView", { xmlid, module }));
    this.changed.fire(uri);
    await vscode.window.showTextDocument(uri, { viewColumn: vscode.ViewColumn.Beside });
  }

  private hints(document: vscode.TextDocument): vscode.InlayHint[] {
    const nodes = this.shown.get(document.uri.path)?.nodes ?? [];
    return nodes.flatMap((node) => {
      const changers = [...new Set(node.changes?.map((change) => change.module ?? change.view))];
      const notes = [node.view === nodes[0]?.view ? "" : (node.module ?? node.view), changers.length > 0 ? `changed by ${changers.join(", ")}` : ""].filter(Boolean);
      if (notes.length === 0 || node.arch_line > document.lineCount) {
        return [];
      }
      return [Object.assign(new vscode.InlayHint(document.lineAt(node.arch_line - 1).range.end, notes.join(", ")), { paddingLeft: true })];
    });
  }

  dispose(): void {
    this.registrations.dispose();
  }
}

export async function dependencyGraph(project: Project, given?: { module?: string }): Promise<void> {
  const module = given?.module ?? (await project.chooseAddon());
  if (!module) {
    return;
  }
  const { diagram } = await project.backend.ask("dependencyGraph", { modules: [module], format: "svg" });
  const panel = vscode.window.createWebviewPanel("oduit.graph", `Dependencies of ${module}`, vscode.ViewColumn.Active, { enableScripts: false, localResourceRoots: [] });
  panel.webview.html = `<!DOCTYPE html><meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
    <body style="text-align: center"><p>Each addon depends on those below it that a line leads to.</p>${diagram}</body>`;
}
