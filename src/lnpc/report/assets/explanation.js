/** The panel that gives the evidence for one row of the predictions. */
class Explanation {
  constructor(data, proteins, terms) {
    Object.assign(this, { data, proteins, terms });
  }

  /** The places that are filled in one row of an array that has several for each. */
  places(name, row) {
    const width = this.data.widths[name];
    return range(width).map((i) => row * width + i).filter((place) => this.data[name][place] !== NONE);
  }

  routes(row) {
    const { data } = this;
    return this.places("route", row).map((place) => {
      const route = data.route[place];
      const through = this.places("partner", route).map((at) => ({
        protein: data.partner[at],
        networks: data.partnerNetworks[at],
      }));
      const [protein, direct, shared] = [data.contributor[route], data.direct[route], data.shared[route]];
      return { protein, direct, shared, through, share: data.share[place], reason: data.reasons[data.reason[route]] };
    });
  }

  of(row) {
    return [this.heading(row), this.figures(row), this.network(row), this.correlated(row), this.known(row)];
  }

  heading(row) {
    const { data, proteins, terms } = this;
    const [protein, term] = [data.protein[row], data.term[row]];
    const line = (names, entry, databases) =>
      html("span", {}, names.aside(entry), databaseLinks(data, databases, names.identifiers[entry]));
    return [
      html("h3", {}, html("b", {}, proteins.label(protein)), " ", terms.label(term)),
      html("p", { class: "identifiers" }, line(proteins, protein, PROTEIN_DATABASES), line(terms, term, TERM_DATABASES)),
      data.dubious[protein] && html("p", { class: "notice" }, "A dubious ORF: probably not a real gene."),
      data.stated[row] && html("p", { class: "notice" }, "Already stated in the annotations, on evidence that was left out."),
    ];
  }

  figures(row) {
    const { data } = this;
    const term = data.term[row];
    const figure = (value, meaning) => html("div", {}, html("b", {}, value), meaning);
    const status = data.called[row] ? "called" : "not called";
    return html(
      "div",
      { class: "figures" },
      figure(chance(data.probability[row]), `probability; ${status}`),
      figure(decimal(data.averagePrecision[term]), `held-out average precision (chance ${+data.baseRates[term].toPrecision(1)})`),
      figure(`${data.partnersWithTerm[row]} of ${number(data.annotatedPartners[row])}`, "annotated partners have this function"),
    );
  }

  network(row) {
    const { data, proteins } = this;
    const note = (text) => html("p", { class: "notice" }, text);
    if (!data.reached[row]) return note("No network evidence: no annotated protein can be reached from this one.");
    const routes = this.routes(row);
    const fromModel = data.fromModel[row];
    if (!routes.length) {
      const who = fromModel ? "the proteins with most influence on the score" : "its direct partners";
      return note(`None of ${who} has this function, so there is nothing to draw.`);
    }
    const line = (route) =>
      html(
        "tr",
        {},
        html("th", { scope: "row" }, proteins.label(route.protein)),
        html("td", { class: "measure" }, bar((1000 * route.share) / routes[0].share), percent(route.share)),
        html("td", {}, this.wayOf(route)),
      );
    const caption = fromModel
      ? `Proteins with this function hold ${percent(data.support[row])} of the influence on the score`
      : "Context: partners with this function, by link weight. This is not a breakdown of the score";
    const picture = neighbourhood(proteins, data.protein[row], routes);
    const keys = Object.entries(PICTURE_KEYS).filter(([kind]) => picture.querySelector(`.${kind}`));
    return [
      picture,
      html("ul", { class: "legend" }, keys.map(([kind, text]) => html("li", {}, html("i", { class: kind }), text))),
      data.kinds.length > 1 && html("p", { class: "kinds" }, `Evidence: ${this.kinds(row)}.`),
      html("h4", {}, caption),
      html("table", { class: "contributors" }, html("tbody", {}, routes.map(line))),
    ];
  }

  /** The kinds of evidence behind a row, with their shares, strongest first. */
  kinds(row) {
    const { kinds, kindShare } = this.data;
    const shares = kinds.map((name, kind) => [name, kindShare[row * kinds.length + kind]]).filter(([, share]) => share);
    return shares.sort((a, b) => b[1] - a[1]).map(([name, share]) => `${name} ${percent(share)}`).join(", ");
  }

  wayOf({ direct, shared, through, reason }) {
    const within = (set) => (this.data.networkSets ? ` [${this.data.networkSets[set]}]` : "");
    const partners = through.map((partner) => this.proteins.label(partner.protein) + within(partner.networks));
    const others = shared > through.length ? ` and ${number(shared - through.length)} more` : "";
    const ways = [direct !== NONE && `direct${within(direct)}`, shared && `through ${partners.join(", ")}${others}`];
    return [...ways, reason].filter(Boolean).join("; ") || "only distantly alike";
  }

  correlated(row) {
    const { data, terms } = this;
    const items = this.places("correlated", row).map((place) =>
      html(
        "li",
        {},
        `${terms.label(data.correlated[place])} (${data.correlatedKnown[place] ? "known" : "predicted"}): `,
        html("span", { class: "quiet" }, `${number(data.correlatedBoth[place])} of ${number(data.correlatedAmong[place])} have both`),
      ),
    );
    return items.length && [html("h4", {}, "Its correlated functions"), html("ul", { class: "correlated" }, items)];
  }

  known(row) {
    const { data, proteins, terms } = this;
    const protein = data.protein[row];
    const known = this.places("known", protein).map((place) => terms.label(data.known[place]));
    const functions = known.length ? `Its known functions include: ${known.join("; ")}.` : "No function of it is known here.";
    return html("p", { class: "quiet" }, `${proteins.label(protein)} has ${many(data.links[protein], "link")}. ${functions}`);
  }
}
