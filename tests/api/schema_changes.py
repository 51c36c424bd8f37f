"""Finds the changes between two OpenAPI schemas that would break a client of the older one.

Run as a module, it writes docs/openapi.yml anew, unless that would hide such a change.
"""

import os
import re
import sys
from argparse import ArgumentParser

import yaml

from tests.processes import ROOT

COMMITTED = ROOT / "docs" / "openapi.yml"
_UPPER_LIMITS = ("maximum", "maxLength", "maxItems")
_LOWER_LIMITS = ("minimum", "minLength", "minItems")


def load(text):
    return yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))


def current_text():
    from drf_spectacular.generators import SchemaGenerator
    from drf_spectacular.renderers import OpenApiYamlRenderer

    return OpenApiYamlRenderer().render(SchemaGenerator().get_schema(public=True)).decode()


def breaking_changes(old, new):
    return list(_Comparison(old, new).changes())


def _operations(schema):
    """What a path's parameters are called is nothing to a client."""
    return {
        (method, re.sub(r"{\w+}", "{}", path)): (path, operation)
        for path, methods in schema["paths"].items()
        for method, operation in methods.items()
    }


def _parameters(path, operation):
    """As the fields of one object, so that they are compared as a body's are."""
    in_path, fields = re.findall(r"{(\w+)}", path), {"properties": {}, "required": []}
    for parameter in operation.get("parameters", []):
        name = (
            f"{parameter['in']}:{in_path.index(parameter['name']) if parameter['in'] == 'path' else parameter['name']}"
        )
        fields["properties"][name] = parameter.get("schema", {})
        fields["required"] += [name] if parameter.get("required") else []
    return fields


def _resolved(schema, root):
    if "$ref" in schema:
        return _resolved(root["components"]["schemas"][schema["$ref"].rpartition("/")[2]], root)
    merged = {}
    for part in schema.get("allOf", []):
        merged |= _resolved(part, root)
    return merged | schema


class _Comparison:
    def __init__(self, old, new):
        self.old, self.new = old, new

    def changes(self):
        now = _operations(self.new)
        for key, (path, operation) in _operations(self.old).items():
            place = f"{key[0].upper()} {path}"
            if key in now:
                yield from self.values(
                    _parameters(path, operation), _parameters(*now[key]), f"{place} parameters", True
                )
                yield from self.operation(operation, now[key][1], place)
            else:
                yield f"{place} was removed"

    def operation(self, old, new, place):
        if {} in old.get("security", [{}]) and {} not in new.get("security", [{}]):
            yield f"{place} now needs a token"
        before, after = old.get("requestBody", {}), new.get("requestBody", {})
        if after.get("required") and not before.get("required"):
            yield f"{place} body is newly required"
        yield from self.contents(before, after, f"{place} body", True)
        for status, reply in old["responses"].items():
            if status in new["responses"]:
                yield from self.contents(reply, new["responses"][status], f"{place} reply {status}", False)
            elif str(status).startswith("2"):
                yield f"{place} reply {status} was removed"

    def contents(self, old, new, place, is_input):
        for media, content in old.get("content", {}).items():
            if media in new.get("content", {}):
                yield from self.values(
                    content.get("schema", {}), new["content"][media].get("schema", {}), place, is_input
                )
            else:
                yield f"{place} as {media} was removed"

    def values(self, old, new, place, is_input, seen=()):
        if (pair := (id(old), id(new))) in seen:  # a schema that holds itself
            return
        seen = (*seen, pair)
        old, new = _resolved(old, self.old), _resolved(new, self.new)
        if "oneOf" in old or "oneOf" in new:
            for choice in old.get("oneOf", [old]):
                if all(list(self.values(choice, other, place, is_input, seen)) for other in new.get("oneOf", [new])):
                    yield f"{place} lost one of its shapes"
            return
        # An input may come to take anything, and a reply that could be anything may become precise.
        if old.get("type") != new.get("type") and "type" in (new if is_input else old):
            yield f"{place} changed its type from {old.get('type')} to {new.get('type')}"
            return
        if "format" in old and old["format"] != new.get("format", old["format"]) and old.get("type") == "string":
            yield f"{place} changed its format from {old['format']} to {new['format']}"
        if "enum" in new:
            yield from (f"{place} lost the value {v!r}" for v in old.get("enum", []) if v not in new["enum"])
        yield from (_narrowed if is_input else _loosened)(old, new, place)
        for name, field in old.get("properties", {}).items():
            if name in new.get("properties", {}):
                yield from self.values(field, new["properties"][name], f"{place}.{name}", is_input, seen)
            else:
                yield f"{place}.{name} was removed"
        for inner in ("items", "additionalProperties"):
            if isinstance(old.get(inner), dict) and isinstance(new.get(inner), dict):
                yield from self.values(old[inner], new[inner], f"{place}[]", is_input, seen)


def _narrowed(old, new, place):
    """An input that takes less than it did."""
    yield from (f"{place}.{n} is newly required" for n in new.get("required", []) if n not in old.get("required", []))
    if old.get("nullable") and not new.get("nullable"):
        yield f"{place} no longer takes null"
    if "enum" in new and "enum" not in old:
        yield f"{place} now takes only some values"
    for limit in (*_UPPER_LIMITS, *_LOWER_LIMITS):
        sign = 1 if limit in _UPPER_LIMITS else -1
        if limit in new and (limit not in old or sign * new[limit] < sign * old[limit]):
            yield f"{place} has a tighter {limit}"


def _loosened(old, new, place):
    """A reply that promises less than it did."""
    for name in old.get("required", []):
        if name in new.get("properties", {}) and name not in new.get("required", []):
            yield f"{place}.{name} may now be absent"
    if new.get("nullable") and not old.get("nullable") and "type" in old:
        yield f"{place} may now be null"


def main():
    import django

    parser = ArgumentParser(prog="scripts/openapi", description="Write docs/openapi.yml from the routes.")
    parser.add_argument("--breaking", action="store_true", help="Accept changes that break clients.")
    accepted = parser.parse_args().breaking
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"  # whatever the shell has set
    django.setup()
    text = current_text()
    if COMMITTED.exists() and not accepted and (changes := breaking_changes(load(COMMITTED.read_text()), load(text))):
        sys.exit("\n".join([*changes, "These would break clients. Undo them, or add --breaking."]))
    COMMITTED.write_text(text)
    print(f"Wrote {COMMITTED}")


if __name__ == "__main__":
    main()
