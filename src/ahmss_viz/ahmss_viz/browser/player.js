// Plays the tables of tracks.py in viser's page.
//
// viser would store a message for every bone on every frame, and replay them all on a seek. Here its recording
// has one message a frame, which moves a node named `clock` to x = the frame's number. Each batch that viser
// takes from its queue has those replaced by the poses of the latest frame.
function playTracks(clock, { grain, people, parts }) {
  const BONE_WIDTH = 7;
  const PART_WIDTH = 10;
  let unpacked = false;
  let frame = 0;
  let viewer;

  async function unpack(track, width) {
    const deflated = await fetch(`data:application/octet-stream;base64,${track.table}`);
    const inflated = new Response(deflated.body.pipeThrough(new DecompressionStream("deflate")));
    const counts = new Int32Array(await inflated.arrayBuffer());
    for (let index = width; index < counts.length; index++) counts[index] += counts[index - width];
    track.row = () => Array.from(counts.subarray(frame * width, (frame + 1) * width), (count) => count * grain);
  }

  function* personMessages({ bones, label, row }) {
    const numbers = row();
    for (const [bone, users] of bones.entries()) {
      const [x, y, z, ...wxyz] = numbers.slice(bone * BONE_WIDTH, (bone + 1) * BONE_WIDTH);
      for (const [name, bone_index] of users) {
        yield { type: "SetBonePositionMessage", name, bone_index, position: [x, y, z] };
        yield { type: "SetBoneOrientationMessage", name, bone_index, wxyz };
      }
      if (bone === label.bone) {
        yield { type: "SetPositionMessage", name: label.name, position: [x, y, z + label.rise] };
      }
    }
  }

  function* partMessages(track, sceneMayBeReset) {
    const numbers = track.row();
    const scale = numbers.slice(BONE_WIDTH);
    const visible = scale.every(Boolean);
    // A new scale makes React render the node again, so it is sent only when it is needed.
    const rescale = sceneMayBeReset || String(scale) !== track.shownScale;
    track.shownScale = String(scale);
    for (const name of track.nodes) {
      yield { type: "SetPositionMessage", name, position: numbers.slice(0, 3) };
      yield { type: "SetOrientationMessage", name, wxyz: numbers.slice(3, BONE_WIDTH) };
      if (rescale) yield { type: "SetSceneNodeVisibilityMessage", name, visible };
      if (rescale && visible) yield { type: "SceneNodeUpdateMessage", name, updates: { scale } };
    }
  }

  // viser goes back to its built-in lighting on each loop and backward seek. Loading ours again would stall the
  // page, and leave it blank if the first load were still under way. Ours is the built-in one, only dimmer.
  function dimLighting({ environment_intensity }) {
    const dimmed = { configurable: true, get: () => environment_intensity, set() {} };
    Object.defineProperty(viewer.scene, "environmentIntensity", dimmed);
  }

  function withPoses(batch) {
    const isTick = (message) => message.type === "SetPositionMessage" && message.name === clock;
    const isLighting = (message) => message.type === "EnvironmentMapMessage";
    const others = batch.filter((message) => !isTick(message) && !isLighting(message));
    batch.filter(isLighting).forEach(dimLighting);
    frame = batch.findLast(isTick)?.position[0] ?? frame;
    if (!unpacked) return others;
    const poses = [
      ...people.flatMap((track) => [...personMessages(track)]),
      ...parts.flatMap((track) => [...partMessages(track, others.length > 0)]),
    ];
    return others.concat(poses.map((message) => ({ ...message, owner: "" })));
  }

  function showAgain() {
    if (!viewer || !unpacked) return;
    viewer.messageQueue.unshift({ type: "SetPositionMessage", name: clock, position: [frame, 0, 0] });
    viewer.requestRender();
  }

  // viser puts its state here when its canvas is ready.
  Object.defineProperty(window, "__viserMutable", {
    configurable: true,
    get: () => viewer,
    set(state) {
      viewer = state;
      const queue = viewer.messageQueue;
      queue.splice = (...range) => withPoses(Array.prototype.splice.apply(queue, range));
    },
  });

  Promise.all([
    ...people.map((track) => unpack(track, track.bones.length * BONE_WIDTH)),
    ...parts.map((track) => unpack(track, PART_WIDTH)),
  ]).then(() => {
    unpacked = true;
    showAgain();
  });
}
