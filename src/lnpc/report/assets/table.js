const PAGE_ROWS = 12;

/**
 * A table to sort and leaf through. Its rows are numbers, and only one page of them is drawn.
 * A column has a `heading`, a `cell(row)`, a numeric `key(row)`, and optionally `rising` and `style`.
 * With `choose(row, byArrow)`, a row can be clicked, or reached by Tab and the arrow keys.
 */
class Table {
  constructor(holder, { noun, columns, empty, choose = null }) {
    Object.assign(this, { noun, columns, empty, choose, sorted: null, chosen: null });
    const button = (text, click) => html("button", { type: "button", click }, text);
    this.headings = columns.map((column) =>
      html("th", { scope: "col", class: column.style ?? null }, button(column.heading, () => this.sortBy(column))),
    );
    this.body = html("tbody", { keydown: (event) => this.step(event) });
    this.status = html("span", { role: "status" });
    this.turners = [-1, 1].map((step) => button(step < 0 ? "Previous" : "Next", () => this.draw(this.page + step)));
    const table = html("table", { class: "listing" }, html("thead", {}, html("tr", {}, this.headings)), this.body);
    holder.append(html("div", { class: "scroll" }, table), html("div", { class: "pager" }, this.status, this.turners));
  }

  show(rows) {
    this.rows = this.given = rows;
    if (this.sorted) {
      const { column, sign } = this.sorted;
      this.rows = rows.toSorted((a, b) => sign * (column.key(a) - column.key(b)));
    }
    this.draw(0);
  }

  /** A second click reverses the order, and a third restores the first one. */
  sortBy(column) {
    const first = column.rising ? 1 : -1;
    if (this.sorted?.column !== column) this.sorted = { column, sign: first };
    else this.sorted = this.sorted.sign === first ? { column, sign: -first } : null;
    for (const heading of this.headings) heading.removeAttribute("aria-sort");
    if (this.sorted) {
      const direction = this.sorted.sign > 0 ? "ascending" : "descending";
      this.headings[this.columns.indexOf(column)].setAttribute("aria-sort", direction);
    }
    this.show(this.given);
  }

  draw(page) {
    const last = Math.max(Math.ceil(this.rows.length / PAGE_ROWS) - 1, 0);
    this.page = Math.min(Math.max(page, 0), last);
    const first = this.page * PAGE_ROWS;
    this.visible = this.rows.slice(first, first + PAGE_ROWS);
    this.body.replaceChildren(...this.visible.map((row) => this.line(row)));
    const total = many(this.rows.length, this.noun);
    this.status.textContent = last ? `${number(first + 1)}–${number(first + this.visible.length)} of ${total}` : total;
    if (!this.rows.length) {
      this.body.append(html("tr", {}, html("td", { colspan: this.columns.length, class: "empty" }, this.empty)));
    }
    // A disabled button would lose the keyboard's focus.
    this.turners[0].ariaDisabled = this.page === 0;
    this.turners[1].ariaDisabled = this.page === last;
    this.mark(this.chosen);
  }

  line(row) {
    const cells = this.columns.map((column) => html("td", { class: column.style ?? null }, column.cell(row)));
    if (!this.choose) return html("tr", {}, cells);
    cells[0].append(html("button", { type: "button", class: "pick" }, [...cells[0].childNodes]));
    return html("tr", { class: "choosable", click: () => this.choose(row, false) }, cells);
  }

  mark(row) {
    this.chosen = row;
    this.visible.forEach((own, i) => (this.body.rows[i].ariaCurrent = own === row));
  }

  focus(row) {
    this.body.rows[this.visible.indexOf(row)]?.querySelector(".pick").focus();
  }

  step(event) {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step || !this.choose) return;
    event.preventDefault();
    const place = this.page * PAGE_ROWS + event.target.closest("tr").sectionRowIndex + step;
    if (place < 0 || place >= this.rows.length) return;
    this.draw(Math.floor(place / PAGE_ROWS));
    this.focus(this.rows[place]);
    this.choose(this.rows[place], true);
  }
}

/** The column that names a protein or a term. */
function nameColumn(heading, style, names, entryOf = (row) => row) {
  const cell = (row) => [html("span", {}, names.label(entryOf(row))), html("small", {}, names.aside(entryOf(row)))];
  return { heading, style, cell, rising: true, key: (row) => names.place(entryOf(row)) };
}

function numberColumn(heading, style, key, format) {
  return { heading, style, key, cell: (row) => format(key(row)) };
}
