"""The runs in which an expression holds."""

from collections.abc import Callable, Mapping

from codemods.gitlab.conditions.expressions import Constant, Expression, Operation, Variable, parse
from codemods.gitlab.conditions.patterns import Pattern
from codemods.gitlab.conditions.sets import Runs
from codemods.gitlab.conditions.world import SOURCE, SOURCES, Cases, Fact, Term, Unknown, World

Written = Mapping[str, Cases]  # the variables that the files set
# A truth value equals no text that a variable can hold, and neither does a pattern.
_TRUE, _FALSE = Pattern("", "true"), Pattern("", "false")


class Scope:
    """A job, the workflow or an include, with the variables that its conditions see."""

    def __init__(self, world: World, written: Written) -> None:
        self.world = world
        self._written = written

    def holds(self, text: str) -> Runs:
        """Raises CodemodsError if the text is no expression."""
        return self._truth(parse(text))[1]

    def equals(self, name: str, text: str) -> Runs:
        return self._comparison(Operation("==", (Variable(name), Constant(text))))

    def _truth(self, expression: Expression) -> tuple[Runs, Runs]:
        """Return where it is true for `&&` and `||`, and where it is true as a whole condition.

        Those operators are Ruby's, which take an empty text for true. So `$EMPTY || $SET` fails.
        """
        world = self.world
        if isinstance(expression, Constant) and isinstance(expression.value, bool):
            return world.where(expression.value), world.where(expression.value)
        if not isinstance(expression, Operation):
            cases = self._cases(expression)
            is_set = ~world.union(runs & world.equal(term, None) for runs, term in cases)
            return is_set, is_set - world.union(runs & world.equal(term, "") for runs, term in cases)
        operator, operands = expression
        if operator in ("&&", "||"):
            (left, whole_left), (right, whole_right) = map(self._truth, operands)
            if operator == "&&":
                return left & right, left & whole_right
            return left | right, whole_left | (whole_right - left)
        result = ~self._truth(operands[0])[1] if operator == "!" else self._comparison(expression)
        return result, result

    def _comparison(self, operation: Operation) -> Runs:
        test: Callable[[Term, Term], Runs] = (
            self.world.equal if operation.operator[1] == "=" else self._matches
        )
        left, right = map(self._cases, operation.operands)
        result = self.world.union(a & b & test(one, other) for a, one in left for b, other in right)
        return ~result if operation.operator[0] == "!" else result

    def _matches(self, text: Term, pattern: Term) -> Runs:
        if pattern is None:
            return self.world.none
        if isinstance(pattern, str):
            pattern = Pattern.written_as(pattern) or pattern
        if isinstance(pattern, Pattern) and pattern not in (_TRUE, _FALSE) and not isinstance(text, Pattern):
            return self.world.matches(text, pattern)
        # GitLab then looks for the left side in the right.
        if isinstance(pattern, str) and text == SOURCE:
            return self.world.union(self.world.equal(SOURCE, each) for each in SOURCES if each in pattern)
        unset = self.world.equal(pattern, None)
        return self.world.holds(Fact(f"{text!r} matches {pattern!r}", "", is_plain=False)) - unset

    def _cases(self, expression: Expression) -> Cases:
        if isinstance(expression, Variable):
            return self._variable(expression.name)
        if isinstance(expression, Constant) and not isinstance(expression.value, bool):
            return [(self.world.all, expression.value)]
        if isinstance(expression, Operation) and expression.operator in ("&&", "||"):
            first, second = expression.operands
            is_true = self._truth(first)[0]
            decided = ~is_true if expression.operator == "&&" else is_true
            cases = [(runs & decided, term) for runs, term in self._cases(first)]
            return cases + [(runs - decided, term) for runs, term in self._cases(second)]
        runs = self._truth(expression)[1]
        return [(runs, _TRUE), (~runs, _FALSE)]

    def _variable(self, name: str) -> Cases:
        """The project, the schedule or whoever starts the run can override what the files set."""
        world, given = self.world, Unknown(f"${name}")
        predefined = world.predefined(name)
        outside = predefined or [(world.all, given)]
        if name not in self._written:
            return outside
        world.written.add(given)
        unset = world.all if predefined or given.is_always_set else world.equal(given, None)
        cases: Cases = [(~unset, given)]
        for runs, term in self._written[name]:
            if term is None:
                cases += ((unset & runs & each, value) for each, value in outside)
            else:
                cases.append((unset & runs, term))
        return [case for case in cases if case[0]]
