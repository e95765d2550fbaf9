"""GO's evidence codes."""

from lnpc.base.errors import InputError

EXPERIMENTAL = ("EXP", "IDA", "IMP", "IGI", "IEP", "HTP", "HDA", "HMP", "HGI", "HEP", "TAS", "IC")
INFERRED = ("IEA", "ISS", "ISO", "ISA", "ISM", "IBA", "IBD", "IKR", "IRD", "IGC")
"""From sequence, or electronically."""
CODES = (*EXPERIMENTAL, *INFERRED, "IPI", "RCA", "NAS", "ND", "NR")
_GROUPS = {"EXPERIMENTAL": EXPERIMENTAL, "CURATED": tuple(set(CODES) - {"IEA", "IPI"}), "ALL": CODES}

_ECO_NUMBERS = {
    "EXP": [269],
    "IDA": [314],
    "IPI": [353],
    "IMP": [315],
    "IGI": [316],
    "IEP": [270],
    "HTP": [6056],
    "HDA": [7005],
    "HMP": [7001],
    "HGI": [7003],
    "HEP": [7007],
    "TAS": [304],
    "NAS": [303],
    "IC": [305],
    "ND": [307],
    "IBA": [318],
    "IBD": [319],
    "IKR": [320],
    "IRD": [321],
    "ISS": [250],
    "ISO": [266],
    "ISA": [247],
    "ISM": [255],
    "IGC": [317],
    "RCA": [245],
    "IEA": [7669, 249, 256, 265, 322, 323, 363, 366, 501, 7322],
}
CODE_OF_ECO = {f"ECO:{number:07}": code for code, numbers in _ECO_NUMBERS.items() for number in numbers}


def accepted(asked: tuple[str, ...], held: set[str], *, genetic_links: bool) -> set[str]:
    """The codes whose annotations become labels.

    By default, all but those that were inferred from interactions: they would only echo the network.
    """
    if not asked:
        return held - ({"IPI", "IGI", "HGI"} if genetic_links else {"IPI"})
    codes: set[str] = set()
    for name in map(str.upper, asked):
        if name not in {*_GROUPS, *CODES, *held}:
            raise InputError(
                f"{name!r} is not an evidence code; give experimental, curated, all, or codes such as IDA,IMP"
            )
        codes |= held if name == "ALL" else set(_GROUPS.get(name, [name]))
    return codes
