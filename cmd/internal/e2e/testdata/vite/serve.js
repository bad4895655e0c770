// Serves a copy of one app, in development and built, and prints both addresses as JSON.
// Usage: node serve.js react|react18|vue|svelte FOLDER

import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { build, createServer, preview } from "vite";

const [app, root] = process.argv.slice(2);
const here = import.meta.dirname;
const plugins = {
  react: async () => (await import("@vitejs/plugin-react")).default(),
  vue: async () => (await import("@vitejs/plugin-vue")).default(),
  svelte: async () => (await import("@sveltejs/vite-plugin-svelte")).svelte(),
};
const framework = app.replace("18", "");
cpSync(join(here, framework), root, { recursive: true });
symlinkSync(join(here, "node_modules"), join(root, "node_modules"), "junction");

const address = { host: "127.0.0.1", port: 0 };
const config = async () => ({
  root,
  configFile: false,
  logLevel: "error",
  cacheDir: join(root, ".cache", "node_modules", ".vite"),
  plugins: [await plugins[framework]()],
  resolve: { alias: app === "react18" ? { react: "react18", "react-dom": "react-dom18" } : {} },
  build: { sourcemap: true },
  server: address,
  preview: address,
});

// Building sets NODE_ENV, which the development server would follow.
await build(await config());
const built = await preview(await config());
process.env.NODE_ENV = "development";
const development = await (await createServer(await config())).listen();
console.log(JSON.stringify({ development: development.resolvedUrls.local[0], built: built.resolvedUrls.local[0] }));
