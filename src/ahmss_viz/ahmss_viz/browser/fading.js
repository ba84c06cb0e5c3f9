// Fades whatever stands between the viewer and a person, in the studio and in an exported page.
//
// Only the page knows where its viewer is. views.py names meshes so that those of one person, or of one part of an
// object, have all in common up to the last dash.
const fading = { isOn: true };
{
  const GHOST = 0.22; // the factor on a faded part's opacity
  const SEE_THROUGH = 0.5; // an opacity that hides nobody
  const FADES_AT = 0.25; // of a person's upper body. It returns at half of that, so as not to flicker
  const SPACING = 0.13; // metres between the points of a body that are looked for
  const SKIN = 0.1; // metres from a bone, within which an object touches the person and does not hide them
  const FADE_TIME = 200; // ms
  const SHARE_OF_TIME = 0.1; // the most that is spent on rays, where meshes are large

  const own = new WeakMap(); // each material's settings before it was faded
  const amounts = new Map(); // from 0 to 1, by part
  let hiding = new Set();
  let lastDrawn = 0;
  let nextLook = 0;

  function meshesByGroup(viewer, kind) {
    const groups = new Map();
    for (const [name, node] of Object.entries(viewer.nodeRefFromName)) {
      if (!name.startsWith(`/world/${kind}`) || !node) continue;
      const group = name.slice(0, name.lastIndexOf("-"));
      if (!groups.has(group)) groups.set(group, []);
      node.traverseVisible((each) => each.material?.isMeshStandardMaterial && groups.get(group).push(each));
    }
    return groups;
  }

  // Returns points spread evenly over the upper half of a body. A table that hides the legs is not in the way.
  function upperBody(meshes) {
    const points = [];
    for (const bone of meshes.flatMap((mesh) => mesh.skeleton?.bones ?? [])) {
      const point = bone.position.clone().setFromMatrixPosition(bone.matrixWorld);
      if (points.every((other) => other.distanceTo(point) > SPACING)) points.push(point);
    }
    return points.sort((one, other) => other.y - one.y).slice(0, Math.ceil(points.length / 2));
  }

  function sightLine(eye, point) {
    const direction = point.clone().sub(eye).normalize();
    return { ray: { origin: eye, direction }, near: 0, far: eye.distanceTo(point) - SKIN };
  }

  function blocks(mesh, line) {
    if (ownSettings(mesh.material).opacity <= SEE_THROUGH) return false;
    if (!mesh.geometry.boundingBox) mesh.geometry.computeBoundingBox();
    const hits = [];
    mesh.raycast(line, hits);
    return hits.length > 0;
  }

  function partsInTheWay(viewer, parts) {
    const people = [...meshesByGroup(viewer, "person").values()].map(upperBody).filter((each) => each.length);
    const views = people.map((points) => points.map((point) => sightLine(viewer.camera.position, point)));
    const isInTheWay = ([part, meshes]) =>
      views.some((lines) => {
        const blocked = lines.filter((line) => meshes.some((mesh) => blocks(mesh, line)));
        return blocked.length / lines.length >= (hiding.has(part) ? FADES_AT / 2 : FADES_AT);
      });
    return new Set([...parts].filter(isInTheWay).map(([part]) => part));
  }

  function ownSettings(material) {
    if (!own.has(material)) own.set(material, { opacity: material.opacity, transparent: material.transparent });
    return own.get(material);
  }

  function fade(material, amount) {
    const { opacity, transparent } = ownSettings(material);
    if (material.transparent !== (transparent || amount > 0)) {
      material.transparent = !material.transparent;
      material.needsUpdate = true;
    }
    material.opacity = opacity * (1 - amount * (1 - GHOST));
    material.depthWrite = material.opacity > SEE_THROUGH; // or glass would cut out what has faded behind it
  }

  function beforeDrawing(viewer) {
    const now = performance.now();
    const parts = meshesByGroup(viewer, "part");
    if (now >= nextLook) {
      hiding = fading.isOn ? partsInTheWay(viewer, parts) : new Set();
      nextLook = now + (performance.now() - now) / SHARE_OF_TIME;
    }
    const step = (now - lastDrawn) / FADE_TIME;
    lastDrawn = now;
    for (const [part, meshes] of parts) {
      const amount = Math.min(Math.max((amounts.get(part) ?? 0) + (hiding.has(part) ? step : -step), 0), 1);
      amounts.set(part, amount);
      for (const mesh of meshes) fade(mesh.material, amount);
      if (0 < amount && amount < 1) viewer.requestRender();
    }
  }

  (function attach() {
    const viewer = window.__viserMutable;
    if (viewer?.scene) viewer.scene.onBeforeRender = () => beforeDrawing(viewer);
    else requestAnimationFrame(attach);
  })();
}
