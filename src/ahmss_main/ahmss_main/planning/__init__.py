"""Plans actions. It is a pure function of a request, and changes nothing.

`planner.plan` is the entry. `line_planner` takes a line through five steps, of which `routing` has the last
three:

1. Get ready (`prerequisites`). If a condition is unmet, as when the person is seated or both hands are full,
   planning ends with a Prerequisite. That is played first, and its phases go into the user's record as
   implied.
2. Draft (`drafting`). Each phase's algorithm states a Requirement, with no time or place chosen yet. An
   action's requirements are summed up as one BaseConstraint for each alternative, which is a way to share out
   the hands. If a phase requires an exact place, as sitting does, the walk there is a plan of its own, and
   the line is planned again on arrival.
3. Route. The one algorithm that has the legs meets all base constraints, and returns a Route with a TimeWarp
   for each action. If no action has the legs, the algorithm of the person's floor or seat tries without a
   step. Failing that, a walk is added, called the approach. `right_of_way` ends planning as Blocked if the
   route meets someone else's.
4. Tracks (`timeline`). Each phase's algorithm is given its times and the route, and returns a MotionTrack.
5. Validate (`preview`, `validation`). The plan is played ahead with the mixer and the solve of a tick, and
   tested for collisions. If a stance is at fault, `ways` marks it as rejected and repeats steps 3 to 5.

So a refusal always comes before the line's own motion starts.

A remedy is a prerequisite or an approach that has been tried for an action, and is not tried again. A blemish
is a flaw that is a reason to try another way, but not to refuse. A fallback is a phase's plain way, for which
the line is drafted again if the bolder way fails or has a blemish.
"""
