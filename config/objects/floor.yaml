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
  wait:
    help: Stay put.
    parameters:
      seconds: {range: [0, 3600]}
    phases:
      - name: wait
        seconds: $seconds
