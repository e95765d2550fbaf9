/** What the page shows is kept in its address, so that a reload, Back and a bookmark all bring it back. */
const view = {
  values: new URLSearchParams(location.hash.slice(1)),
  tables: [],

  get(name) {
    return this.values.get(name) ?? "";
  },

  /** Changes of one `gesture`, such as typing a word, make one step of the history. */
  set(changes, gesture = null) {
    for (const [name, value] of Object.entries(changes)) {
      if (value) this.values.set(name, value);
      else this.values.delete(name);
    }
    history[gesture && gesture === this.gesture ? "replaceState" : "pushState"](null, "", `#${this.values}`);
    this.gesture = gesture;
    this.draw();
  },

  draw() {
    for (const table of this.tables) table.draw();
  },
};

/** Show the predictions for a protein or a function. */
function lookUp(name) {
  view.set({ search: name, "prediction-row": "" });
  byId("predictions").scrollIntoView();
  byId("search").focus({ preventScroll: true });
}

/** Build the page from its data, and mark it as ready. */
async function start(build) {
  build(await unpack());
  view.draw();
  addEventListener("hashchange", () => {
    Object.assign(view, { values: new URLSearchParams(location.hash.slice(1)), gesture: null }).draw();
  });
  addEventListener("beforeprint", () => Object.assign(view, { printing: true }).draw());
  addEventListener("afterprint", () => Object.assign(view, { printing: false }).draw());
  for (const link of document.querySelectorAll('a[href^="#"]')) {
    link.addEventListener("click", (event) => {
      event.preventDefault(); // following it would take the view out of the address
      if (link.dataset.name) lookUp(link.dataset.name);
      else byId(link.getAttribute("href").slice(1)).scrollIntoView();
    });
  }
  document.body.dataset.ready = Math.round(performance.now());
}
