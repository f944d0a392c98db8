// A JupyterLab extension that opens a chapter at the cell where the learner stopped.
// An address with #cell-id= cannot: JupyterLab reads it before any notebook is open.
(() => {
  const KEY = "coolant_stopped_at"; // in the notebook's metadata: the id of a cell
  const STYLE = `.coolant-bookmark::before {
    content: "You stopped here last time.";
    display: block;
    margin-bottom: 6px;
    padding: 4px 10px;
    color: var(--jp-ui-inverse-font-color1);
    background: var(--jp-brand-color1);
    font-family: var(--jp-ui-font-family);
  }`;

  // The place is the cell that the learner last clicked, typed in or ran from the keyboard.
  // It is not the selected cell, since Run All selects the last one.
  function rememberPlace(panel) {
    let cellId;
    const note = (event) => {
      if (event.type === "keydown" && event.key !== "Enter") return;
      const cell = panel.content.widgets.find((each) => each.node.contains(event.target));
      if (cell) cellId = cell.model.id;
    };
    for (const kind of ["click", "input", "keydown"]) {
      panel.content.node.addEventListener(kind, note, { capture: true });
    }
    panel.context.saveState.connect((_, state) => {
      if (state === "started" && cellId && usesCoolant(panel.content)) {
        panel.model.setMetadata(KEY, cellId);
      }
    });
  }

  function usesCoolant(notebook) {
    return notebook.widgets.some((cell) => cell.model.sharedModel.getSource().includes("coolant"));
  }

  async function goToPlace(panel) {
    await panel.context.ready;
    await panel.revealed;
    await onScreen(panel.node); // a tab at the back cannot scroll
    const notebook = panel.content;
    const cellId = panel.model.getMetadata(KEY);
    const index = notebook.widgets.findIndex((cell) => cell.model.id === cellId);
    if (index < 1) return; // no place is known, or it is the title
    notebook.widgets[index].addClass("coolant-bookmark");
    notebook.activeCellIndex = index;
    notebook.scrollToItem(index, "start");
  }

  function onScreen(element) {
    return new Promise((resolve) => {
      const observer = new IntersectionObserver((entries) => {
        if (entries.some((entry) => entry.isIntersecting)) {
          observer.disconnect();
          resolve();
        }
      });
      observer.observe(element);
    });
  }

  const plugin = {
    id: "coolant-bookmark:plugin",
    autoStart: true,
    activate(app) {
      document.head.appendChild(document.createElement("style")).textContent = STYLE;
      app.docRegistry.addWidgetExtension("Notebook", {
        createNew(panel) {
          rememberPlace(panel);
          goToPlace(panel);
        },
      });
    },
  };

  // The form in which JupyterLab loads a built extension. This one has no imports to build.
  window._JUPYTERLAB ??= {};
  window._JUPYTERLAB["coolant-bookmark"] = {
    init() {},
    get: async () => () => ({ __esModule: true, default: plugin }),
  };
})();
