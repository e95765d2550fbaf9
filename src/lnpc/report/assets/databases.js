/** Public databases, each with the identifiers it knows and the start of its addresses. */
const TERM_DATABASES = [
  ["QuickGO", /^GO:\d{7}$/, "https://www.ebi.ac.uk/QuickGO/term/"],
  ["AmiGO", /^GO:\d{7}$/, "https://amigo.geneontology.org/amigo/term/"],
];
const PROTEIN_DATABASES = [
  ["SGD", /^(?:4932\.)?(Y[A-P][LR]\d{3}[WC](?:-[A-Z])?|Q0\d{3}|S\d{9})$/, "https://www.yeastgenome.org/locus/"],
  ["STRING", /^\d+\.[A-Za-z][\w.-]*$/, "https://string-db.org/network/"],
  ["NCBI Gene", /^[1-9]\d*$/, "https://www.ncbi.nlm.nih.gov/gene/"],
  ["UniProt", /^(?:\d+\.)?([A-Za-z][\w.:-]*)$/, "https://www.uniprot.org/uniprotkb?query="],
];

function databaseLinks(data, databases, identifier) {
  if (data.synthetic) return [];
  return databases.flatMap(([name, pattern, address]) => {
    const match = identifier.match(pattern); // which admits nothing that an address would have to escape
    return match ? outLink(address + match.at(-1), name) : [];
  });
}

/** A text in which each PubMed identifier leads to its paper. */
function withPaperLinks(text) {
  return text.split(/\b(PMID:\d+)/).map((piece, i) => (i % 2 ? outLink(`https://pubmed.ncbi.nlm.nih.gov/${piece.slice(5)}/`, piece) : piece));
}

const outLink = (href, text) => html("a", { href, target: "_blank", rel: "noopener" }, text);
