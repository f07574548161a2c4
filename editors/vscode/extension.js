// Starts `tittat lsp` for rule files. The grammar colours them even without it.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

async function start() {
  const command = vscode.workspace.getConfiguration("tittat").get("path");
  client = new LanguageClient("tittat", "tittat", { command, args: ["lsp"] }, { documentSelector: ["tat"] });
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(`Cannot start ${command}. Install tittat, or give its place in "tittat.path".`);
  }
}

async function stop() {
  if (client?.isRunning()) await client.stop();
}

exports.activate = (context) => {
  const restart = (change) => change.affectsConfiguration("tittat.path") && stop().then(start);
  context.subscriptions.push(vscode.workspace.onDidChangeConfiguration(restart));
  return start();
};

exports.deactivate = stop;
