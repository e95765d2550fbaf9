"""What a kind of evidence must offer. The rest of lnpc asks for nothing else, and knows no kind by name."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Floats, Ints, Mask, Sparse, packed, unpacked
from lnpc.base.errors import InputError
from lnpc.linalg.groups import between_groups
from lnpc.linalg.products import multiply
from lnpc.linalg.rows import row_products, unit_rows

SAME = 0.9  # the similarity from which two proteins are look-alikes
RARE = 1e-3  # added to a base rate before dividing by it, so that the rarest terms stay in range
VOTE_POWER = 3  # of the similarity, so that the closest neighbours lead a vote
VOTE_PRIOR = 1e-3  # the weight of the base rate in a vote


class Training(NamedTuple):
    """All that a kind of evidence may know of the labels."""

    labels: Sparse
    annotated: Mask
    groups: Ints
    """A number for each protein. No label may reach the features of a protein with the same number."""
    sources: Floats | None = None
    """The shares of `Fitted.sources`, where an earlier fit has learned them."""


@dataclass
class NamedFeatures:
    """What one source says of every protein and a block of terms, in float32 numbers of order one."""

    of_pairs: Mapping[str, Floats] = field(default_factory=dict)
    of_proteins: Mapping[str, Floats] = field(default_factory=dict)
    of_terms: Mapping[str, Floats] = field(default_factory=dict)


class Witness(NamedTuple):
    """A protein of another organism that has a term."""

    protein: str
    species: str
    evidence: str
    """The best evidence code of its annotation, or ""."""
    share: float
    """Of the weight of all the proteins that are like the explained one."""
    similarity: str

    def in_words(self) -> str:
        return f"{', '.join(filter(None, (self.protein, self.species, self.evidence)))}: {self.similarity}"


class Evidence:
    """A kind of evidence about n proteins. All the folds of a data set share it.

    The least that a kind can give is each protein's neighbours. Everything else follows from those, and
    a subclass overrides what it can do better.

    Args:
        neighbours: n × n similarities from 0 to 1, with a few entries in each row. A protein with an
            empty row is not covered.

    >>> Evidence([[0, 0.9, 0], [0.9, 0, 0], [0, 0, 0]]).covered
    array([ True,  True, False])
    """

    kinds: ClassVar[dict[str, type["Evidence"]]] = {}
    """Every subclass by its name, which is how a run folder refers to it."""

    in_kernel: ClassVar[bool] = True
    """If false, the kind only gives features. That suits evidence that unstudied proteins tend to lack."""

    reads_sequence: ClassVar[bool] = False
    """Whether it may come from the sequences, and so agree by construction with labels inferred from them."""

    spreads: ClassVar[bool] = True
    """Whether it can carry transferred functions further. The sequences cannot: they brought them."""

    rests_on_inference = False
    """Whether the labels that it brings were themselves inferred from sequence."""

    def __init__(self, neighbours: Any) -> None:
        matrix = sparse.csr_array(neighbours, dtype=np.float32)
        if matrix.shape[0] != matrix.shape[-1] or not ((matrix.data >= 0) & (matrix.data <= 1)).all():
            raise InputError("neighbours must be a square matrix of similarities from 0 to 1")
        self.neighbours = matrix - sparse.diags_array(matrix.diagonal(), format="csr")

    def __init_subclass__(cls) -> None:
        Evidence.kinds[cls.__name__] = cls

    @cached_property
    def neighbours(self) -> Sparse:
        """n × n: each protein's similarity to the few that are most like it. It may be found late."""
        raise NotImplementedError

    @property
    def size(self) -> int:
        """n, which must be known without any long work."""
        return int(self.neighbours.shape[0])

    @cached_property
    def covered(self) -> Mask:
        """The proteins of which this evidence says anything."""
        return np.diff(self.neighbours.indptr) > 0

    @cached_property
    def thin(self) -> Mask:
        """The covered proteins of which it says so little that an answer resting on it is marked."""
        return np.zeros(self.size, bool)

    @cached_property
    def factor(self) -> Sparse:
        """B, a row of length one for each covered protein, such that BBᵀ is the kernel or close to it."""
        itself = sparse.diags_array(self.covered, dtype=np.float32, format="csr")
        return unit_rows(self.neighbours.sqrt() + itself)

    def kernel(self, proteins: Ints) -> Floats:
        """n × len(proteins): columns of a positive semidefinite similarity, zero where not covered."""
        return multiply(self.factor, self.factor[proteins].T.toarray(order="C"))

    def similarity(self, first: Ints, second: Ints) -> Floats:
        """The kernel's entry for each protein of `first` and the one beside it in `second`."""
        return row_products(self.factor, first, second)

    def informs(self, sources: Mask) -> Mask:
        """The proteins to which this evidence can carry a label from another protein among `sources`."""
        return self.neighbours @ sources > 0

    @cached_property
    def look_alikes(self) -> Ints:
        """2 × pairs of proteins with nearly the same evidence: enough of them to connect each such group."""
        return np.stack((self.neighbours >= SAME).nonzero())

    def best_identities(self, sources: Mask) -> Floats | None:
        """For evidence from alignments: the identity of each protein's best hit among `sources`, or 0."""
        return None

    def hide(self, proteins: Mask, aspect: str | None) -> "Evidence":
        """What is left when some labels are hidden. Only evidence that is made from labels changes."""
        return self

    def describe(self, first: Ints, second: Ints) -> list[str]:
        """What joins two proteins, as an explanation words it.

        Args:
            first, second: the row numbers of some pairs.

        Returns:
            A few words for each pair, or "" for nothing.

        >>> Evidence([[0, 0.9], [0.9, 0]]).describe(np.array([0]), np.array([1]))
        ['similarity 0.90']
        """
        return [f"similarity {value:.2f}" if value else "" for value in self.neighbours[first, second]]

    @cached_property
    def terms(self) -> Mapping[str, float]:
        """The terms that it brings from other organisms, if any, with their base rates there."""
        return {}

    def prepare(self, terms: Sequence[str]) -> None:
        """Do the long work for some of `terms`, all of one aspect, before threads ask for `log_odds`."""

    def log_odds(self, terms: Sequence[str]) -> Floats:
        """n × some of `terms`, all of one aspect: calibrated, and made without these proteins' labels."""
        raise NotImplementedError

    def witnesses(self, proteins: Ints, terms: Sequence[str], count: int) -> list[list[Witness]]:
        """For each protein and the term beside it, up to `count` that have it elsewhere, strongest first."""
        return [[] for _ in terms]

    @cached_property
    def notes(self) -> list[str]:
        """Sentences for the summary."""
        return []

    def fit(self, training: Training) -> "Fitted":
        return Fitted(self, training)

    def arrays(self) -> dict[str, Any]:
        """Plain arrays by name, from which `from_arrays` makes the same evidence again."""
        return packed("neighbours", self.neighbours)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> Self:
        evidence = cls.__new__(cls)
        evidence.neighbours = unpacked("neighbours", arrays)
        return evidence


