// Tells VS Code that `dreamtick debug` is the debugger of Dreamtick's games.

const vscode = require("vscode");

/** @param {import("vscode").ExtensionContext} context */
exports.activate = (context) => {
  const factory = {
    /** @param {import("vscode").DebugSession} session */
    createDebugAdapterDescriptor: (session) =>
      new vscode.DebugAdapterExecutable(session.configuration.executable ?? "dreamtick", ["debug"]),
  };
  context.subscriptions.push(vscode.debug.registerDebugAdapterDescriptorFactory("dreamtick", factory));
};
