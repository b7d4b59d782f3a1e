"""The one error that users are meant to see."""


class InputError(ValueError):
    """The input cannot be used. The message is one sentence that names the cause, and holds no path.

    `settings` names the arguments that could set it right; each front end words them in its own way.
    """

    def __init__(self, message: str, *settings: str) -> None:
        super().__init__(message)
        self.settings = settings
