// Writes the bundle, the icon sprite and the licences into static/assets. The same sources give the same bytes.
import { readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { iconNames } from "./src/icons";

const assets = "static/assets";
const scriptBudget = 300_000;

function symbol(name: string): string {
  const svg = readFileSync(`node_modules/lucide-static/icons/${name}.svg`, "utf8");
  const shapes = svg.replace(/^.*<svg[^>]*>|<\/svg>/gs, "").replace(/\s*\n\s*/g, "");
  return `<symbol id="icon-${name}" viewBox="0 0 24 24">${shapes}</symbol>\n`;
}

function licences(inputs: string[]): string {
  const bundled = inputs.flatMap((path) => path.match(/^node_modules\/((?:@[^/]+\/)?[^/]+)/)?.[1] ?? []);
  return [...new Set([...bundled, "lucide-static"])]
    .sort()
    .map((name) => `===== ${name} =====\n${readFileSync(`node_modules/${name}/LICENSE`, "utf8")}`)
    .join("\n");
}

const { metafile } = await build({
  entryPoints: [
    { in: "src/main.ts", out: "app" },
    { in: "src/styles/main.css", out: "app" },
    { in: "src/styles/report.css", out: "report" },
  ],
  outdir: assets,
  bundle: true,
  minify: true,
  lineLimit: 500,
  format: "esm",
  target: "es2023",
  external: ["*.woff2"],
  metafile: true,
});

const sprite = iconNames.map(symbol).join("");
writeFileSync(
  `${assets}/icons.svg`,
  `<svg xmlns="http://www.w3.org/2000/svg" class="sprite" aria-hidden="true">\n${sprite}</svg>\n`,
);
writeFileSync(`${assets}/LICENSES.txt`, licences(Object.keys(metafile.inputs)));

const size = gzipSync(readFileSync(`${assets}/app.js`)).length;
console.log(`app.js is ${size} bytes compressed`);
if (size > scriptBudget) throw new Error(`app.js is over its budget of ${scriptBudget} bytes`);
