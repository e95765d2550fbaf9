"""GraphML, as Cytoscape, Gephi, igraph and NetworkX write it."""

import re
from xml.sax import SAXParseException
from xml.sax.handler import ContentHandler
from xml.sax.xmlreader import AttributesImpl

from lnpc.io import limits
from lnpc.io.objects import graph_sheet
from lnpc.io.sheet import Sheet


def recognises(sheet: Sheet) -> bool:
    return re.match(r"\s*<([?!]|(\w+:)?(graph|gexf|entrySet))", sheet.source.head) is not None


def as_table(sheet: Sheet) -> Sheet:
    """The edges as the rows of a table, and their attributes as its columns."""
    graph = _parsed(sheet)
    name_of = _node_names(sheet, graph.nodes)
    rows = []
    for edge in graph.edges:
        ends = edge["@source"], edge["@target"]
        if name_of and not set(ends) <= name_of.keys():
            raise sheet.error("an edge joins a node that the graph does not declare", int(edge["@line"]))
        attributes = {name: value for name, value in edge.items() if not name.startswith("@")}
        rows.append((*(name_of.get(end, end) for end in ends), attributes))
    symbols = {name_of[node["@id"]]: node.get("symbol") or node.get("display name") for node in graph.nodes}
    table = graph_sheet(sheet.source.name, rows, symbols, [int(edge["@line"]) for edge in graph.edges])
    table.log, table.options, sheet.log.format = sheet.log, sheet.options, "graphml"
    return table


def _parsed(sheet: Sheet) -> "_Graph":
    from defusedxml import DefusedXmlException
    from defusedxml.expatreader import DefusedExpatParser

    parser = DefusedExpatParser()
    graph = _Graph(sheet, parser)
    parser.setContentHandler(graph)
    try:
        for block in sheet.source.blocks():
            parser.feed(block)
        parser.close()
    except SAXParseException as error:
        raise sheet.error(f"the XML is malformed ({error.getMessage()})", error.getLineNumber()) from None
    except DefusedXmlException:
        raise sheet.error("XML entities and external references are refused; GraphML needs none") from None
    return graph


def _node_names(sheet: Sheet, nodes: list[dict[str, str]]) -> dict[str, str]:
    """Cytoscape, igraph and Gephi number their nodes, and keep the protein's name in an attribute."""
    numbered = all(node["@id"].lstrip("n").isdecimal() for node in nodes)
    for attribute in ("name", "shared name", "label") if numbered else ():
        if any(attribute in node for node in nodes):
            for node in nodes:
                if attribute not in node:
                    raise sheet.error(f"node {node['@id']} has no {attribute!r}", int(node["@line"]))
            return {node["@id"]: node[attribute] for node in nodes}
    return {node["@id"]: node["@id"] for node in nodes}


class _Graph(ContentHandler):
    """Collects nodes and edges as dictionaries: their data by name, and their XML attributes after an @."""

    def __init__(self, sheet: Sheet, parser: object) -> None:
        super().__init__()
        self.nodes: list[dict[str, str]] = []
        self.edges: list[dict[str, str]] = []
        self._sheet, self._parser = sheet, parser
        self._keys: dict[str, str] = {}
        self._defaults: dict[str, dict[str, str]] = {"node": {}, "edge": {}}
        self._open: list[tuple[str, dict[str, str]]] = []
        self._text: list[str] = []
        self._graphs = 0

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        tag, line = name.rpartition(":")[2], self._parser.getLineNumber()  # type: ignore[attr-defined]
        self._graphs += tag == "graph"
        if not self._open and tag != "graphml":
            raise self._sheet.error("this XML is not GraphML; export the network as GraphML or as a table")
        if tag == "hyperedge" or self._graphs > 1:
            raise self._sheet.error("hyperedges, nested graphs and several graphs cannot be read", line)
        if len(self._open) >= limits.XML_DEPTH:
            raise self._sheet.error(f"the XML is nested more than {limits.XML_DEPTH} deep, the limit", line)
        element = {f"@{key}": value.strip() for key, value in attrs.items()} | {"@line": str(line)}
        for needed in {"node": ["@id"], "edge": ["@source", "@target"]}.get(tag, []):
            if not element.get(needed):
                raise self._sheet.error(f"this {tag} has no {needed[1:]}", line)
        if tag == "key":
            self._keys[element.get("@id", "")] = element.get("@attr.name", element.get("@id", "")).lower()
        self._open.append((tag, element))
        self._text.clear()

    def characters(self, content: str) -> None:
        self._text.append(content)

    def endElement(self, name: str) -> None:
        tag, element = self._open.pop()
        text = "".join(self._text).strip()
        if tag == "data" and text:
            key = element.get("@key", "")
            self._open[-1][1][self._keys.get(key, key)] = text
        elif tag == "default" and text:
            declaration = self._open[-1][1]
            for kind, defaults in self._defaults.items():
                if declaration.get("@for", "all") in (kind, "all"):
                    defaults[self._keys.get(declaration.get("@id", ""), "")] = text
        elif tag in self._defaults:
            (self.nodes if tag == "node" else self.edges).append(self._defaults[tag] | element)
