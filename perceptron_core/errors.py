"""The one error that bad input raises."""


class InputError(ValueError):
    """Data or settings that cannot be used.

    It carries a code and values, not a sentence, so that each language can word it.
    Rows and steps in `values` count from 1, since a person will read them.
    """

    def __init__(self, code: str, /, **values: object) -> None:
        details = ", ".join(f"{name}={value}" for name, value in values.items())
        super().__init__(code.replace("_", " ") + (f" ({details})" if details else ""))
        self.code = code
        self.values = values
