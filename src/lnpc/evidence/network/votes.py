"""The labels of nearby proteins, counted in several ways."""

import numpy as np
from scipy import sparse

from lnpc.base.arrays import Floats, Ints, Sparse
from lnpc.evidence.protocol import VOTE_PRIOR, NamedFeatures, Training, enrichment
from lnpc.linalg.groups import between_groups, in_company
from lnpc.linalg.products import multiply
from lnpc.linalg.rows import row_numbers, scale_rows

PARTNER_PRIOR, SHARER_PRIOR = 0.5, 0.1  # the weight of the base rate: half a link, a tenth of a profile


class Votes:
    """Votes of partners, of proteins that share partners, and of the most similar few. None is one's own."""

    def __init__(self, links: Sparse, nearest: Sparse, profiles: Sparse, training: Training) -> None:
        voters = training.annotated.astype(np.float32)[:, None]
        strengths = links.sum(axis=1)
        links, nearest = between_groups(links, training.groups), between_groups(nearest, training.groups)
        self._links, self._nearest, self._profiles = links, nearest, profiles
        self._confident = links.power(3)
        self._confident.data /= self._confident.data.mean() if links.nnz else 1
        self._damped = links @ sparse.diags_array((strengths + 1) ** -0.5, format="csr")
        self._spread = profiles.T.tocsr()
        self._within_groups = _within_groups(profiles, training.groups)
        self._partners, self._closest = links @ voters, nearest @ voters
        self._sharers = self._shared(voters)
        self._of_proteins = {
            "strength": np.log1p(strengths),
            "annotated partners": np.log1p(self._partners[:, 0]),
            "confident partners": np.log1p(self._confident @ voters[:, 0]),
            "sharers of partners": np.log(self._sharers[:, 0] + SHARER_PRIOR),
            "nearest profiles": np.cbrt(self._closest[:, 0]),
            "partners' strength": links @ np.log1p(strengths) / (strengths + PARTNER_PRIOR),
        }

    def __call__(self, labels: Floats, rates: Floats) -> NamedFeatures:
        def share(votes: Floats, voters: Floats, prior: float) -> Floats:
            return (votes + prior * rates) / (voters + prior)

        partners, closest = multiply(self._links, labels), multiply(self._nearest, labels)
        of_pairs = {
            "partners": np.log1p(partners),
            "share of partners": np.sqrt(share(partners, self._partners, PARTNER_PRIOR)),
            "share of sharers": enrichment(share(self._shared(labels), self._sharers, SHARER_PRIOR), rates),
            "share of nearest": np.sqrt(share(closest, self._closest, VOTE_PRIOR)),
            "partners, hubs damped": np.sqrt(multiply(self._damped, labels)),
            "confident partners": np.sqrt(multiply(self._confident, labels)),
        }
        return NamedFeatures(of_pairs, self._of_proteins)

    def _shared(self, labels: Floats) -> Floats:
        """K₁ times the labels, without each protein's own group."""
        everyone = multiply(self._profiles, multiply(self._spread, labels))
        return np.maximum(everyone - multiply(self._within_groups, labels), 0)


def _within_groups(profiles: Sparse, groups: Ints) -> Sparse:
    """The entries of K₁ within groups. Each group gets columns of its own, so that no others are computed."""
    alone = ~in_company(groups)
    company = scale_rows(profiles, 1.0 - alone)
    company.eliminate_zeros()
    keys = groups[row_numbers(company)].astype(np.int64) * profiles.shape[1] + company.indices
    columns = np.unique(keys, return_inverse=True)[1]
    own = sparse.csr_array((company.data, columns, company.indptr), (len(groups), len(keys) + 1))
    return own @ own.T.tocsr() + sparse.diags_array(profiles.power(2).sum(axis=1) * alone, format="csr")
