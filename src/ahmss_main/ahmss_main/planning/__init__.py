"""Plans actions. It is a pure function of a request, and changes nothing."""