class Fitted:
    """A kind of evidence that has seen the labels. No protein's own labels may reach its features."""

    def __init__(self, evidence: Evidence, training: Training) -> None:
        self.evidence, self.training = evidence, training

    @property
    def sources(self) -> Mapping[str, float]:
        """If the evidence mixes several sources, each one's learned share."""
        return {}

    @property
    def factor(self) -> Sparse:
        return self.evidence.factor

    def kernel(self, proteins: Ints) -> Floats:
        return self.evidence.kernel(proteins)

    @cached_property
    def neighbours(self) -> Sparse:
        """n × n: the weight of each protein's voters."""
        return self.evidence.neighbours.power(VOTE_POWER)

    @cached_property
    def amount(self) -> Floats:
        """How much evidence each protein has, on a logarithmic scale."""
        return np.log1p(self.evidence.neighbours.sum(axis=1))

    def features(self, labels: Floats, rates: Floats) -> NamedFeatures:
        """The features for a block of n × terms labels with these base rates. Threads call this at once."""
        votes = multiply(self.held_out_neighbours, labels)
        share = (votes + VOTE_PRIOR * rates) / (self._voters + VOTE_PRIOR)
        of_pairs = {"vote": np.sqrt(share), "support": np.sqrt(np.sqrt(votes))}
        return NamedFeatures(of_pairs, {"voters": np.cbrt(self._voters[:, 0])})

    @cached_property
    def held_out_neighbours(self) -> Sparse:
        return between_groups(self.neighbours, self.training.groups)

    @cached_property
    def _voters(self) -> Floats:
        return self.held_out_neighbours @ self.training.annotated.astype(np.float32)[:, None]


def enrichment(share: Floats, rates: Floats) -> Floats:
    """A share against its term's base rate: like the logarithm of their ratio, but defined at and below 0."""
    return np.arcsinh(share / (rates + RARE))


def term_scales(labels: Sparse, annotated: Mask) -> Floats:
    """A scale for each term's column: halfway between raw counts and equal weight for every term."""
    return (((labels.sum(axis=0) + 5) / max(annotated.sum(), 1)) ** -0.25).astype(np.float32)


def sample_of(training: Training, count: int) -> Ints:
    """Annotated proteins at even steps, one from a group. A gene list comes before its background."""
    rows = np.flatnonzero(training.annotated)
    rows = rows[np.sort(np.unique(training.groups[rows], return_index=True)[1])]
    labelled = np.diff(training.labels.indptr)[rows] > 0
    chosen = np.zeros(0, int)
    for some in (rows[labelled], rows[~labelled]):
        steps = np.linspace(0, len(some), min(len(some), count - len(chosen)), endpoint=False)
        chosen = np.append(chosen, some[steps.astype(int)])
    return chosen


def centred_off_diagonal(similarities: Floats) -> Floats:
    """In place: rows and columns centred, and no diagonal, since similarity to oneself predicts nothing."""
    np.fill_diagonal(similarities, 0)
    similarities -= similarities.mean(axis=0)
    similarities -= similarities.mean(axis=1, keepdims=True)
    np.fill_diagonal(similarities, 0)
    return similarities
