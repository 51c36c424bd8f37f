from django.db.models import BigIntegerField, Func, Value


def shuffled_by(field: str, seed: int) -> Func:
    """A random order that follows from the seed. On a native id or a key, it is the same on every installation."""
    return Func(field, Value(seed), function="hashtextextended", output_field=BigIntegerField())
