"""Practice on fresh numbers."""


def practice(topic: str = "") -> None:
    raise NotImplementedError
