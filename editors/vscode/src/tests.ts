import * as vscode from "vscode";
import { type Leaf, wordsOf } from "./api";
import type { Project } from "./project";
import { locationOf } from "./say";

/** The Testing view. An item's id is its tag. */
export class Tests implements vscode.Disposable {
  private readonly controller = vscode.tests.createTestController("oduit", "Odoo");
  private readonly listener: vscode.Disposable;
  private readonly profile: vscode.TestRunProfile;

  constructor(private readonly project: Project) {
    const { Run } = vscode.TestRunProfileKind;
    this.profile = this.controller.createRunProfile("Run", Run, (request, token) => this.run(request, token, false), true);
    this.controller.createRunProfile("Run on a copy of the database", Run, (request, token) => this.run(request, token, true), false);
    this.controller.refreshHandler = () => project.refresh();
    this.listener = project.onDidChange(() => void this.discover().catch((error: unknown) => project.backend.log.warn(String(error))));
  }

  private async discover(): Promise<void> {
    for (const [, item] of this.controller.items) {
      if (this.project.overview && !this.project.addon(item.label)) {
        this.controller.items.delete(item.id);
      }
    }
    for (const addon of this.project.overview?.addons.filter(({ own }) => own) ?? []) {
      await this.discoverIn(addon.module);
    }
  }

  private async discoverIn(module: string): Promise<void> {
    const { tests } = await this.project.backend.ask("outlineAddon", { module });
    const itemOf = (leaf: Leaf, children: vscode.TestItem[] = []): vscode.TestItem => {
      const { uri, range } = locationOf(leaf.path, leaf.line);
      const item = this.controller.createTestItem(leaf.tag ?? leaf.name, leaf.name, uri);
      item.range = range;
      item.children.replace(children);
      return item;
    };
    const addon = this.controller.items.get(`/${module}`) ?? this.controller.createTestItem(`/${module}`, module);
    addon.children.replace(tests.map((suite) => itemOf(suite, suite.members.map((test) => itemOf(test)))));
    if (tests.length > 0) {
      this.controller.items.add(addon);
    } else {
      this.controller.items.delete(addon.id);
    }
  }

  /** Is for a code lens. */
  async runTag({ module, test_tags }: { module: string; test_tags: string }): Promise<void> {
    await this.discoverIn(module);
    const include = within(this.controller.items).filter((item) => item.id === test_tags);
    await this.run(new vscode.TestRunRequest(include, undefined, this.profile, false, false), undefined, false);
  }

  private async run(request: vscode.TestRunRequest, token: vscode.CancellationToken | undefined, scratch: boolean): Promise<void> {
    await vscode.workspace.saveAll(false);
    const run = this.controller.createTestRun(request);
    const expand = (items: readonly vscode.TestItem[]): vscode.TestItem[] => items.flatMap((item) => [item, ...within(item.children)]);
    const excluded = new Set(expand(request.exclude ?? []));
    const tests = (request.include ? expand(request.include) : within(this.controller.items)).filter((item) => item.children.size === 0 && !excluded.has(item));
    tests.forEach((test) => run.enqueued(test));
    try {
      for (const test of tests) {
        if (!token?.isCancellationRequested && !run.token.isCancellationRequested) {
          await this.runOne(run, test, scratch).catch((error: Error) => (run.token.isCancellationRequested ? run.skipped(test) : run.errored(test, new vscode.TestMessage(error.message))));
        }
      }
    } finally {
      run.end();
    }
  }

  private async runOne(run: vscode.TestRun, test: vscode.TestItem, scratch: boolean): Promise<void> {
    const module = test.parent?.parent?.label ?? "";
    const started = Date.now();
    run.started(test);
    // A click on a test is no consent to install its addon, so that happens in a copy.
    const venue = scratch || this.project.addon(module)?.installed === false ? ({ scratch: true, install: module } as const) : ({ allow_mutation: true } as const);
    const envelope = await this.project.backend.send("testSummary", { module, test_tags: test.id, ...venue }, run.token);
    const { stdout = "", failure_details: failures = [], skipped_tests: skipped = 0 } = envelope.data;
    run.appendOutput(stdout.replace(/\r?\n/g, "\r\n"));
    if (failures.length > 0) {
      run.failed(test, failures.map((failure) => {
        const message = new vscode.TestMessage([failure.error_message, "", ...failure.traceback].join("\n"));
        message.location = failure.file ? locationOf(failure.file, failure.line ?? 1) : undefined;
        return message;
      }), Date.now() - started);
    } else if (skipped > 0) {
      run.skipped(test);
    } else if (envelope.success) {
      run.passed(test, Date.now() - started);
    } else {
      run.errored(test, new vscode.TestMessage(wordsOf(envelope)));
    }
  }

  dispose(): void {
    this.listener.dispose();
    this.controller.dispose();
  }
}

function within(items: vscode.TestItemCollection): vscode.TestItem[] {
  return [...items].flatMap(([, item]) => [item, ...within(item.children)]);
}
