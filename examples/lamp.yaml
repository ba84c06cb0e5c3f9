format: 1
help: A standing lamp with a button on its pole.
parameters:
  height: {default: 1.6, range: [1.3, 2.0]}
state: {lit: 0}

parts:
  light: {joint: stretch, at: [0, 0, height], state: lit}
shapes:
  base: {cylinder: [0.24, 0.02], at: [0, 0, 0.01], color: "#33363b"}
  pole: {cylinder: [0.04, height], at: [0, 0, height / 2], color: "#33363b"}
  bulb: {part: light, sphere: 0.16, color: "#ffe9a8", glows: yes, solid: no}
grips:
  button: {style: press, at: [0.02, 0, 1.1], fingers: [-1, 0, 0], palm: [0, -0.6, -1], spin: 20}

affordances:
  turn_on:
    help: Press the button.
    hand: free
    done_when: [$self.lit]
    phases:
      - name: reach
        seconds: 0.9
        fade: in
        human: &on_button {algorithm: keyframe, with: {keys: [{grip: $self.button}]}}
        weights: &weights {arm: 19, spine: 9}
      - name: press
        seconds: 0.25
        touch: $self.button
        human: *on_button
        object: {algorithm: ramp, with: {to: {$self.lit: 1}}}
        weights: *weights
      - name: withdraw
        seconds: 0.9
        fade: out
        human: *on_button
        weights: *weights
