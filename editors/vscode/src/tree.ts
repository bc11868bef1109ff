import * as vscode from "vscode";
import type { Addon, Leaf } from "./api";
import type { Project } from "./project";
import { locationOf, plain } from "./say";

class Item extends vscode.TreeItem {
  /** Of an addon; commands read it. */
  module: string | undefined;

  constructor(id: string, label: string, icon: vscode.ThemeIcon, readonly children?: () => Item[] | Promise<Item[]>) {
    super(plain(label), children ? vscode.TreeItemCollapsibleState.Collapsed : vscode.TreeItemCollapsibleState.None);
    [this.id, this.iconPath] = [id, icon];
  }

  leadsTo(path: string, line: number): this {
    const { uri, range } = locationOf(path, line);
    this.command = { command: "vscode.open", title: "Open", arguments: [uri, { selection: range, preserveFocus: true }] };
    return this;
  }
}

const icons: Record<string, vscode.ThemeIcon> = {
  installed: new vscode.ThemeIcon("pass-filled", new vscode.ThemeColor("testing.iconPassed")),
  "needs update": new vscode.ThemeIcon("warning", new vscode.ThemeColor("list.warningForeground")),
  "not installed": new vscode.ThemeIcon("circle-large-outline"),
};

function leafItem(id: string, leaf: Leaf, icon: string, children?: Item[]): Item {
  const item = new Item(id, leaf.name, new vscode.ThemeIcon(icon), children?.length ? () => children : undefined);
  item.description = plain(leaf.detail ?? "");
  return item.leadsTo(leaf.path, leaf.line);
}

function addonItem(project: Project, addon: Addon): Item {
  const state = project.stateOf(addon);
  const item = new Item(addon.module, addon.module, icons[state] ?? new vscode.ThemeIcon("package"), async () => {
    const { models } = await project.backend.ask("outlineAddon", { module: addon.module });
    return models.map((model, number) => {
      const id = `${addon.module}/${number}/${model.name}`;
      return leafItem(id, model, "symbol-class", model.members.map((field) => leafItem(`${id}/${field.name}`, field, "symbol-field")));
    });
  });
  [item.module, item.description, item.tooltip, item.contextValue] = [addon.module, state, addon.title, "addon"];
  return item.leadsTo(addon.manifest_path, 1);
}

function top(project: Project): Item[] {
  const addons = project.overview?.addons ?? [];
  const items = addons.filter((addon) => addon.own).map((addon) => addonItem(project, addon));
  const core = addons.filter((addon) => !addon.own).sort((a, b) => Number(b.installed ?? 0) - Number(a.installed ?? 0));
  if (core.length > 0) {
    const folder = new Item("/core", "Odoo's addons", new vscode.ThemeIcon("library"), () => core.map((addon) => addonItem(project, addon)));
    folder.description = project.overview?.connected ? `${core.filter((addon) => addon.installed).length} of ${core.length} installed` : `${core.length}`;
    items.push(folder);
  }
  return items;
}

export function addonsView(project: Project): vscode.Disposable {
  const view = vscode.window.createTreeView<Item>("oduit.addons", {
    showCollapseAll: true,
    treeDataProvider: {
      onDidChangeTreeData: project.onDidChange,
      getTreeItem: (item) => item,
      getChildren: (item) => (item ? item.children?.() : top(project)),
    },
  });
  return vscode.Disposable.from(view, project.onDidChange(() => {
    view.message = project.trouble ?? project.overview?.database_error;
  }));
}
