start((data) => {
  const terms = new Names(data.terms, data.termNames);
  const methods = range(data.methods.length);
  const precision = (method, term) => {
    const cohort = byId("cohort")?.selectedIndex ?? 0;
    return data.averagePrecision[(cohort * methods.length + method) * data.terms.length + term];
  };
  const best = (term) => Math.max(...methods.map((method) => precision(method, term)));
  const methodColumn = (method) => ({
    heading: data.methods[method],
    style: "number",
    key: (term) => precision(method, term),
    cell: (term) => html("span", { class: precision(method, term) === best(term) ? "best" : null }, decimal(precision(method, term))),
  });
  const named = nameColumn("Function", "term", terms);
  const linked = (term) => {
    const [label, aside] = named.cell(term);
    return [label, fill(aside, {}, databaseLinks(data, TERM_DATABASES, data.terms[term]))];
  };
  const table = new Table(byId("term-table"), {
    noun: "function",
    empty: "No function that could be scored matches.",
    columns: [
      { ...named, cell: linked },
      numberColumn("Known", "number", (term) => data.termSize[term], number),
      ...methods.map(methodColumn),
    ],
  });
  const show = () => {
    const scored = terms.search(byId("term-search").value).filter((term) => best(term) !== NONE);
    table.show(scored.sort((a, b) => data.termSize[b] - data.termSize[a]));
  };
  document.querySelector("#functions .controls").addEventListener("input", show);
  show();
});
