start((data) => {
  const terms = new Names(data.terms, data.termNames);
  const methods = range(data.methods.length);
  const precision = (method, term) => {
    const cohort = Math.max(byId("cohort")?.selectedIndex ?? 0, 0);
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
  new Table("term", {
    noun: "function",
    columns: [
      { ...named, cell: linked },
      numberColumn("Known", "number", (term) => data.termSize[term], number),
      ...methods.map(methodColumn),
    ],
    fields: (term) => ({
      term: data.terms[term],
      term_name: data.termNames[term],
      known: data.termSize[term],
      ...Object.fromEntries(methods.map((method) => [data.methods[method], fraction(precision(method, term))])),
    }),
    list() {
      const scored = terms.search(view.get("term-search")).filter((term) => best(term) !== NONE);
      return { rows: scored.sort((a, b) => data.termSize[b] - data.termSize[a]) };
    },
  });
});
