# An instructor shows a trainee how to fill a cup and hands it over, while a robot crosses the room.
format: 1
humans:
  instructor:
    at: [3.4, 2.6]
    heading: 190
    script:
      - wait until=door.open>0.6
      - wave trainee
      - wait for=trainee.came
      - {do: point_at cup, id: pointed}
      - pick_up cup while walk to=sink
      - fill cup from=tap
      - {do: hand_over cup to=trainee, id: handed}
      - point_at chair
      - look_at trainee seconds=6
  trainee:
    body: woman
    at: [-2.4, 1.6]
    script:
      - {do: pass_through door to=instructor, id: came}
      - look_at cup
      - wait for=instructor.pointed
      - walk to=3.9,4.9 heading=20
      - look_at tap seconds=5
      - wait for=instructor.handed
      - drink cup while walk to=chair
      - sit chair
objects:
  west:  {type: wall, from: [0, 0], to: [0, 6]}
  north: {type: wall, from: [0, 6], to: [7, 6]}
  east:  {type: wall, from: [7, 6], to: [7, 0]}
  south: {type: wall, from: [7, 0], to: [0, 0]}
  door:  {type: door, at: [0, 1.4]}
  table: {type: table, at: [5.6, 2.4]}
  cup:   {type: cup, rests_on: table, at: [5.32, 2.6]}
  sink:  {type: sink, at: [5.2, 5.62], heading: 270}
  tap:   {type: tap, rests_on: sink}
  chair: {type: chair, at: [0.9, 5.0], heading: 330}
  robot:
    type: robot
    at: [6.4, 4.0]
    heading: 180
    size: [0.55, 0.45, 0.7]
    path: {through: [[2.2, 3.8], [1.8, 3.2], [2.0, 0.7]], speed: 0.5, start: 8}
  lidar: {type: lidar, attached_to: robot, offset: [0.29, 0, 0.2]}
