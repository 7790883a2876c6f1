"""One model's cover with the private selector. The paper says that such combinations work, and gives no sizes."""

from impl.realizable.malicious import headroom, malicious_cover
from impl.realizable.private_selection import Private
from impl.realizable.robust import robust_cover, robust_losses
from impl.task import Task
from theory.realizable.private_selection import PRIVATE


def _under_noise(task: Task, candidates: int) -> int:
    """A bad candidate trails by 3 Delta/4 a draw (Theorem 6.11), and the cover has left delta/2.

    Half that lead is lost with chance exp(-m (3 Delta/4)^2/8), whatever the adversary: the same tail as without one.
    """
    return PRIVATE(eps=3 * headroom(task) / 4, delta=task.delta / 2, alpha=task.alpha, B=1, K=candidates)


def _under_attack(task: Task, candidates: int) -> int:
    """The cover of Theorem 8.5 has left eps/2 and delta/3."""
    return PRIVATE(eps=task.eps / 2, delta=task.delta / 3, alpha=task.alpha, B=1, K=candidates)


private_malicious = Private(malicious_cover, size=_under_noise, name="private_malicious")
private_robust = Private(robust_cover, size=_under_attack, losses=robust_losses, name="private_robust")
