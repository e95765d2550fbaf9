start((data) => {
  const terms = new Names(data.terms, data.termNames);
  showCandidates(data, new Names(data.proteins, data.symbols, data.aliases), terms);
  // Functions that received calls lead, those furthest above chance first.
  const merit = (term) => data.averagePrecision[term] - 1000 * data.baseRates[term] + (data.termCalls[term] ? 2000 : 0);
  new Table("term", {
    noun: "function",
    columns: [
      nameColumn("Function", "term", terms),
      numberColumn("Known", "number", (term) => data.termSize[term], number),
      numberColumn("Calls", "number minor", (term) => data.termCalls[term], number),
      numberColumn("Precision", "number minor", (term) => data.precision[term], percent),
      numberColumn("Recall", "number minor", (term) => data.recall[term], percent),
      numberColumn("Average precision", "measure", (term) => data.averagePrecision[term], (own) => [bar(own), decimal(own)]),
    ],
    fields: (term) => ({
      term: data.terms[term],
      term_name: data.termNames[term],
      known: data.termSize[term],
      calls: data.termCalls[term],
      precision: fraction(data.precision[term]),
      recall: fraction(data.recall[term]),
      average_precision: fraction(data.averagePrecision[term]),
    }),
    list: () => ({ rows: terms.search(view.get("term-search")).sort((a, b) => merit(b) - merit(a)) }),
    choose: (term) => lookUp(data.terms[term]),
  });
});
