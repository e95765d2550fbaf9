const NAMED_IN_NOTES = 12;

/** Proteins or terms: identifiers, with readable names and aliases where there are any. */
class Names {
  constructor(identifiers, names, aliases = []) {
    Object.assign(this, { identifiers, names, aliases });
  }

  label(i) {
    return this.names[i] || this.identifiers[i];
  }

  /** The identifier, unless the label already shows it. */
  aside(i) {
    return this.label(i) === this.identifiers[i] ? "" : this.identifiers[i];
  }

  /** The entries with exactly this lower-case identifier or name. STRING's 4932.YKR095W is also YKR095W. */
  named(text) {
    const spellings = (own, i) => [own, own.replace(/^\d+\.(?=[A-Za-z])/, ""), this.names[i]].map(folded);
    this.byName ??= indexOf(this.identifiers.map(spellings));
    return this.byName.get(text) ?? [];
  }

  aliased(text) {
    this.byAlias ??= indexOf(this.aliases.map((own) => own.toLowerCase().split(" ")));
    return this.byAlias.get(text) ?? [];
  }

  /** For each entry, whether its identifier or name contains this lower-case text. */
  containing(text) {
    this.texts ??= this.identifiers.map((identifier, i) => `${identifier}\n${this.names[i]}`.toLowerCase());
    return this.texts.map((own) => own.includes(text));
  }

  /** The entries that contain every word of a query. */
  search(query) {
    const matches = words(query).map((word) => this.containing(word));
    return range(this.identifiers.length).filter((i) => matches.every((match) => match[i]));
  }

  /** Each entry's place in alphabetical order, with RAD9 before RAD51. */
  place(i) {
    if (!this.places) {
      const { compare } = new Intl.Collator("en", { numeric: true });
      const sorted = range(this.identifiers.length).sort((a, b) => compare(this.label(a), this.label(b)));
      this.places = new Int32Array(sorted.length);
      sorted.forEach((entry, place) => (this.places[entry] = place));
    }
    return this.places[i];
  }
}

function indexOf(namesOfEach) {
  const index = new Map();
  namesOfEach.forEach((names, i) => {
    for (const name of names) {
      const entries = index.get(name);
      if (!entries) index.set(name, [i]);
      else if (entries.at(-1) !== i) entries.push(i);
    }
  });
  return index;
}

const words = (query) => query.toLowerCase().split(/\s+/).filter(Boolean);
const folded = (name) => name.toLowerCase().replace(/\s+/g, " ").trim();
const listed = (names) =>
  names.slice(0, NAMED_IN_NOTES).join(", ") + (names.length > NAMED_IN_NOTES ? ` and ${names.length - NAMED_IN_NOTES} more` : "");

/**
 * What a search asks for: the proteins and terms that it names exactly, so that RAD5 does not bring RAD51,
 * whether a pair matches, and notes on how it was read.
 */
function understand(query, proteins, terms) {
  const asked = { proteins: new Set(), terms: new Set(), notes: [] };
  const [aliases, loose, missing] = [[], [], []];
  const whole = folded(query);
  const isName = (text) => proteins.named(text).length || terms.named(text).length || proteins.aliased(text).length;
  const parts = whole && isName(whole) ? [query.trim()] : query.split(/[\s,;]+/).filter(Boolean);
  // Among the words of a function's name, one that is also some gene's alias is just a word.
  const isPhrase = !parts.every((part) => isName(folded(part))) && terms.search(parts.join(" ")).length > 0;
  for (const part of parts) {
    const text = folded(part);
    const term = parts.length === 1 || /\d/.test(text) ? terms.named(text) : [];
    if (isPhrase) loose.push(part);
    else if (proteins.named(text).length) proteins.named(text).forEach((own) => asked.proteins.add(own));
    else if (term.length) term.forEach((own) => asked.terms.add(own));
    else if (!proteins.aliased(text).length) loose.push(part);
    else {
      proteins.aliased(text).forEach((own) => asked.proteins.add(own));
      aliases.push(`${part} is ${proteins.aliased(text).map((own) => proteins.label(own)).join(" or ")}`);
    }
  }
  // Beside named proteins, a further word can only be a function's, or a gene that the run lacks.
  const matches = loose.flatMap((part) => {
    const text = part.toLowerCase();
    const match = { part, ofProtein: asked.proteins.size ? [] : proteins.containing(text), ofTerm: terms.containing(text) };
    if (match.ofProtein.includes(true) || match.ofTerm.includes(true)) return match;
    missing.push(part);
    return [];
  });
  if (aliases.length) asked.notes.push(`${listed(aliases)}.`);
  if (missing.length) asked.notes.push(`Not in this run: ${listed(missing)}.`);
  if (asked.proteins.size && matches.length) asked.notes.push(`Only functions with “${matches.map(({ part }) => part).join(" ")}”.`);
  const hopeless = missing.length && !asked.proteins.size && !asked.terms.size;
  asked.matches = (protein, term) =>
    !hopeless &&
    (!asked.proteins.size || asked.proteins.has(protein)) &&
    (!asked.terms.size || asked.terms.has(term)) &&
    matches.every((match) => match.ofProtein[protein] || match.ofTerm[term]);
  return asked;
}
