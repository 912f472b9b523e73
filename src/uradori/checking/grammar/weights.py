"""How firmly a word belongs to a number, from 0 to 1. Every rule reads the scale at one of these marks."""

FOREIGN = 0.1  # it belongs to another number
FAINT = 0.25  # it is somewhere in the sentence, and not another number's
LOOSE = 0.45  # it is in another clause
NEAR = 0.58  # it is shared with other numbers
FIRM = 0.7  # it is in the number's clause, or leads up to it
OWN = 0.83  # it is within a few words
