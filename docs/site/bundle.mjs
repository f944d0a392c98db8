// node bundle.mjs FOLDER PARTS: bundle src/ for the browser. parts.py calls this.
import { build } from "esbuild";

const [outdir, parts] = process.argv.slice(2);
const common = {
  outdir,
  bundle: true,
  minify: true,
  target: "es2022",
  define: { PARTS: parts },
  loader: { ".woff2": "file" },
  external: ["*.eot", "*.eot?#iefix", "*.woff", "*.ttf", "*.svg#fontawesome"], // older forms of the icons
  legalComments: "linked",
};
// The page's scripts are not modules, so that they also run, and say why not, from a file on disk.
const scripts = ["page", "chapter", "arrival", "progress", "slides"].map((it) => `src/${it}.ts`);
await build({ ...common, entryPoints: scripts, format: "iife" });
await build({ ...common, entryPoints: ["src/widgets.ts", "src/worker.ts"], format: "esm" });
