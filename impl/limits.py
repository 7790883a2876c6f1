"""How large a job the simulation takes on."""

MOST_DRAWS = 2**53  # beyond this numpy's multinomial sampler is no longer accurate
MOST_EXPANDED = 10**7  # examples written out one by one
MOST_ENTRIES = 25 * 10**6  # of one matrix of labelings: 200 MB


class TooLarge(ValueError):
    """The job is beyond a stated limit. The verdict engine sets such an instance aside and counts it."""


def require_listable(rows: int, columns: int) -> None:
    if rows * columns > MOST_ENTRIES:
        count = f"{rows:,}" if rows < 10**15 else f"about 2^{rows.bit_length()}"
        raise TooLarge(f"{count} labelings of {columns:,} points exceed the limit of {MOST_ENTRIES:,} entries")
