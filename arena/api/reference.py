"""An OpenAPI document, arranged for reading."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

from engines import Json

_MARKDOWN = MarkdownIt("commonmark", {"html": False})
_FORMATS = {"binary": "file", "date-time": "time"}
_BLANKS: dict[str, object] = {"string": "", "integer": 1, "array": [], "boolean": False}


class Field(NamedTuple):
    name: str
    kind: str
    about: SafeString
    required: bool
    where: str = ""
    """For an input: path, query, form or json."""
    choices: tuple[str, ...] = ()


def sections(document: Json) -> Json:
    """The page's context: an introduction, and the routes under each tag."""
    schemas, tags = _Schemas(document["components"]["schemas"]), dict[str, list[Json]]()
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            tags.setdefault(operation["tags"][0], []).append(_route(schemas, method, path, operation))
    return {"introduction": SafeString(_MARKDOWN.render(document["info"]["description"])), "tags": tags}


def _route(schemas: "_Schemas", method: str, path: str, operation: Json) -> Json:
    inputs = [
        schemas.field(each["name"], each["schema"], each["required"], each["in"])
        for each in operation["parameters"]
    ]
    example = None
    for kind, body in operation.get("requestBody", {}).get("content", {}).items():
        where = "json" if kind == "application/json" else "form"
        inputs += schemas.fields(body["schema"], where=where)
        example = schemas.example(body["schema"]) if where == "json" else None
    status, answer = min(operation["responses"].items())
    body = answer.get("content", {}).get("application/json")
    security = operation.get("security", [])
    return {
        "anchor": operation["operationId"].replace("_", "-"),
        "method": method.upper(),
        "path": path,
        "short_path": path.removeprefix("/api/v1/"),
        "summary": operation["summary"],
        "about": _inline(operation.get("description", "")),
        "needs_token": bool(security) and {} not in security,
        "inputs": inputs,
        "example": example,
        "status": status,
        "answer": answer["description"],
        "outputs": list(schemas.fields(body["schema"])) if body else [],
    }


def _inline(markdown: str) -> SafeString:
    return SafeString(_MARKDOWN.renderInline(markdown))


class _Schemas:
    def __init__(self, named: Json) -> None:
        self._named = named

    def _plain(self, schema: Json) -> tuple[Json, bool]:
        """The schema behind any reference, and whether it may be null."""
        if options := schema.get("anyOf"):
            return self._plain(options[0])[0], {"type": "null"} in options
        return self._named[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema, False

    def _kind(self, schema: Json) -> str:
        plain = self._plain(schema)[0]
        if plain.get("type") == "array":
            return f"list of {self._kind(plain['items'])}s"
        return _FORMATS.get(plain.get("format", "")) or str(plain.get("type", "any"))

    def field(self, name: str, schema: Json, required: bool, where: str) -> Field:
        plain, nullable = self._plain(schema)
        kind = self._kind(schema) + (" or null" if nullable and not where else "")
        about = schema.get("description", "")
        if where and schema.get("default"):
            about += f" Default: `{json.dumps(schema['default'])}`."
        return Field(name, kind, _inline(about), required, where, tuple(map(str, plain.get("enum", ()))))

    def fields(self, schema: Json, prefix: str = "", where: str = "") -> Iterator[Field]:
        """Every field of an object, each followed by those inside it: `seats`, `seats[].rank`."""
        plain = self._plain(schema)[0]
        for name, inner in plain.get("properties", {}).items():
            yield self.field(prefix + name, inner, name in plain.get("required", ()), where)
            if items := self._plain(inner)[0].get("items"):
                yield from self.fields(items, f"{prefix}{name}[].", where)
            else:
                yield from self.fields(inner, f"{prefix}{name}.", where)

    def example(self, schema: Json) -> str:
        """A body with the required fields, to be filled in."""
        plain = self._plain(schema)[0]
        inner = {name: self._plain(plain["properties"][name])[0] for name in plain.get("required", ())}
        return json.dumps({name: _blank(each) for name, each in inner.items()})


def _blank(schema: Json) -> Any:
    return schema["enum"][0] if "enum" in schema else _BLANKS.get(schema.get("type", ""))
