"""What can go wrong with an outside model. No message holds a key or an address, since project admins read them."""

from annotation.core.errors import LabelappError


class ModelError(LabelappError):
    status = 502


class Refused(ModelError):
    """The server will not take this very request, so sending it again is no use."""

    def __init__(self, message: str, said: str = "") -> None:
        super().__init__(message)
        # The server's own words, with the parameter that it names.
        self.said = said


class TooLong(Refused):
    pass


class BudgetSpent(ModelError):
    pass
