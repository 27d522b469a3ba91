"""What satura raises and warns of."""


class Error(Exception):
    """There is no output. A lack of memory raises MemoryError instead."""


class InvalidInputError(Error, ValueError):
    """The bytes are not a valid SPIR-V module."""


class InvalidOptionsError(Error, ValueError):
    """A flag or a constant's value is wrong, or the module cannot be changed as it asks."""


class InternalError(Error, RuntimeError):
    """A fault in satura."""


class OptimizerWarning(UserWarning):
    """There is an output, but not quite the one that was asked for."""


class UnchangedWarning(OptimizerWarning):
    """satura cannot represent the module, so the output is the input."""
