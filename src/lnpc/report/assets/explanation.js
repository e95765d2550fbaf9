/** The panel that gives the evidence for one row of the predictions. */
class Explanation {
  constructor(data, proteins, terms) {
    Object.assign(this, { data, proteins, terms, labels: listsOf(data, "label"), parents: listsOf(data, "parent") });
    this.trait = data.geneList ? "on the list" : "with this function";
  }

  /** Whether a protein is known to have a term: the page holds only its most specific ones. */
  has(protein, term) {
    if (this.data.geneList) return this.data.listed.row.includes(protein);
    const implied = new Set(this.labels(protein));
    for (const own of implied) for (const parent of this.parents(own)) implied.add(parent);
    return implied.has(term);
  }

  /** The places that are filled in one row of an array that has several for each. */
  places(name, row) {
    const width = this.data.widths[name];
    return range(width).map((i) => row * width + i).filter((place) => this.data[name][place] !== NONE);
  }

  supporters(row) {
    const { data, proteins } = this;
    return this.places("route", row).map((place) => proteins.label(data.contributor[data.route[place]])).join(", ");
  }

  /** The kinds of evidence behind a row, with their shares, strongest first. */
  kinds(row, least = this.data.leastKind) {
    const { kinds, kindShare } = this.data;
    const shares = kinds.map((name, kind) => ({ name, kind, share: kindShare[row * kinds.length + kind] }));
    return shares.filter(({ share }) => share >= least).sort((a, b) => b.share - a.share);
  }

  routes(row) {
    const { data } = this;
    return this.places("route", row).map((place, i) => {
      const route = data.route[place];
      const text = (name, at = route) => data[`${name}Text`]?.[data[name][at]];
      const reason = (kind) => text(`reason${kind}`) || (i === 0 && text(`furtherReason${kind}`, row));
      return {
        protein: data.contributor[route],
        share: data.share[place],
        direct: data.direct[route],
        sources: [text("experiments"), text("publications")].filter(Boolean).join("; "),
        shared: data.shared[route],
        through: this.places("partner", route).map((at) => ({ protein: data.partner[at], networks: data.partnerNetworks[at] })),
        reasons: data.kinds.map((name, kind) => ({ name, words: reason(kind) })).filter(({ words }) => words),
      };
    });
  }

  of(row) {
    const { data } = this;
    const protein = data.protein[row];
    const witness = data.witnessText[data.witness[row]];
    return [
      this.heading(protein, data.geneList ? null : data.term[row]),
      data.stated[row] && notice("Already stated in the annotations, on evidence that was left out."),
      data.thin[row] && notice("Thin evidence: it rests mostly on next to nothing, such as one link to a hub."),
      this.figures(row),
      this.shares(row),
      witness && html("p", {}, html("em", {}, "Closest reference with this function: "), witness),
      (!witness || this.routes(row).length) && this.contributors(row),
      this.correlated(row),
      this.known(protein),
    ];
  }

  heading(protein, term = null) {
    const { data, proteins, terms } = this;
    const line = (names, entry, databases) =>
      html("span", {}, names.aside(entry), databaseLinks(data, databases, names.identifiers[entry]));
    return [
      html("h3", {}, html("b", {}, proteins.label(protein)), " ", term !== null && terms.label(term)),
      html("p", { class: "identifiers" }, line(proteins, protein, PROTEIN_DATABASES), term !== null && line(terms, term, TERM_DATABASES)),
      data.dubious[protein] && notice("A dubious ORF: probably not a real gene."),
    ];
  }

  figures(row) {
    const { data } = this;
    const [term, links] = [data.term[row], data.links[data.protein[row]]];
    const figure = (value, meaning) => html("div", {}, html("b", {}, value), meaning);
    const among = data.geneList ? links : data.annotatedPartners[row];
    const status = data.geneList ? "" : data.called[row] ? "; called" : "; not called";
    return html(
      "div",
      { class: "figures" },
      figure(chance(data.probability[row]), `probability (chance ${+data.baseRates[term].toPrecision(1)})${status}`),
      data.geneList ? figure(number(data.rank[row]), "rank") : figure(decimal(data.averagePrecision[term]), "held-out average precision of the function"),
      links && figure(`${data.partnersWithTerm[row]} of ${number(among)}`, data.geneList ? "partners are on the list" : "annotated partners have this function"),
    );
  }

