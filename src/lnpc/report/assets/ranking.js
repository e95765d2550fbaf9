/** One of the run's tables, which the page holds as a list of values for each column. */
const recordOf = (table) => (row) => Object.fromEntries(Object.entries(table).map(([name, values]) => [name, values[row]]));

function showEnrichment(data) {
  const table = data.enrichment;
  const terms = new Names(table.term, table.term_name);
  const named = nameColumn("Function", "term", terms);
  const cell = (row) => {
    const [label, aside] = named.cell(row);
    const folded = table.folded_terms[row] && `; stands for ${many(table.folded_terms[row].split(", ").length, "similar term")}`;
    return [label, fill(aside, {}, [folded, databaseLinks(data, TERM_DATABASES, table.term[row])])];
  };
  const genes = (row) => html("small", {}, listed(table.genes[row].split(", ")));
  new Table("term", {
    noun: "function",
    columns: [
      { ...named, cell },
      { heading: "Genes", style: "minor", key: (row) => table.overlap[row], cell: (row) => [`${table.overlap[row]} of ${table.listed[row]}`, genes(row)] },
      numberColumn("Enrichment", "number", (row) => table.fold_enrichment[row], (fold) => `${fold.toFixed(fold < 10 ? 1 : 0)} ×`),
      { ...numberColumn("FDR", "number", (row) => table.fdr[row], (fdr) => (fdr < 0.001 ? fdr.toExponential(0) : fdr.toFixed(3))), rising: true },
    ],
    fields: recordOf(table),
    list: () => ({ rows: terms.search(view.get("term-search")).filter((row) => view.get("every-term") || table.fdr[row] < data.significant) }),
  });
}

start((data) => {
  const proteins = new Names(data.proteins, data.symbols, data.aliases);
  showCandidates(data, proteins, new Names(data.terms, data.termNames));
  if (byId("term-table")) showEnrichment(data);
  const { row: rows, ...genes } = data.listed;
  const rank = (row) => genes.held_out_rank[row] ?? NONE;
  new Table("gene", {
    noun: "gene",
    columns: [
      nameColumn("Gene", "term", proteins, (row) => rows[row]),
      { ...numberColumn("Rank when hidden", "number", rank, (own) => (own === NONE ? "–" : number(own))), rising: true },
    ],
    fields: recordOf(genes),
    list: () => ({ rows: range(rows.length) }),
    choose: (row) => lookUp(genes.protein[row]),
  });
});
