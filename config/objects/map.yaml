format: 1
help: Walls from a ROS occupancy map. `file` names the YAML file that map_server would be given.
parameters:
  height: {default: 2.5, range: [0.05, 20]}
  specks: {default: 0, range: [0, 2], help: lone blobs no wider than this are left out}
  unknown: {default: blocked, choices: {blocked: 0, floor: 1}, help: what unknown cells and the outside are}
placement: {}

occupancy: {height: height, specks: specks, unknown_is_floor: unknown, color: "#e6e1d8"}
