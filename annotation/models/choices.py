"""Ties a text column to one of the closed vocabularies."""

from enum import StrEnum

from django.db import models


def choices(words: type[StrEnum]) -> list[tuple[str, str]]:
    return [(word.value, word.value.replace("_", " ")) for word in words]


def one_of(table: str, column: str, words: type[StrEnum]) -> models.CheckConstraint:
    known = models.Q(**{f"{column}__in": [word.value for word in words]})
    return models.CheckConstraint(condition=known, name=f"{table}_{column}_known")
