"""Every weight that the learner chooses by.

It takes the rule that describes the examples in the fewest bits: one bit more means half as likely. A rule
pays for what it says, for what a person would have said and it does not, for each example that it has to
name, and for the other files that it would be of no use to. `benchmarks/learning_accuracy.py` shows the
effect of changing a number.
"""

# What a rule does.
PLAINER = -4.0  # one step, such as commenting out, for what would be a deletion and an insertion
SETTING = -1.0  # a step's setting, wherever it stands among the others
END_OF_COLLECTION = 1.5  # a position that names no neighbour
APART = 1.5  # a neighbour with a blank line in between
SECOND_CHOICE = 0.2  # settles a tie, as between the neighbour below and the one above
WORDS = 0.5  # replacing words wherever they stand
WHOLE_VALUE = 2.0  # and more, if the example only shows them as a whole value
ODD_CUT = 1.0  # looking for a part of a word, or for whole lines
CARRIED = -1.0  # a capture of a text that is the file's own
BORROWED = 1.5  # a capture of a text that many files have

# What its path says.
PART = 0.3  # a key, or the name of an item
SECOND_NAME = 0.7  # a step's title, where it has an action or a template too
TRAIT = {"has": 2.5, "essence": 1.2, "holds": 4.3}  # what is no name
LETTER = 0.004  # a long text is seldom the same elsewhere; also of all that an outvoted example adds

# What its path leaves unsaid.
OWN_NAME = 6.0
STEP_NAME = 2.5  # of the step in which a value changes
ONLY_STEP = 16.0  # of the one kind of step that the examples add something to, or take something from
LIST_NAME = 2.5  # of the list in which a word stands
PARENT_KEY = 1.0
KEY_OF_SHORT_TEXT = 4.0  # a text such as 3.9 means little without it

# Its conditions.
DEFINED = -1.5  # that a name which the new text reads is defined
EDITED_TOO = -0.5  # that something is there which the example changes as well
CONDITION = 3.0  # anything else
FARTHER = 0.8  # for each level between the edit and what a condition looks at, up or down
FOLDER = 0.2
NAME_PATTERN = 2.5

# The examples that it has to name.
LEFT_OUT = 2.7  # a file that was to be left alone
EDITED_OTHERWISE = 3.5  # an edited file that has the place for the edit, but not the edit
KEPT_TO = 2.5  # each file of a rule that is for no others
OVERTURNING = 3.0  # and more if a saved recipe began with its edit, which one correction should not end
IN_VAIN = 6.5  # and more if all the examples have its edit, as the recipe was to carry that further
UNLIKE = 2.0  # for each halving of the other files that it treats as the example most like each
MOST_UNLIKE = 2.5  # files look like whichever example is more typical, so this never settles much

# Reaching other files at all.
WITHOUT_PLACE = 0.6  # for each edited example that has neither the edit nor a place for it
OWN_EDITS = 1.5  # for each doubling of the edits that its one example shares with no other
DELETING = 1.5  # taking from them what only one of several examples loses
SECOND_EDIT = 2.5  # beside the rule of other examples, and although an example lacks its edit
TIDYING = 6.0  # reordering the words of their lists

# What it leaves to other rules.
ELSEWHERE = 1.0  # an example that has the edit, but in another position
MADE = -2.0  # for each doubling of the differences that it makes
UNMADE = 1.5  # and of those with the same purpose that it does not
DECLINING = 2.0  # declining a place of the examples
STRAY_LINE = 3.0  # a line that a later step has to change again
