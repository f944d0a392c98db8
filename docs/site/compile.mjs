// node compile.mjs FOLDER: compile its Python with the page's own interpreter, so no visitor waits for that.
import { loadPyodide } from "pyodide";

const python = await loadPyodide();
python.mountNodeFS("/files", process.argv[2]);
python.runPython(`
import compileall, py_compile
mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
assert compileall.compile_dir("/files", ddir="", quiet=1, invalidation_mode=mode)
`);
