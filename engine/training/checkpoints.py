"""A bounded store of points to rewind to."""

from .history import Checkpoint

_BYTES, _FEWEST, _MOST = 16_000_000, 4, 512


class Checkpoints:
    """The checkpoints are evenly spaced. When the store is full, every second one goes."""

    def __init__(self, first: Checkpoint) -> None:
        self._by_epoch = {0: first}
        self._spacing = 1
        size = 2 * sum(array.nbytes for array in first.state.values())  # with the kept model
        self._room = min(max(_BYTES // size, _FEWEST), _MOST)

    def offer(self, checkpoint: Checkpoint) -> None:
        if checkpoint.epoch % self._spacing == 0:
            self._by_epoch[checkpoint.epoch] = checkpoint
        if len(self._by_epoch) > self._room:
            self._spacing *= 2
            self._by_epoch = {at: c for at, c in self._by_epoch.items() if at % self._spacing == 0}

    def before(self, epoch: int) -> Checkpoint:
        """Return the latest checkpoint that is no later than `epoch`."""
        return self._by_epoch[max(at for at in self._by_epoch if at <= epoch)]

    def drop_after(self, epoch: int) -> None:
        self._by_epoch = {at: each for at, each in self._by_epoch.items() if at <= epoch}
