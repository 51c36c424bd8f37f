from typing import Any

from django.core.management import BaseCommand

from labelapp.address import site_url


class Command(BaseCommand):
    help = "Print a one-time sign-in link for the operator. Creates the account if it is new."

    def handle(self, *args: Any, **options: Any) -> None:
        from annotation.services.accounts.users import operator_sign_in_path

        self.stdout.write(site_url() + operator_sign_in_path())
