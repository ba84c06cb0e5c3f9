# This is laid over seat.yaml, since a bed's edges are sat on.
format: 1
postures:
  lying:
    name: lying
    human: {algorithm: hold_posture, with: {mattress: $self.mattress}}
    weights: {all: 1}

affordances:
  lie_down:
    help: Get into it from a side, and lie on the back.
    done_when: [$self.lying]
    provides: [$self.lying, $self.bears]
    phases:
      - name: lie_down
        human: {algorithm: bed_transfer, with: {mattress: $self.mattress}}
        weights: &whole_body {all: 1, pelvis: 9, legs: 9}
        then: {support: $self, posture: lying}
  get_up:
    help: Get out of it by a free side, from lying.
    done_when: [floor.supports]
    when: {$self.lying: the person is not lying on $self}
    provides: [floor.supports, not $self.lying]
    phases:
      - name: get_up
        human: {algorithm: bed_transfer, with: {mattress: $self.mattress, rise: yes}}
        weights: *whole_body
        then: {support: floor, posture: standing}
  stand_up:
    help: Rise from its edge, or get out of it.
    when: {$self.supports: null, $self.bears: the person is not on $self}
    needs: [not $self.lying]
