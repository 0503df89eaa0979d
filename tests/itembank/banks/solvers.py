"""Brute force for the demo bank's questions."""
from fractions import Fraction
from functools import cache
from itertools import combinations, product

DIE = range(1, 7)
QUARTERS = [Fraction(n, 4) for n in range(-400, 401)]
DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]


def only(candidates):
    (found,) = set(candidates)
    return found


def solve(holds):
    return only(x for x in QUARTERS if holds(x))


def same_as(function):
    """A test of whether an option, such as 'x² + 3x', is this polynomial."""
    def value(option, x):
        total = 0
        for term in option.replace("- ", "+ -").split(" + "):
            factor, variable, square = term.partition("x")
            total += int(factor or 1) * x ** (len(variable) + len(square))
        return total

    return lambda option: all(value(option, x) == function(x) for x in range(4, 9))


def extend(*terms):
    """The next term, by finite differences."""
    if not any(terms):
        return 0
    return terms[-1] + extend(*(after - before for before, after in zip(terms, terms[1:])))


def is_prime(number):
    return all(number % divisor for divisor in range(2, number))


def area(*corners):
    sides = zip(corners, corners[1:] + corners[:1])
    return Fraction(abs(sum(x * v - y * u for (x, y), (u, v) in sides)), 2)


def chance(outcomes, holds):
    results = [holds(outcome) for outcome in outcomes]
    return Fraction(sum(results), len(results))


def clock(minutes):
    return f"{minutes // 60:02}:{minutes % 60:02}"


def weekday(today, later):
    return DAYS[(DAYS.index(today) + later) % 7]


def in_order(order, *names):
    return tuple(name for name in order if name in names) == names


def truths(count):
    return product((False, True), repeat=count)


def bridge_time(waiting, across=()):
    if len(waiting) == 2:
        return max(waiting)
    return min(max(pair) + back + bridge_time((*(set(waiting) - set(pair)), back),
                                              {*across, *pair} - {back})
               for pair in combinations(waiting, 2) for back in {*across, *pair})


def last_in_circle(size):
    circle = list(range(1, size + 1))
    while len(circle) > 1:
        circle = circle[2:] + circle[:1]
    return circle[0]


@cache
def first_player_wins(pile, moves):
    return any(not first_player_wins(pile - move, moves) for move in moves if move <= pile)


def domino_coverings(squares):
    if not squares:
        return 1
    x, y = min(squares)
    return sum(domino_coverings(squares - {(x, y), other})
               for other in ((x + 1, y), (x, y + 1)) if other in squares)
