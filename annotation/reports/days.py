from datetime import datetime

from django.utils import timezone


def last_midnight() -> datetime:
    return timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
