format: 1
help: A narrow passage between two cabinets. It runs along the heading.
parameters:
  width: {default: 0.5, range: [0.4, 1.2]}
  length: {default: 0.5, range: [0.1, 0.8]}

shapes:
  cabinet: {box: [length, 0.8, 1.9], at: [0, width / 2 + 0.4, 0.95], mirror: y, color: "#8d99a6"}
frames:
  way_in: {at: [-length / 2, 0, 0]}
  way_out: {at: [length / 2 + 0.2, 0, 0]}

affordances:
  pass_through:
    help: Walk through, from either side, turning the shoulders as far as it takes.
    parameters:
      to: {kind: place, optional: yes, help: "where to walk on to: an object, or X,Y"}
      speed: {default: 1.3, range: [0.5, 2.0], help: m/s}
    needs: [floor.supports]
    phases:
      - name: pass
        human:
          algorithm: coordinate
          with: {examples: {include: ../examples/gap.yaml}, through: [$self.way_in, $self.way_out], to: $to, speed: $speed}
