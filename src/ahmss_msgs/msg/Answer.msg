# What one instance hands back on a tick: a proposal, a change, or else a fault.
Proposal[<=1] proposal
Change[<=1] change
string fault
