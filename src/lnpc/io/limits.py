"""How large an input may be. docs/inputs.md lists these beside the largest real files."""

TEXT_BYTES = 16 << 30
PIPE_BYTES = 2 << 30
LINE_BYTES = 64 << 20
ROWS = 100_000_000
WORKBOOK_BYTES = 1 << 30
WORKBOOK_CELLS = 50_000_000
WORKING_BYTES = 400_000_000  # of address space, to parse one more block and then match what was read
XML_DEPTH = 50
ONTOLOGY_DEPTH = 100
EXPANSION = 200  # real data shrinks 3 to 30 times; a decompression bomb, about 1,000 times

TOO_LARGE = (
    f"the content is past the limit of {TEXT_BYTES >> 30} GB ({PIPE_BYTES >> 30} GB from a pipe), "
    f"or of {EXPANSION} times its compressed size"
)


def expanded_bytes(stored: int) -> int:
    """The most that a compressed file may hold. Small ones may be as repetitive as they like."""
    return max(32 << 20, EXPANSION * stored)
