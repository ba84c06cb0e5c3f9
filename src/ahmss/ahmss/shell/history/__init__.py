"""These modules record a session's edits and commands, and turn them back into a scenario.

The scenario should play as the session did, without the time that was spent typing:

- A command that joined another becomes one `while` line, with a `delay`.
- A person who began after another had finished gets a `wait for=PERSON.STEP`.
- A failed or cancelled action is left out, and a `walk` goes to where it left the person.
- An edit becomes part of the starting room, unless an action had already involved its object or person.
- Commands follow a script that was played. A script that they replace stays above them as a comment.
"""
