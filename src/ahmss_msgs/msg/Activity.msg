# An algorithm that is running for a person, and the object and phase that called for it.
string algorithm
string object
string phase
