"""GO's evidence codes."""

from functools import cache
from importlib.resources import files

from lnpc.base.errors import InputError

EXPERIMENTAL = ("EXP", "IDA", "IMP", "IGI", "IEP", "HTP", "HDA", "HMP", "HGI", "HEP", "TAS", "IC")
INFERRED = ("IEA", "ISS", "ISO", "ISA", "ISM", "IBA", "IBD", "IKR", "IRD", "IGC")
"""From sequence, or electronically."""
CODES = (*EXPERIMENTAL, *INFERRED, "IPI", "RCA", "NAS", "ND", "NR")
_GROUPS = {"EXPERIMENTAL": EXPERIMENTAL, "CURATED": tuple(set(CODES) - {"IEA", "IPI"}), "ALL": CODES}


@cache
def code_of_eco() -> dict[str, str]:
    """The GO evidence code for each term of the Evidence and Conclusion Ontology that has one."""
    lines = (line.split() for line in files(__package__).joinpath("eco.txt").read_text("ascii").splitlines())
    return {f"ECO:{number:0>7}": code for code, *numbers in lines if code != "#" for number in numbers}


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
