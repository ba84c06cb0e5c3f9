// Looks through one of the scenario's cameras, whose picture is framed in the middle of the 3D view.
//
// The free view's controls are only set aside, so that it is as it was when the user comes back.
{
  const frame = document.createElement("div");
  frame.role = "img";
  frame.ariaLabel = "The camera's picture";
  frame.style.cssText = "position: absolute; inset: 0; margin: auto; box-shadow: 0 0 0 100vmax #202428; pointer-events: none";
  let lens = null;
  let free = null;

  function aim({ camera, canvas, nodeRefFromName }) {
    const { position, xyzw, fov, aspect, near, far } = lens;
    const root = nodeRefFromName[""];
    const width = Math.min(canvas.clientWidth, canvas.clientHeight * aspect);
    Object.assign(frame.style, { width: `${width}px`, height: `${width / aspect}px` });
    const halfHeight = (Math.tan(fov / 2) * canvas.clientHeight) / width;
    Object.assign(camera, { fov: (360 / Math.PI) * Math.atan(halfHeight), near, far });
    camera.position.fromArray(position).applyMatrix4(root.matrixWorld);
    // A lens has z ahead and y down, and three.js has z behind and y up.
    camera.quaternion.fromArray(xyzw).multiply(camera.quaternion.clone().set(1, 0, 0, 0)).premultiply(root.quaternion);
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
  }

  function switchView() {
    const viewer = window.__viserMutable;
    if (!viewer?.cameraControl || !viewer.nodeRefFromName[""]) return requestAnimationFrame(switchView);
    const { camera, canvas, cameraControl: controls } = viewer;
    if (lens && !free) {
      free = { fov: camera.fov, near: camera.near, far: camera.far };
      controls.saveState();
      controls.update = () => aim(viewer);
      canvas.after(frame);
    } else if (free && !lens) {
      Object.assign(camera, free).updateProjectionMatrix();
      free = null;
      delete controls.update;
      controls.reset(false);
      frame.remove();
    }
    fading.isOn = !lens;
    viewer.requestRender();
  }

  studio.on("lens", (value) => {
    lens = value;
    switchView();
  });
}
