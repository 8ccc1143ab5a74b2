"""What a student is asked about a line. A question quotes their own code, and never the edit."""

from .code import Change

# The question for each kind of edit, where `{}` stands for the change's subject. The order matters:
# of two edits of one size, the kind that comes first here is the likelier slip, and is tried first.
QUESTIONS = {
    "undefined": "Where does `{}` get its meaning, and is it spelt that way there?",
    "home": "Which part of the library is `{}` in?",
    "uncalled": "Is `{}` here a result, or something that has yet to be run?",
    "boundary": "What should happen when the two sides are equal?",
    "comparison": "Try it on a small example: is this comparison true when you mean it to be?",
    "function": "Does `{}` do what this step needs?",
    "array": "Does `{}` work on a whole array in the way that you need?",
    "sign": "Follow the signs through this line: does each part point the right way?",
    "operator": "Does `{}` do what this step needs?",
    "update": "What should happen here to the value from the previous round of the loop?",
    "inside": "How many times should this line run, and how many times does it?",
    "outside": "How many times should this line run, and how many times does it?",
    "branch": "In which cases should this line run, and in which does it?",
    "loop": "How many times does this loop run, and over which values?",
    "axis": "Should this work down the columns, along the rows, or on everything at once?",
    "order": "Does the order matter here, and which comes first?",
    "sequence": "In which order are these parts meant to be?",
    "arguments": "In which order does this function take its arguments?",
    "exchanged": "What does each variable on this line stand for, and is each in its right place?",
    "brackets": "In which order does Python work this line out, and is that the order you mean?",
    "shape": "Write down the shapes on this line: what are the rows, and what are the columns?",
    "divisor": "Is `{}` what this should be divided by?",
    "index": "Which entries does `{}` pick, and which do you need?",
    "slice": "Where does `{}` start and stop, and where should it?",
    "variable": "What does `{}` hold here, and is that what this step needs?",
    "constant": "Where does the `{}` come from, and is it right?",
    "position": "Is `{}` a position or the item at a position, and which do you need?",
    "count": "What is `{}` here, and what do you need to count?",
    "off_by_one": "Work out `{}` for a small example: is it exactly the number that you need?",
    "printed": "What does the caller get back from this line?",
    "discarded": "Where does the result of this line go?",
    "in_place": "What does `{}` give back, and what does it change?",
    "ending": "If the function gets past this statement, what does it give back?",
    "result": "What should the function give back at this point?",
    "empty": "What happens here when the input is empty?",
    "condition": "For which inputs should this condition hold, and for which does it?",
    "branches": "Can more than one of these branches run, and should it?",
    "leaving": "What runs next after this line, and what should?",
    "progress": "What changes from one round of this loop to the next?",
    "shrinking": "What happens to this loop when its list changes along the way?",
    "type": "What kind of thing is `{}`, and what kind is needed here?",
    "part": "What is in `{}`, and do you need all of it?",
    "direction": "Which end of `{}` comes first, and which should?",
    "copy": "Is this a new object, or another name for one that is still needed?",
    "alters": "Whose `{}` does this line change, and will they need it afterwards?",
    "start": "What value should this start from?",
    "call": "What kind of thing is `{}`, and do these brackets suit it?",
    "options": "What does `{}` expect to be given, and what does it do with what you give it?",
    "fixed": "Is `{}` right for every input, or only for some?",
    "extra": "What is `{}` for here?",
    "needless": "What does `{}` do to the value, and does this step call for that?",
    "unused": "Compare this line with the task: does it use everything that it should?",
    "factor": "Compare this line with the formula: is the scale right?",
    "term": "Compare this line with the task: is every term accounted for?",
    "step": "Compare this line with the task: is a step missing?",
    "timing": "Does this line come at the right moment, before or after its neighbours?",
    "statement": "What does this statement do to the result, and should it?",
    # Only the search by values asks these.
    "crash": "It stops here. What does each name on this line hold at that moment?",
    "results": "Which results does the task ask for, and is that what this gives back?",
    "random": "This makes the result depend on chance. Does the task ask for that?",
    "whole_numbers": "This array can hold only whole numbers. What is stored in it later?",
    "stale": "When does this line last run, and do its variables have their final values by then?",
    "value": "Work this line through on a small example: does it give what this step needs?",
}


def question(change: Change, line: str) -> str:
    """The question to ask the student about the `line` that a change was made to.

    The change's subject is quoted only if it is short and is on that line as the student wrote it.
    Otherwise the quotation could give away an earlier edit.
    """
    subject, text = change.subject.strip(), QUESTIONS[change.kind]
    is_quotable = len(subject) <= 40 and subject in line
    return text.format(subject) if is_quotable else text.replace("`{}`", "this")
