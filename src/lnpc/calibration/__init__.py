"""From a method's scores to probabilities and calls, written once for every method."""

DEFAULT_BOUNDARY = "f1"

BOUNDARIES = {
    "f1": "the probability at which each term's held-out F1 is highest",
    "zero": "a score above zero (Eq. 7 of the paper)",
    "balanced": "the score with the least class-weighted training error (Eq. 8)",
    "share": "as large a share of the proteins as has the term in training",
    "top3": "each protein's three highest scores",
}

DEFAULT_POPULATION = "unstudied"

POPULATIONS = {
    "unstudied": "the chance that the protein gets the annotation when it is studied",
    "typical": "the chance for a protein like the annotated ones, as in cross-validation",
}
