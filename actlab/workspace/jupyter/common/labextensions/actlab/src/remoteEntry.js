// A module federation container, written by hand so that the extension needs no bundler.
// JupyterLab calls `init` with its shared packages, and then `get` for the plugin.
// The directory is not named "static", because browsers would then cache it across upgrades.
{
  const pluginUrl = new URL("plugin.js", document.currentScript.src);
  let shareScope;
  const importShared = async (name) => (await Object.values(shareScope[name])[0].get())();
  (window._JUPYTERLAB ??= {}).actlab = {
    init(scope) {
      shareScope = scope;
    },
    async get() {
      const { createPlugin } = await import(pluginUrl);
      const plugin = await createPlugin(importShared);
      return () => plugin;
    },
  };
}
