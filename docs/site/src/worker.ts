// Start Python away from the page, so that the page answers while it works.
import type { FromWorker } from "./messages";

const post = (message: FromWorker) => postMessage(JSON.stringify(message));
const fail = (error: unknown) =>
  post({ kind: "failed", reason: error instanceof Error ? error.message : String(error) });
const here = (path: string) => new URL(path, import.meta.url).href;

const total = Object.values(PARTS.sizes).reduce((sum, size) => sum + size);
let loaded = 0;

async function count(response: Response, name: string) {
  const reader = response.ok ? response.body?.getReader() : undefined;
  if (!reader) throw new Error(`the server answered ${response.status}`);
  let size = 0;
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    size += chunk.value.length;
    loaded += chunk.value.length;
    post({ kind: "loading", share: loaded / total });
  }
  if (size !== PARTS.sizes[name]) throw new Error("it arrived damaged");
}

// Pyodide reports neither its progress nor a failed download, so watch what it fetches.
const plainFetch = fetch;
globalThis.fetch = (address, options) => {
  const name = String(address).split("/").pop() ?? "";
  const response = plainFetch(address, options);
  if (name in PARTS.sizes) {
    response
      .then((arrived) => count(arrived.clone(), name))
      .catch((error) => fail(`${name} did not load (${error.message}).`));
  }
  return response;
};

/** The files in one of the packs that parts.py makes. */
async function unpack(path: string) {
  const { body } = await fetch(here(path));
  const inflated = new Response(body?.pipeThrough(new DecompressionStream("gzip")));
  const bytes = new Uint8Array(await inflated.arrayBuffer());
  let end = bytes.indexOf(10) + 1;
  const index: [string, number][] = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  return index.map(([name, size]) => {
    end += size;
    return { name, content: bytes.subarray(end - size, end) };
  });
}

async function start() {
  const packs = Promise.all([unpack(`${PARTS.python}libraries.pack`), unpack(PARTS.course)]);
  const { loadPyodide }: typeof import("pyodide") = await import(
    here(`${PARTS.python}pyodide.mjs`)
  );
  const python = await loadPyodide({ indexURL: here(PARTS.python) });
  const home = python.runPython("import site; site.getsitepackages()[0]");
  const files = (await packs).flat();
  const folders = new Set(files.map(({ name }) => name.replace(/[^/]*$/, "")));
  for (const folder of folders) python.FS.mkdirTree(`${home}/${folder}`);
  for (const { name, content } of files) python.FS.writeFile(`${home}/${name}`, content);
  const session = python.pyimport("kernel.session").Session((text: string) => postMessage(text));
  self.onmessage = ({ data }) => {
    try {
      session.handle(data);
    } catch (error) {
      fail(error);
    }
  };
  setInterval(() => session.save(), 250); // a widget also writes between requests
  post({ kind: "ready" });
}

start().catch(fail);
