"""The ways in which a run can stop early. None of them loses a finished game."""

from sandbox.model.errors import CoinClustersError


class WorkerError(CoinClustersError):
    """The workers, on this machine or on a cluster, could not play the games."""
