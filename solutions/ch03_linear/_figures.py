from matplotlib.figure import Figure

from .._shared.lesson_fish import TRAINING, VALIDATION, polynomial_fish
from ..public.experiments._drawing import Found, Kit


def show_degrees(kit: Kit, figure: Figure) -> Found:
    numbers = {}
    for degree in 1, 2, 5:
        fish = polynomial_fish(kit, degree)
        fit = kit.normal_equation(*fish.training)
        numbers[f"features_{degree}"] = float(fish.X.shape[1])
        numbers[f"train_{degree}"] = fish.score(fit, TRAINING)
        numbers[f"new_{degree}"] = fish.score(fit, VALIDATION)
    return "", numbers
