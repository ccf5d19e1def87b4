"""The guarded parser of the XML formats. Its elements note what has been read of them."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from xml.etree.ElementTree import ParseError

from bnexplorer.formats.limits import MAX_NESTING
from bnexplorer.formats.reading.numbers import parse_numbers
from bnexplorer.formats.reading.source import COMMENTS
from bnexplorer.model import FormatError, Table

# XMLBIF 0.2's declaration and pyAgrum 2.2's `<!- comments ->` are not valid XML.
_DECLARATION = re.compile(r"\s*<\?xml\b[^>]*>", re.IGNORECASE)
_BAD_COMMENT = re.compile(r"<!- [^<>\n]*->")
_PROLOGUE = re.compile(r"<!--.*?(?:-->|\Z)|<(?:[\w.-]+:)?([\w.-]+)[\s/>]", re.DOTALL)
_SCHEMA = "http://www.w3.org/2001/XMLSchema-instance}"


class Element:
    """An element with names in lower case and no namespaces. A path is tags joined by "/"."""

    __slots__ = ("_attributes", "_unread", "children", "pieces", "tag", "text_read", "visited")

    def __init__(self, tag: str, attributes: dict[str, str]) -> None:
        self.tag = tag
        self.children: list[Element] = []
        self.pieces: list[str] = []
        self.visited = self.text_read = False
        self._attributes, self._unread = attributes, attributes.copy()

    def all(self, path: str) -> list["Element"]:
        """The elements at the path, in which "*" stands for any tag."""
        tag, _, rest = path.partition("/")
        found = []
        for child in self.children:
            if child.tag == tag or tag == "*":
                child.visited = True
                found.append(child)
        return [each for child in found for each in child.all(rest)] if rest else found

    def first(self, path: str) -> "Element":
        """The first element at the path, or else an empty one with no tag."""
        found = self.all(path)
        return found[0] if found else _ABSENT

    def has(self, tag: str) -> bool:
        return any(child.tag == tag for child in self.children)

    def descendants(self, tag: str) -> Iterator["Element"]:
        for child in self.children:
            if child.tag == tag:
                yield child
            yield from child.descendants(tag)

    def attribute(self, name: str, default: str = "") -> str:
        self._unread.pop(name, None)
        return self._attributes.get(name, default).strip()

    def text(self, path: str = "") -> str:
        for element in self.all(path) if path else (self,):
            element.text_read = True
            return "".join(element.pieces).strip()
        return ""

    def texts(self, path: str) -> list[str]:
        return [element.text() for element in self.all(path)]

    def numbers(self, path: str) -> Table:
        return parse_numbers(" ".join(self.texts(path)))

    def expect(self, **usual: str) -> None:
        """Count these attributes as read if they have the values that we would write."""
        for name, value in usual.items():
            if self._unread.get(name) == value:
                del self._unread[name]

    def skip(self, *paths: str) -> None:
        """Count as read all that is at these paths, because it holds nothing of the author's."""
        for path in paths:
            for element in self.all(path):
                element.text_read, element._unread = True, {}
                element.skip("*")

    def unread(self) -> Iterator[str]:
        for name, value in self._unread.items():
            if value.strip():
                yield f"the attribute {name} of <{self.tag}>"
        if not self.text_read and "".join(self.pieces).strip():
            yield f"the text of <{self.tag}>"
        for child in self.children:
            if not child.visited:
                yield f"<{child.tag}> in <{self.tag}>"
            elif child._unread or child.children or (child.pieces and not child.text_read):
                yield from child.unread()


_ABSENT = Element("", {})


class XmlFile:
    """An XML file as a tree of elements."""

    def __init__(self, text: str) -> None:
        from defusedxml import DefusedXmlException
        from defusedxml.ElementTree import DefusedXMLParser

        self._tree = _TreeBuilder()
        parser = DefusedXMLParser(target=self._tree)
        # Expat's own calls are twice as fast as those that ElementTree passes on.
        expat = parser.parser
        expat.StartElementHandler, expat.EndElementHandler = self._tree.start, self._tree.end
        expat.ordered_attributes = False
        if declaration := _DECLARATION.match(text):
            text = "\n" * declaration[0].count("\n") + text[declaration.end() :]
        try:
            parser.feed(_BAD_COMMENT.sub("", text))
            parser.close()
        except ParseError as error:
            reason = str(error).partition(":")[0]
            raise FormatError(
                f"Line {error.position[0]}: The XML is damaged or cut off ({reason})."
            ) from None
        except DefusedXmlException:
            raise FormatError("The XML declares entities, which are never expanded.") from None
        [self.root] = self._tree.stack[0].children

    def unread(self) -> Iterator[str]:
        yield from self.root.unread()
        yield from self._tree.asides

    def bookmark(self) -> Callable[[], str]:
        return str


class _TreeBuilder:
    """What the parser calls. It builds elements to a limited depth."""

    def __init__(self) -> None:
        self.stack = [Element("", {})]
        self.asides: dict[str, None] = {}

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if len(self.stack) > MAX_NESTING:
            raise FormatError(f"Elements nest past the limit of {MAX_NESTING}.")
        for name in attributes:
            if name != _plain(name):
                attributes = {_plain(k): v for k, v in attributes.items() if _SCHEMA not in k}
                break
        self.stack[-1].children.append(element := Element(_plain(tag), attributes))
        self.stack.append(element)

    def end(self, tag: str) -> None:
        self.stack.pop()

    def data(self, text: str) -> None:
        self.stack[-1].pieces.append(text)

    def comment(self, text: str) -> None:
        self.asides[COMMENTS] = None

    def pi(self, target: str, text: str) -> None:
        self.asides[f"<?{target}?>"] = None

    def close(self) -> None:
        """The tree is complete already."""


def root_tag(text: str) -> str:
    """The first element's tag in lower case, or "" if the text is not XML."""
    if not text.lstrip().startswith("<"):
        return ""
    return next((match[1].lower() for match in _PROLOGUE.finditer(text) if match[1]), "")


@lru_cache(maxsize=256)
def _plain(name: str) -> str:
    return name.rpartition("}")[2].lower()
