# One thing that an object affords.
string object
string action
string help
# The command, with what may be left out in brackets.
string usage
bool uses_hand
OfferParameter[] parameters
