"""Which coins touch which."""

from sandbox.model.position import Position


def neighbours(position: Position) -> dict[str, tuple[str, ...]]:
    """For every coin, the sorted ids of those that it touches. A fallen coin touches none."""
    touched: dict[str, list[str]] = {coin.id: [] for coin in position.coins}
    for first, second in position.touches():
        touched[first.id].append(second.id)
        touched[second.id].append(first.id)
    return {coin_id: tuple(sorted(others)) for coin_id, others in touched.items()}


def pinned(position: Position) -> frozenset[str]:
    """The coins that touch two or more."""
    return frozenset(coin for coin, others in neighbours(position).items() if len(others) >= 2)


def cluster_of(position: Position, coin_id: str) -> frozenset[str]:
    """The coin and all that are linked to it by touches."""
    touched = neighbours(position)
    cluster = {position.coin(coin_id).id}
    waiting = [coin_id]
    while waiting:
        fresh = set(touched[waiting.pop()]) - cluster
        cluster |= fresh
        waiting += fresh
    return frozenset(cluster)
