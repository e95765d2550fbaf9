"""The errors that lnpc raises on purpose. Each message is written for the user."""


class LnpcError(Exception):
    """Base of every error that lnpc explains itself."""


class InputError(LnpcError, ValueError):
    """The files, arrays or options cannot be used. The command exits with status 2."""


class ConvergenceError(LnpcError, ArithmeticError):
    """A linear solve missed its tolerance, so no answer is given."""
