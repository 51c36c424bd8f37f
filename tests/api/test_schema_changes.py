from functools import reduce

import pytest

from tests.api.schema_changes import COMMITTED, breaking_changes, current_text, load

SMALL = """
paths:
  /notes/{id}/:
    get:
      responses: {"204": {}}
    put:
      parameters:
        - {in: path, name: id, required: true, schema: {type: integer}}
        - {in: query, name: dry, schema: {type: boolean}}
      requestBody: {content: {json: {schema: {$ref: "#/components/schemas/In"}}}}
      responses:
        "200": {content: {json: {schema: {$ref: "#/components/schemas/Out"}}}}
components:
  schemas:
    In:
      type: object
      required: [text]
      properties:
        text: {type: string, maxLength: 10}
        rating: {type: integer, enum: [1, 0, -1], nullable: true}
    Out:
      type: object
      required: [id]
      properties:
        id: {type: integer}
        states: {type: array, items: {type: string, enum: [open, done]}}
        parent: {allOf: [{$ref: "#/components/schemas/Out"}], nullable: true}
        either: {oneOf: [{type: string}, {type: integer}]}
"""
PUT, IN, OUT = "paths /notes/{id}/ put", "components schemas In", "components schemas Out"


def changes_after(place, value):
    """None removes what is there."""
    new = load(SMALL)
    *way, last = (int(key) if len(key) == 1 else key for key in place.split())
    parent = reduce(lambda node, key: node[key], way, new)
    if value is None:
        del parent[last]
    else:
        parent[last] = value
    return breaking_changes(load(SMALL), new)


def test_the_api_keeps_what_the_committed_schema_promises():
    committed = load(COMMITTED.read_text())
    assert "/api/v1/projects/{slug}/next/" in committed["paths"]
    assert breaking_changes(committed, load(current_text())) == []


@pytest.mark.parametrize(
    ("place", "value", "said"),
    [
        ("paths /notes/{id}/", None, "GET /notes/{id}/ was removed"),
        (PUT, None, "PUT /notes/{id}/ was removed"),
        (f"{PUT} security", [{"bearer": []}], "now needs a token"),
        (f"{PUT} parameters 1", None, "query:dry was removed"),
        (f"{PUT} parameters 1 required", True, "query:dry is newly required"),
        (f"{PUT} parameters 0 schema type", "string", "changed its type from integer to string"),
        (f"{PUT} requestBody required", True, "body is newly required"),
        (f"{PUT} requestBody content json", None, "body as json was removed"),
        (f"{PUT} responses 200", None, "reply 200 was removed"),
        (f"{IN} properties rating", None, "body.rating was removed"),
        (f"{IN} required", ["text", "rating"], "body.rating is newly required"),
        (f"{IN} properties rating enum", [1, -1], "body.rating lost the value 0"),
        (f"{IN} properties rating nullable", None, "no longer takes null"),
        (f"{IN} properties text maxLength", 5, "tighter maxLength"),
        (f"{IN} properties text enum", ["a"], "takes only some values"),
        (f"{OUT} properties id", None, "reply 200.id was removed"),
        (f"{OUT} properties id type", "string", "reply 200.id changed its type"),
        (f"{OUT} properties id nullable", True, "may now be null"),
        (f"{OUT} required", [], "may now be absent"),
        (f"{OUT} properties states items enum", ["open"], "states[] lost the value 'done'"),
        (f"{OUT} properties either", {"type": "string"}, "lost one of its shapes"),
    ],
)
def test_a_breaking_change_is_named(place, value, said):
    assert said in changes_after(place, value)[0]


@pytest.mark.parametrize(
    ("place", "value"),
    [
        ("paths /more/", {"get": {"responses": {}}}),
        ("paths /notes/{id}/ delete", {"responses": {}}),
        (f"{PUT} description", "Other words."),
        (f"{PUT} responses 409", {}),
        (f"{IN} properties comment", {"type": "string"}),
        (f"{IN} required", []),
        (f"{IN} properties rating enum", [2, 1, 0, -1]),
        (f"{IN} properties text maxLength", 50),
        (f"{OUT} properties more", {"type": "string"}),
        (f"{OUT} required", ["id", "states"]),
        (f"{OUT} properties states items enum", ["open", "done", "lost"]),
    ],
)
def test_an_addition_passes(place, value):
    assert changes_after(place, value) == []


def test_names_that_no_client_sends_may_change():
    renamed = SMALL.replace("{id}", "{note}").replace("name: id", "name: note").replace("Out", "Note")
    assert breaking_changes(load(SMALL), load(renamed)) == []
