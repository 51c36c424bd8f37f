"""Turns a drawn plot into an element of a page."""

import hashlib
import re
from collections import OrderedDict
from threading import Lock
from xml.etree import ElementTree

from annotation.core.plots.description import Plot, Tone
from annotation.core.plots.drawing import render

_THEMED = {tone.value: f"var(--{tone.name.lower()}, {tone.value})" for tone in Tone}
_COLOUR = re.compile("#[0-9a-f]{6}\\b")
_REFERENCE = re.compile(r"(?:^|(?<=url\())#([\w-]+)")
_KEPT = 64

_recent: OrderedDict[str, str] = OrderedDict()
_recent_lock = Lock()


def inline_svg(plot: Plot) -> str:
    """Safe HTML with no style element, in the page's own font and colours, or the light ones where it has none."""
    key = hashlib.sha256(ascii(plot).encode()).hexdigest()[:16]
    with _recent_lock:
        svg = _recent.pop(key, None)
    svg = svg or _for_a_page(render(plot, "svg", titled=False), plot.title, prefix=f"plot-{key}-")
    with _recent_lock:
        _recent[key] = svg
        if len(_recent) > _KEPT:
            _recent.popitem(last=False)
    return svg


def _for_a_page(file: bytes, title: str, prefix: str) -> str:
    root = ElementTree.fromstring(file)
    for element in root.iter():
        # HTML knows no namespaces.
        element.tag = _local(element.tag)
        element.attrib = {_local(name): value for name, value in element.attrib.items()}
    for element in list(root.iter()):
        element[:] = [child for child in element if child.tag not in ("style", "metadata")]
        _restyle(element.attrib)
        # Ids must differ between the plots of one page.
        for name in element.attrib.keys() & {"href", "clip-path", "style"}:
            element.set(name, _REFERENCE.sub(rf"#{prefix}\1", element.attrib[name]))
        if (name := element.attrib.pop("id", "")) and element.tag != "g":
            element.set("id", prefix + name)
    root.attrib = {"viewBox": root.attrib["viewBox"], "role": "img", "aria-label": title}
    return ElementTree.tostring(root, encoding="unicode")


def _restyle(attributes: dict[str, str]) -> None:
    # Only a style can hold a variable.
    rules = [f"fill: {attributes.pop('fill')}"] if "fill" in attributes else []
    rules += [rule for rule in attributes.get("style", "").split("; ") if rule and not rule.startswith("font-family")]
    if rules:
        attributes["style"] = _COLOUR.sub(lambda colour: _THEMED.get(colour[0], colour[0]), "; ".join(rules))


def _local(name: str) -> str:
    return name.rpartition("}")[2]