  shares(row) {
    const kinds = this.data.kinds.length > 1 ? this.kinds(row, 5) : [];
    const colour = (kind) => `colour${kind % 7}`;
    return (
      kinds.length && [
        html("div", { class: "shares", "aria-hidden": "true" }, kinds.map(({ kind, share }) => html("i", { class: colour(kind), style: `flex:${share}` }))),
        html("ul", { class: "legend kinds" }, kinds.map(({ name, kind, share }) => html("li", {}, html("i", { class: colour(kind) }), `${name} ${percent(share)}`))),
      ]
    );
  }

  contributors(row) {
    const { data, proteins, trait } = this;
    if (!data.reached[row]) return notice("No evidence: no annotated protein can be reached from this one.");
    const routes = this.routes(row);
    const fromModel = data.fromModel[row];
    if (!routes.length) {
      const who = fromModel ? "those with most influence on the score" : "its direct neighbours";
      return notice(`No protein ${trait} is among ${who}, so there is nothing to draw.`);
    }
    const line = (route) =>
      html(
        "tr",
        {},
        html("th", { scope: "row" }, proteins.label(route.protein)),
        html("td", { class: "measure" }, bar((1000 * route.share) / routes[0].share), percent(route.share)),
        html("td", {}, this.ways(route).map((way) => html("div", {}, way))),
      );
    const caption = fromModel
      ? `Proteins ${trait} hold ${percent(data.support[row])} of the influence on the score`
      : `Context: its closest neighbours ${trait}. This is not a breakdown of the score`;
    const picture = neighbourhood(proteins, data.protein[row], routes, (partner) => this.has(partner, data.term[row]));
    const keys = Object.entries({ contributor: data.geneList ? "On the list" : "Has the function", ...PICTURE_KEYS });
    const drawn = keys.filter(([kind]) => picture.querySelector(`.${kind}`));
    return [
      picture,
      html("ul", { class: "legend" }, drawn.map(([kind, text]) => html("li", {}, html("i", { class: kind }), text))),
      html("h4", {}, caption),
      html("table", { class: "contributors" }, html("tbody", {}, routes.map(line))),
    ];
  }

  /** A line for the network, and one for each other kind of evidence. */
  ways({ direct, sources, shared, through, reasons }) {
    const within = (set) => (this.data.networks > 1 ? ` [${this.data.networkSets[set]}]` : "");
    const partners = through.map((partner) => this.proteins.label(partner.protein) + within(partner.networks));
    const others = shared > through.length ? ` and ${number(shared - through.length)} more` : "";
    const link = direct !== NONE && [`direct link${within(direct)}`, sources && [" (", withPaperLinks(sources), ")"], shared && "; "];
    const ways = reasons.map(({ name, words }) => [html("em", {}, `${name}: `), words]);
    if (link || shared) ways.unshift([link, shared && `through ${partners.join(", ")}${others}`]);
    return ways.length ? ways : ["only distantly alike"];
  }

  correlated(row) {
    const { data, terms } = this;
    const items = this.places("correlated", row).map((place) =>
      html(
        "li",
        {},
        `${terms.label(data.correlated[place])} (${this.has(data.protein[row], data.correlated[place]) ? "known" : "predicted"}): `,
        html("span", { class: "quiet" }, `${number(data.correlatedBoth[place])} of ${number(data.correlatedAmong[place])} have both`),
      ),
    );
    return items.length && [html("h4", {}, "Its correlated functions"), html("ul", { class: "correlated" }, items)];
  }

  /** All its most specific known functions, by aspect, the rarest first. */
  known(protein) {
    const { data, proteins } = this;
    const { terms, termNames, aspects } = data.known ?? data;
    const own = [...this.labels(protein)].sort((a, b) => data.knownSize[a] - data.knownSize[b]);
    const groups = [...new Set([...Object.keys(data.aspectNames), ...own.map((term) => aspects[term])])].map((aspect) => {
      const names = own.filter((term) => aspects[term] === aspect).map((term) => termNames[term] || terms[term]);
      return names.length && html("p", {}, html("em", {}, `${data.aspectNames[aspect] ?? (aspect || "functions")}: `), names.join("; "));
    });
    const links = data.networks && html("p", {}, `It has ${many(data.links[protein], "link")}.`);
    const none = terms.length && !own.length && html("p", {}, "It has none of this run's functions.");
    return html("div", { class: "known" }, html("h4", {}, `What is known of ${proteins.label(protein)}`), groups, none, links);
  }
}

const notice = (text) => html("p", { class: "notice" }, text);

/** A function from a row to its entries, for lists that `_lists` in explorer.py packed end to end. */
function listsOf(data, name) {
  const starts = [0];
  for (const count of data[`${name}Count`]) starts.push(starts.at(-1) + count);
  return (row) => data[name].subarray(starts[row], starts[row + 1]);
}
