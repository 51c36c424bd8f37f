"""The guidelines that a new project starts with, as Markdown."""

DEFAULT_GUIDELINES = r"""Judge each step by itself, given the problem and the steps before it.
A right final answer does not make a step right, and a wrong one does not make every step wrong.

### Positive
The step is correct, you can check it without much effort, and it moves the solution forward.

> *Solve $3x + 4 = 19$.* Subtracting 4 from both sides gives $3x = 15$.

### Neutral
Nothing in the step is false, but it makes no progress: it restates the problem, repeats an earlier step,
or is only a heading or a remark.

> *Solve $3x + 4 = 19$.* This is an equation, and we need to find $x$.

### Negative
The step holds a false statement, a slip in a calculation, a conclusion that does not follow, or a leap too large
to check. One false claim makes the whole step negative.

> *Solve $3x + 4 = 19$.* Dividing both sides by 3 gives $x + 4 = \frac{19}{3}$.

### When in doubt
- A sound step down a path that later fails is still positive.
- An unusual method is fine when it is valid.
- Spelling and layout do not count, unless they change the meaning.
- The reference answer can be wrong. Trust what you have checked yourself.
"""
