/** The oduit/* methods that this client uses, as far as it reads their answers. */

export interface Place {
  path: string;
  line: number;
}

export interface Addon {
  module: string;
  title: string;
  manifest_path: string;
  own: boolean;
  installed?: boolean;
}

export interface Overview {
  environment: string;
  series?: string;
  database?: string;
  connected: boolean;
  database_error?: string;
  addons: Addon[];
}

export interface Drift {
  modules_to_update: string[];
  drifted_modules: string[];
  reasons: { module: string; message: string }[];
}

export interface Leaf extends Place {
  name: string;
  detail?: string;
  tag?: string;
}

export interface Branch extends Leaf {
  members: Leaf[];
}

export interface Surroundings {
  module?: string;
  model?: string;
  method?: string;
  view?: string;
}

export interface Found extends Leaf {
  model?: string;
  module: string;
}

export interface Written extends Partial<Place> {
  view: string;
  module?: string;
}

export interface CombinedView {
  arch: string;
  nodes: (Written & { arch_line: number; changes?: (Written & { attribute?: string })[] })[];
}

export interface Run {
  log_file?: string;
  stdout?: string;
  data_loss?: { saved_to?: string };
}

export interface TestRun extends Run {
  passed_tests?: number;
  skipped_tests?: number;
  failure_details?: { file?: string; line?: number; error_message: string; traceback: string[] }[];
}

interface Consent {
  allow_mutation: true;
  allow_data_loss?: boolean;
}

export interface Methods {
  overview: [object, Overview];
  dbDrift: [{ limit: number }, Drift];
  outlineAddon: [{ module: string }, { models: Branch[]; tests: Branch[] }];
  describeLine: [Place, Surroundings];
  searchSymbols: [{ query: string; kind: string[]; limit: number }, { symbols: Found[] }];
  explainView: [{ xmlid: string; module?: string }, CombinedView];
  methodChain: [{ model: string; method: string; module?: string }, { chain: (Place & { module: string; class_name: string; calls_super: boolean; reached: boolean })[] }];
  dependencyGraph: [{ modules: string[]; format: "svg" }, { diagram: string }];
  planLoad: [{ module: string }, { action: "install" | "update"; question: string; effects: string[]; loses_data: boolean }];
  installModule: [Consent & { module: string }, Run];
  updateModule: [Consent & { module: string }, Run];
  testSummary: [Partial<Consent> & { module: string; test_tags: string; install?: string; scratch?: true }, TestRun];
}

export interface Envelope<Data> {
  success: boolean;
  data: Data;
  error?: string;
  warnings: string[];
  remediation: string[];
}

/** The notification oduit/status. */
export interface OdooLSStatus {
  state: string;
  code?: string;
  message?: string;
}

export function wordsOf(failure: Envelope<unknown>): string {
  return [`${failure.error ?? "it failed"}.`, ...failure.remediation].join(" ");
}
