import react from "@vitejs/plugin-react";
import { defineConfig, loadEnv, type Plugin } from "vite";
import { parse } from "yaml";

/** An example zap, as its document and the comment that opens its file. With `?trigger`, just its trigger's `use`. */
const exampleZaps: Plugin = {
  name: "example-zaps",
  transform: {
    filter: { id: /\.yaml(\?trigger)?$/ },
    handler(text, id) {
      if (id.endsWith("?trigger"))
        return { code: `export default ${JSON.stringify(parse(text).trigger.use)}`, map: null };
      const about = /^(#.*\n)*/.exec(text)?.[0].replace(/^# ?/gm, "").replace(/\s+/g, " ").trim();
      return { code: `export default ${JSON.stringify({ about, document: parse(text) })}`, map: null };
    },
  },
};

export default defineConfig(({ mode }) => ({
  plugins: [react(), exampleZaps],
  // The content security policy allows no data: URLs.
  build: { assetsInlineLimit: 0 },
  server: {
    fs: { allow: [".", "../examples"] },
    proxy: { "/api": { target: loadEnv(mode, ".", "LEADWIRE_").LEADWIRE_URL ?? "http://127.0.0.1:8484" } },
  },
}));
