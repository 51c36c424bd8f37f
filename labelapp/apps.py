import atexit
import gc

from django.apps import AppConfig
from django.core.exceptions import ImproperlyConfigured
from django.core.files.storage import storages

from annotation.core.errors import InvalidInput


class LabelappConfig(AppConfig):
    name = "labelapp"

    def ready(self) -> None:
        # Tasks and signatures made anywhere in this process then go to our broker.
        import labelapp.celery  # noqa: F401

        # What is loaded by now stays, and at exit all goes. Looking for garbage took a fifth of a short command.
        gc.freeze()
        atexit.register(gc.freeze)

        try:
            storages["default"]
        except (ImproperlyConfigured, TypeError) as error:
            raise InvalidInput(
                f"LABELAPP_STORAGE cannot be used: {error}. Install its package beside labelapp, and check its options."
            ) from None
