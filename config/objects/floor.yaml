format: 1
help: The ground at z = 0. Every scenario has one.
placement: {at: [0, 0]}

while_supporting:
  name: stand
  human: {algorithm: idle}
  weights: {all: 1}

affordances:
  walk:
    help: Walk to an object or a spot, around whatever is in the way.
    parameters:
      to: {kind: place, help: "an object, or X,Y"}
      speed: {default: 1.3, range: [0.3, 2.0], help: m/s}
      heading: {optional: yes, range: [-3600, 3600], help: "the way to face at the end, in degrees"}
    needs: [$self.supports]
    brings_to_stance: yes
    phases:
      - name: walk
        human: {algorithm: walk, with: {to: $to, speed: $speed, heading: $heading}}
        weights: {all: 1}
  play:
    help: Play a clip of the motion library, from where the person is.
    parameters:
      clip: {kind: word, help: its name}
      from: {optional: yes, range: [0, 3600], help: seconds into the clip}
      until: {optional: yes, range: [0, 3600], help: seconds into the clip}
      speed: {default: 1, range: [0.25, 4], help: times the clip's own}
    passing_speed: 1.3
    phases:
      - name: play
        human:
          algorithm: clip
          motion: {name: $clip, from: $from, until: $until}
          with: {speed: $speed}
        weights: {spine: 0.7, neck: 1, head: 1, in_use: 19}
  track:
    help: Follow trackers on the back, head and palms, from the scenario's file for the person or else live.
    parameters:
      seconds: {optional: yes, range: [0.01, 3600], help: "how long; by default, all of the file"}
      feet: {kind: word, optional: yes, help: "free, the default, to step after the trunk; or fixed"}
      like: {kind: word, optional: yes, help: a clip of the library whose way of holding the arms to use}
    needs: [$self.supports]
    phases:
      - name: track
        human: {algorithm: follow_trackers, motion: {name: $like}, with: {seconds: $seconds, feet: $feet}}
        weights: {all: 1}
  wait:
    help: Stay put.
    parameters:
      seconds: {range: [0, 3600]}
    phases:
      - name: wait
        seconds: $seconds
