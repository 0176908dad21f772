"""Figures as text."""


def digits(number: float) -> str:
    """Three significant digits, or all of a whole number's."""
    return f"{number:,.0f}" if number >= 99.95 else f"{number:#.3g}"


def duration(seconds: float) -> str:
    for unit, length, least in (("days", 86_400, 2), ("h", 3600, 2), ("min", 60, 2), ("s", 1, 1)):
        if seconds >= least * length:
            return f"{digits(seconds / length)} {unit}"
    return f"{digits(1000 * seconds)} ms"


def error(target: float) -> str:
    return f"{target:.0e}".replace("e-0", "e-")


PLACES = {"gpu": "GPU", "cpu": "one core"}

# What rates are divided by on each device, and its name.
RATE_UNITS = {"gpu": (1e9, "G samples/s"), "cpu": (1e6, "M samples/s")}
