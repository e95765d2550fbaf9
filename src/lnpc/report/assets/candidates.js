/** The list of predictions with the evidence for the marked one. A gene list's report has it too, for its one term. */
function showCandidates(data, proteins, terms) {
  const panel = byId("explanation");
  const explanation = new Explanation(data, proteins, terms);
  const all = new Array(data.place.length);
  data.place.forEach((place, row) => (all[place] = row));
  let asked;

  const marks = (row) => data.notes[data.note[row]];
  const standing = (row) => marks(row) || (data.geneList || !data.called[row] ? "" : data.specific[row] ? "called" : "called, general");
  const probability = (row) => [
    bar(data.probability[row]),
    html("span", { class: data.called[row] && !data.geneList ? "best" : null }, chance(data.probability[row])),
    html("small", {}, standing(row)),
  ];
  const table = new Table("prediction", {
    noun: data.geneList ? "candidate" : "prediction",
    columns: [
      nameColumn("Protein", "protein", proteins, (row) => data.protein[row]),
      data.geneList
        ? { heading: "Closest on the list", style: "term", key: (row) => data.support[row], cell: (row) => explanation.supporters(row) }
        : nameColumn("Function", "term", terms, (row) => data.term[row]),
      { heading: "Probability", style: "measure", key: (row) => data.probability[row], cell: probability },
    ],
    fields: (row) => ({
      protein: data.proteins[data.protein[row]],
      symbol: data.symbols[data.protein[row]],
      ...(data.geneList || { term: data.terms[data.term[row]], term_name: data.termNames[data.term[row]] }),
      probability: data.probability[row] / 1000,
      chance: data.baseRates[data.term[row]],
      ...(data.geneList || { called: !!data.called[row], specific: !!data.specific[row], annotated: !!data.annotated[row] }),
      evidence: explanation.kinds(row).map(({ name }) => name).join(", "),
      supporters: explanation.supporters(row),
      note: marks(row),
    }),
    list() {
      asked = understand(view.get("search"), proteins, terms);
      const found = all.filter((row) => asked.matches(data.protein[row], data.term[row]));
      const rows = found.filter(passesFilters(data));
      if (asked.terms.size && !asked.proteins.size) {
        rows.sort((a, b) => data.doubtful[a] - data.doubtful[b] || data.probability[b] - data.probability[a]);
      } else if (asked.proteins.size && !data.geneList) rows.sort((a, b) => data.rank[a] - data.rank[b]);
      return { rows, notes: [...asked.notes, ...missNotes(data, proteins, asked, found, rows), ...cutNotes(data, terms, asked)] };
    },
    choose() {
      panel.focus({ preventScroll: true });
      panel.scrollIntoView({ block: "nearest" });
    },
    show(row) {
      const [alone] = asked.proteins.size === 1 ? asked.proteins : [];
      panel.replaceChildren();
      panel.hidden = row === undefined && alone === undefined;
      if (row !== undefined) fill(panel, {}, [explanation.of(row), button("Back to the list", () => table.focus(), "back")]);
      else if (!panel.hidden) fill(panel, {}, [explanation.heading(alone), explanation.known(alone)]);
    },
  });
  panel.addEventListener("keydown", (event) => event.key === "Escape" && table.focus());
}

const FILTERS = ["aspect", "least", "unannotated", "called", "specific"];

function passesFilters(data) {
  const [aspect, least, unannotated, called, specific] = FILTERS.map((name) => byId(name) && view.get(name));
  return (row) =>
    (!aspect || aspect === `=${data.aspects[data.term[row]]}`) &&
    !(data.probability[row] < Math.round(1000 * least)) &&
    (!unannotated || !data.annotated[row]) &&
    (!called || data.called[row]) &&
    (!specific || data.specific[row]);
}

/** Why something that was searched for is not in the list. */
function missNotes(data, proteins, asked, found, rows) {
  const [held, shown] = [found, rows].map((some) => new Set(asked.proteins.size ? some.map((row) => data.protein[row]) : []));
  const named = (test) => [...asked.proteins].filter(test).map((own) => proteins.label(own));
  const onList = new Set(data.listed?.row);
  const groups = {
    "On the list, and so not ranked": named((own) => onList.has(own)),
    "In this run, but with no such prediction on this page": named((own) => !held.has(own) && !onList.has(own)),
  };
  const notes = Object.entries(groups).flatMap(([why, names]) => (names.length ? `${why}: ${listed(names)}.` : []));
  if (found.length > rows.length && (view.get("search") || !rows.length)) {
    const gone = named((own) => held.has(own) && !shown.has(own));
    const clear = button("Clear the filters", () => view.set(Object.fromEntries(FILTERS.map((name) => [name, ""]))));
    notes.push([`Hidden by a filter: ${many(found.length - rows.length, "row")}`, gone.length && `, with all of ${listed(gone)}`, ". ", clear]);
  }
  return notes;
}

/** Where the list of a function's candidates is cut. */
function cutNotes(data, terms, asked) {
  if (asked.terms.size !== 1 || asked.proteins.size || data.geneList) return [];
  const [term] = asked.terms;
  const [whom, cuts] = view.get("unannotated") ? ["unannotated candidate", data.unannotatedCut] : ["candidate", data.cut];
  if (cuts[term] === NONE) return [`This page holds every ${whom} for ${terms.label(term)}.`];
  const command = html("code", {}, `lnpc candidates DIR ${terms.identifiers[term]}`);
  return [[`This list is cut: the best ${whom} that it leaves out has probability ${chance(cuts[term])}. `, command, " lists them all."]];
}
