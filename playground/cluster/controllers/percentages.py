"""Fields that hold a count, as a number or a percentage."""

LARGEST_COUNT = 2**31 - 1


def scaled(value: int | str, total: int, *, round_up: bool) -> int:
    if isinstance(value, int):
        return value
    hundredths = int(value.removesuffix("%")) * total
    return -(-hundredths // 100) if round_up else hundredths // 100
