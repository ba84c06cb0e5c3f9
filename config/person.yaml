# What every person can do with no object. These are written as an object's affordances are.
# They are offered and recorded under the floor's id, so `$self` is the floor.
format: 1
affordances:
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
    help: Follow trackers on the back, head and palms, recorded or live.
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
    help: Wait for some seconds, for someone's step, or until a condition holds.
    parameters:
      seconds: {default: 0, range: [0, 3600]}
      for: {kind: step, optional: yes, help: "a person, and the step's id or its number from 1"}
      until: {kind: condition, optional: yes, help: such as door.open>0.9}
    one_of: [seconds, for, until]
    phases:
      - name: wait
        seconds: $seconds
  touch:
    help: Lay a fingertip on a near spot of any object.
    parameters:
      what: {kind: object}
      seconds: {default: 0.8, range: [0.1, 3600]}
    aimed_at: what
    hand: free
    phases:
      - &reach
        name: reach
        seconds: 1.1
        fade: in
        human: {algorithm: keyframe, with: {keys: [{bare: press, against: $what, roll: 40}]}}
        weights: {arm: 19, spine: 19, pelvis: 9, other_arm: 1}
      - {<<: *reach, name: touch, seconds: $seconds, fade: none}
      - {<<: *reach, name: withdraw, fade: out}

  # Postures on the floor. Each is reached from any other, and lasts until the next.
  crouch:
    help: Squat on the balls of the feet.
    done_when: [$self.crouching]
    needs: [$self.bears]
    provides: [$self.crouching]
    phases:
      - name: crouch
        human: {algorithm: change_posture, with: {to: crouching}}
        weights: &whole_body {all: 1, pelvis: 9, legs: 9}
        then: {support: $self, posture: crouching}
  kneel:
    help: Go down on both knees.
    parameters:
      through: {kind: word, optional: yes, choices: [crouching], help: "to kneel forward from a crouch, without a step back"}
    for_work: {below: 0.42, at_most: 0.72, seconds: 4, with: {through: crouching}}
    done_when: [$self.kneeling]
    needs: [$self.bears]
    provides: [$self.kneeling]
    phases:
      - name: kneel
        human: {algorithm: change_posture, with: {to: kneeling, through: $through}}
        weights: *whole_body
        then: {support: $self, posture: kneeling}
  get_on_all_fours:
    help: Get onto hands and knees.
    done_when: [$self.on_all_fours]
    needs: [$self.bears]
    provides: [$self.on_all_fours]
    phases:
      - name: get_on_all_fours
        human: {algorithm: change_posture, with: {to: all_fours}}
        weights: *whole_body
        then: &on_all_fours {support: $self, posture: on_all_fours}
  lie_down:
    help: Lie down on the floor, or turn over there.
    parameters:
      "on": {kind: word, optional: yes, choices: [back, side, front], help: the back by default}
    needs: [$self.bears]
    provides: [$self.lying]
    phases:
      - name: lie_down
        human: {algorithm: change_posture, with: {to: $on}}
        weights: *whole_body
        then: {support: $self, posture: lying}
  stand_up:
    help: Get to one's feet, from any posture.
    done_when: [$self.supports]
    needs: [$self.bears]
    provides: [$self.supports]
    failing_that: [crawl_out]
    phases:
      - name: stand_up
        human: {algorithm: change_posture, with: {to: standing}}
        weights: *whole_body
        then: {support: $self, posture: standing}
  crawl:
    help: Crawl to an object or a spot, passing under what is high enough.
    parameters:
      to: {kind: place, help: "an object, a person, or X,Y"}
      heading: {optional: yes, range: [-3600, 3600], help: "the way to face at the end, in degrees"}
    needs: [$self.bears]
    phases:
      - name: crawl
        human: {algorithm: crawl, with: {to: $to, heading: $heading, getting_down: get_on_all_fours}}
        weights: *whole_body
        then: *on_all_fours
  crawl_out:
    help: Crawl to the nearest place with room to get up.
    done_when: [$self.supports]
    needs: [$self.bears]
    phases:
      - name: crawl_out
        human: {algorithm: crawl, with: {getting_down: get_on_all_fours}}
        weights: *whole_body
        then: *on_all_fours
  fall:
    help: Lose one's balance, fall, and lie there.
    parameters:
      way: {kind: word, optional: yes, choices: [forward, back, left, right], help: forward by default}
    drops_loads: yes
    needs: [$self.supports]
    phases:
      - name: fall
        human: {algorithm: fall, with: {way: $way}}
        weights: *whole_body
        limits: fall
        then: {support: $self, posture: lying}

  # What people afford each other.
  follow:
    help: Keep up with someone, until they have finished or wait for another.
    parameters:
      to: {kind: person}
      speed: {default: 1.3, range: [0.3, 2.0], help: m/s}
    aimed_at: to
    follows: to
    needs: [$self.supports]
    phases:
      - name: follow
        human: {algorithm: walk, with: {to: $to, speed: $speed, keep_pace: yes, climbs_by: climb}}
        weights: {all: 1}
  look_at:
    help: Look at someone or something, turning round if need be.
    parameters: &aimed
      to: {kind: place, help: "a person, an object, or X,Y"}
      seconds: {default: 2.5, range: [1.5, 3600]}
    aimed_at: to
    passing_speed: 5
    phases:
      - name: look
        seconds: $seconds
        human: {algorithm: gesture, with: {toward: $to}}
        weights: {spine: 2}
  point_at:
    help: Point at someone or something.
    parameters: *aimed
    aimed_at: to
    hand: free
    passing_speed: 3
    phases:
      - name: point
        seconds: $seconds
        human: {algorithm: gesture, with: {toward: $to, point: yes}}
        weights: &arm {spine: 2, arm: 39}
  wave:
    help: Wave to someone.
    parameters: *aimed
    aimed_at: to
    hand: free
    passing_speed: 3
    phases:
      - name: wave
        seconds: $seconds
        human: {algorithm: gesture, with: {toward: $to, clip: {include: clips/wave.yaml}}}
        weights: *arm
  talk:
    help: Talk, with nods and gestures of whichever hands are free.
    parameters:
      to: {kind: place, optional: yes, help: "a person, an object, or X,Y"}
      seconds: {default: 6, range: [2, 600]}
    aimed_at: to
    passing_speed: 3
    phases:
      - name: talk
        seconds: $seconds
        human: {algorithm: gesture, with: {toward: $to, nods: yes}}
        weights: {spine: 2}
      - name: gesticulate
        alongside: yes
        seconds: $seconds
        human: {algorithm: beat}
        weights: {spine: 1, in_use: 39}
