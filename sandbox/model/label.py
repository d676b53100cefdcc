"""A coin's value as people write it."""

_SUBUNITS = 100
# The sign of the main unit and of its hundredth. Yen have no hundredths, so they need no sign.
_SIGNS = {"euro": ("€", "c"), "usd": ("$", "¢"), "gbp": ("£", "p")}


def label_parts(currency: str, value: int) -> tuple[str, str, str]:
    """The sign before the number, the number, and the sign after it. A sign may be empty."""
    if currency not in _SIGNS:
        return "", str(value), ""
    unit, subunit = _SIGNS[currency]
    whole, rest = divmod(value, _SUBUNITS)
    if not whole:
        return "", str(rest), subunit
    return unit, f"{whole}.{rest:02}" if rest else str(whole), ""


def value_label(currency: str, value: int) -> str:
    """`value`, in the currency's smallest unit, as "500", "50c", "€2", "25¢" or "£1.50"."""
    return "".join(label_parts(currency, value))
