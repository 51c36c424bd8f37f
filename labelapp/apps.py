from django.apps import AppConfig


class LabelappConfig(AppConfig):
    name = "labelapp"

    def ready(self) -> None:
        # Tasks and signatures made anywhere in this process then go to our broker.
        import labelapp.celery  # noqa: F401
