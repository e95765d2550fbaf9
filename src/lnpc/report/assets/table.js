const PAGE_ROWS = 12;
const PRINTED_ROWS = 300;

/**
 * A table to filter, sort, leaf through and take away. Its rows are numbers, and only one page of them is drawn.
 *
 * `list()` gives the `rows` that the controls of its section ask for, and any `notes` on them.
 * A column has a `heading`, a `cell(row)`, a numeric `key(row)`, and optionally `rising` and `style`.
 * `fields(row)` is the row as it is copied and downloaded.
 * With `choose(row)`, a row can be clicked, or reached by Tab and the arrow keys. `show(row)` follows the marked row.
 */
class Table {
  constructor(name, { noun, columns, fields, list, choose = null, show = null }) {
    Object.assign(this, { name, noun, columns, fields, list, choose, show });
    const holder = byId(`${name}-table`);
    this.controls = [...holder.closest("section").querySelectorAll(".controls [id]")];
    for (const control of this.controls) {
      control.addEventListener("input", () => {
        const value = control.type === "checkbox" ? +control.checked : control.value;
        view.set({ [control.id]: value, [`${name}-row`]: "" }, control.type === "search" ? control : null);
      });
    }
    this.headings = columns.map((column, i) =>
      html("th", { scope: "col", class: column.style ?? null }, button(column.heading, () => this.sortBy(i + 1))),
    );
    this.body = html("tbody", { keydown: (event) => this.step(event) });
    this.notes = html("div", { class: "notes", role: "status" });
    this.status = html("span", { role: "status" });
    this.turners = [-1, 1].map((step) =>
      button(step < 0 ? "Previous" : "Next", () => this.moveTo(this.first + step * PAGE_ROWS)),
    );
    const takers = [button("Copy", () => this.copy()), button("Download", () => this.download())];
    const table = html("table", { class: "listing" }, html("thead", {}, html("tr", {}, this.headings)), this.body);
    holder.append(this.notes, html("div", { class: "scroll" }, table), html("div", { class: "pager" }, this.status, takers, this.turners));
    view.tables.push(this);
  }

  /** Bring the controls, the rows and the marked row in line with the view. */
  draw() {
    for (const control of this.controls) {
      const value = view.get(control.id);
      if (control.type === "checkbox") control.checked = Boolean(value);
      else if (control.value !== value) control.value = value;
    }
    const sort = Math.trunc(view.get(`${this.name}-sort`)) || 0;
    const query = JSON.stringify([sort, this.controls.map((control) => view.get(control.id))]);
    if (query !== this.query) this.find(sort);
    this.query = query;
    this.place = Math.max(Math.min(Math.trunc(view.get(`${this.name}-row`)) || 0, this.rows.length - 1), 0);
    this.first = view.printing ? 0 : this.place - (this.place % PAGE_ROWS);
    const visible = this.rows.slice(this.first, this.first + (view.printing ? PRINTED_ROWS : PAGE_ROWS));
    if (`${visible}` !== `${this.visible}`) this.body.replaceChildren(...visible.map((row, i) => this.line(row, i)));
    this.visible = visible;
    const [total, last] = [many(this.rows.length, this.noun), this.first + visible.length];
    this.status.textContent = visible.length < this.rows.length ? `${number(this.first + 1)}–${number(last)} of ${total}` : total;
    // A disabled button would lose the keyboard's focus.
    this.turners[0].ariaDisabled = this.first === 0;
    this.turners[1].ariaDisabled = last === this.rows.length;
    if (!this.show) return;
    visible.forEach((_, i) => (this.body.rows[i].ariaCurrent = this.first + i === this.place));
    this.show(this.rows[this.place]);
  }

  /** `sort` is the number of a column, from 1; its sign is the direction. */
  find(sort) {
    const { rows, notes = [] } = this.list();
    const [column, sign] = [this.columns[Math.abs(sort) - 1], Math.sign(sort)];
    this.rows = column ? rows.toSorted((a, b) => sign * (column.key(a) - column.key(b))) : rows;
    this.headings.forEach((heading, i) => (heading.ariaSort = this.columns[i] !== column ? null : sign > 0 ? "ascending" : "descending"));
    this.visible = null;
    const said = notes.length || rows.length ? notes : [`No ${this.noun} matches.`];
    this.notes.replaceChildren(...said.map((note) => html("p", {}, note)));
  }

  /** A second click reverses the order, and a third restores the first one. */
  sortBy(column) {
    const first = this.columns[column - 1].rising ? column : -column;
    const now = +view.get(`${this.name}-sort`);
    view.set({ [`${this.name}-sort`]: now === first ? -first : now === -first ? 0 : first, [`${this.name}-row`]: "" });
  }

  moveTo(place) {
    if (place >= 0 && place < this.rows.length) view.set({ [`${this.name}-row`]: place }, this);
  }

  line(row, i) {
    const cells = this.columns.map((column) => html("td", { class: column.style ?? null }, column.cell(row)));
    if (!this.choose) return html("tr", {}, cells);
    cells[0].append(html("button", { type: "button", class: "pick" }, [...cells[0].childNodes]));
    const click = () => {
      this.moveTo(this.first + i);
      this.choose(row);
    };
    return html("tr", { class: "choosable", click }, cells);
  }

  focus() {
    this.body.rows[this.place - this.first]?.querySelector(".pick").focus();
  }

  step(event) {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step || !this.choose) return;
    event.preventDefault();
    this.moveTo(this.first + event.target.closest("tr").sectionRowIndex + step);
    this.focus();
  }

  /** Every row of the list, not only this page, with tabs. */
  text() {
    const lines = this.rows.map((row) => Object.values(this.fields(row)));
    return [Object.keys(this.fields(this.rows[0] ?? 0)), ...lines].map((cells) => `${cells.map(asCell).join("\t")}\n`).join("");
  }

  async copy() {
    const copied = await navigator.clipboard?.writeText(this.text()).then(() => true, () => false);
    this.status.textContent = copied ? `Copied ${many(this.rows.length, this.noun)}` : "The browser refused: use Download";
  }

  download() {
    const href = URL.createObjectURL(new Blob([this.text()], { type: "text/tab-separated-values" }));
    html("a", { href, download: `lnpc-${this.name}s.tsv` }).click();
  }
}

/** As in the run's tables, a name stays one cell of text, and never becomes a formula. */
function asCell(value) {
  if (typeof value !== "string") return value ?? "";
  const spelled = (character) => JSON.stringify(character).slice(1, -1);
  const text = value.replace(/[\0-\x1f]/g, spelled).replace(/^\s*[=+\-@]/, "'$&");
  return text.includes('"') ? `"${text.replaceAll('"', '""')}"` : text;
}

/** The column that names a protein or a term. */
function nameColumn(heading, style, names, entryOf = (row) => row) {
  const cell = (row) => [html("span", {}, names.label(entryOf(row))), html("small", {}, names.aside(entryOf(row)))];
  return { heading, style, cell, rising: true, key: (row) => names.place(entryOf(row)) };
}

function numberColumn(heading, style, key, format) {
  return { heading, style, key, cell: (row) => format(key(row)) };
}
