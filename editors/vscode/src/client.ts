// The LSP client of one server process.
import type { ChildProcess } from "node:child_process";
import { type LogOutputChannel, workspace } from "vscode";
import {
  CloseAction,
  DidChangeConfigurationNotification,
  type DynamicFeature,
  ErrorAction,
  type InitializeParams,
  LanguageClient,
  type TextDocumentRegistrationOptions,
} from "vscode-languageclient/node";
import { familiesLeftToOthers, LANGUAGE_IDS, navigatedLanguageIds } from "./languages";

const SERVER_SETTINGS = [
  "inlayHints",
  "codeLens",
  "diagnostics",
  "cyclomaticThreshold",
  "cognitiveThreshold",
];

const NAVIGATION = [
  "textDocument/definition",
  "textDocument/declaration",
  "textDocument/typeDefinition",
  "textDocument/implementation",
  "textDocument/references",
  "textDocument/documentHighlight",
  "textDocument/documentSymbol",
  "textDocument/prepareCallHierarchy",
  "textDocument/prepareTypeHierarchy",
  "textDocument/rename",
];

/** Only those that the user has set: a default would override the project's own file. */
function serverSettings(): object {
  const settings = workspace.getConfiguration("codegraph");
  const chosen = SERVER_SETTINGS.map((key): [string, unknown] => {
    const layers = settings.inspect(key);
    return [key, layers?.workspaceValue ?? layers?.globalValue];
  });
  return { ...Object.fromEntries(chosen), navigationExcept: familiesLeftToOthers() };
}

function selectorOf(languageIds: string[]) {
  return languageIds.flatMap((language) =>
    ["file", "untitled"].map((scheme) => ({ language, scheme })),
  );
}

export class Client extends LanguageClient {
  /** `onProgress` is told what the index is doing, and `undefined` when it is done. */
  constructor(child: ChildProcess, log: LogOutputChannel, onProgress: (doing?: string) => void) {
    super("codegraph", "Codegraph", () => Promise.resolve(child), {
      documentSelector: selectorOf(LANGUAGE_IDS),
      outputChannel: log,
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue }),
        closed: () => ({ action: CloseAction.DoNotRestart }),
      },
      middleware: {
        workspace: { configuration: () => [serverSettings()] },
        handleWorkDoneProgress: (token, progress, next) => {
          onProgress(progress.kind === "end" ? undefined : (progress.message ?? ""));
          if (progress.kind === "end") next(token, progress);
        },
      },
    });
  }

  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = { codegraph: { showCallers: true, changed: true } };
  }

  /** The library would show several notifications for one failure. `Server` shows one. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }

  /**
   * VS Code asks only one provider for a hierarchy, so an empty answer would still hide that of the
   * language's own server. Navigation is therefore registered for the other languages alone.
   */
  narrowNavigation(): void {
    if (!this.initializeResult?.capabilities.definitionProvider) return;
    const registerOptions = { documentSelector: selectorOf(navigatedLanguageIds()) };
    const featureOf = this.getFeature.bind(this) as unknown as (
      method: string,
    ) => DynamicFeature<TextDocumentRegistrationOptions>;
    for (const method of NAVIGATION) {
      featureOf(method).clear();
      featureOf(method).register({ id: method, registerOptions });
    }
  }

  async followSettings(): Promise<void> {
    this.narrowNavigation();
    const settings = { codegraph: serverSettings() };
    await this.sendNotification(DidChangeConfigurationNotification.type, { settings });
  }
}
