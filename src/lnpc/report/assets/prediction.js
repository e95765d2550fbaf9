/** The rows that match a query. A whole name or identifier shows only its own rows; a term's, likeliest first. */
function matching(data, proteins, terms, rows, query) {
  const whole = words(query).join(" ");
  if (!whole) return rows;
  const matches = (text) => [proteins.match(text), terms.match(text)];
  const grade = ([ofProtein, ofTerm], row) => Math.max(ofProtein[data.protein[row]], ofTerm[data.term[row]]);
  const asWhole = matches(whole);
  const [isProtein, isTerm] = asWhole.map((grades) => grades.includes(2));
  if (isProtein || isTerm) {
    const own = rows.filter((row) => grade(asWhole, row) === 2);
    return isProtein ? own : own.sort((a, b) => data.probability[b] - data.probability[a]);
  }
  const byWord = words(query).map(matches);
  return rows.filter((row) => byWord.every((match) => grade(match, row)));
}

function showPredictions(data, proteins, terms) {
  const panel = byId("explanation");
  const explanation = new Explanation(data, proteins, terms);
  const back = () => table.focus(table.chosen);
  const explain = (row) => {
    table.mark(row);
    panel.replaceChildren();
    panel.hidden = row === undefined;
    const button = html("button", { type: "button", class: "back", click: back }, "Back to the list");
    if (!panel.hidden) fill(panel, {}, [explanation.of(row), button]);
  };
  const probability = (row) => [
    bar(data.probability[row]),
    html("span", { class: data.called[row] ? "best" : null }, chance(data.probability[row])),
    html("small", {}, !data.reached[row] ? "no evidence" : data.stated[row] ? "already stated" : data.called[row] ? "called" : ""),
  ];
  const table = new Table(byId("prediction-table"), {
    noun: "prediction",
    empty: "No prediction on this page matches. Functions that a protein is known to have are not listed.",
    columns: [
      nameColumn("Protein", "protein", proteins, (row) => data.protein[row]),
      nameColumn("Function", "term", terms, (row) => data.term[row]),
      { heading: "Probability", style: "measure", key: (row) => data.probability[row], cell: probability },
    ],
    choose(row, byArrow) {
      explain(row);
      if (byArrow) return;
      panel.focus({ preventScroll: true });
      panel.scrollIntoView({ block: "nearest" });
    },
  });
  panel.addEventListener("keydown", (event) => event.key === "Escape" && back());

  const all = range(data.protein.length).sort((a, b) => data.worth[b] - data.worth[a]);
  const update = () => {
    const [aspect, unannotated, called] = [byId("aspect")?.value, byId("unannotated").checked, byId("called").checked];
    const wanted = (row) =>
      (!aspect || aspect === `=${data.aspects[data.term[row]]}`) &&
      (!unannotated || data.unannotated[row]) &&
      (!called || data.called[row]);
    table.show(matching(data, proteins, terms, all.filter(wanted), byId("search").value));
    explain(table.rows[0]);
  };
  document.querySelector("#predictions .controls").addEventListener("input", update);
  update();
  return update;
}

function showTerms(data, terms, update) {
  const table = new Table(byId("term-table"), {
    noun: "function",
    empty: "No function matches.",
    columns: [
      nameColumn("Function", "term", terms),
      numberColumn("Known", "number", (term) => data.termSize[term], number),
      numberColumn("Calls", "number minor", (term) => data.termCalls[term], number),
      numberColumn("Precision", "number minor", (term) => data.precision[term], percent),
      numberColumn("Recall", "number minor", (term) => data.recall[term], percent),
      numberColumn("Average precision", "measure", (term) => data.averagePrecision[term], (own) => [bar(own), decimal(own)]),
    ],
    choose(term, byArrow) {
      if (byArrow) return;
      byId("search").value = terms.identifiers[term];
      update();
      byId("predictions").scrollIntoView();
      byId("search").focus({ preventScroll: true });
    },
  });
  const search = byId("term-search");
  // Functions that received calls lead, those furthest above chance first.
  const merit = (term) => data.averagePrecision[term] - 1000 * data.baseRates[term] + (data.termCalls[term] ? 2000 : 0);
  const show = () => table.show(terms.search(search.value).sort((a, b) => merit(b) - merit(a)));
  search.addEventListener("input", show);
  show();
}

start((data) => {
  const terms = new Names(data.terms, data.termNames);
  showTerms(data, terms, showPredictions(data, new Names(data.proteins, data.symbols), terms));
});
