# One thing that an object affords.
string object
string action
string help
# The command, with what may be left out in brackets.
string usage
bool uses_hand
OfferParameter[] parameters
# Why it cannot be done now, or need not be. Empty if it can be. Reach and room are tested when it is planned.
string hindrance
