// Tells the studio of clicks in the 3D view and of keys, and keeps out the clicks that nobody meant.
{
  const DOUBLE_CLICK = 400; // ms
  const REPEATABLE = ["Undo", "Redo"];
  const listen = (type, listener) => window.addEventListener(type, listener, { capture: true });
  const isClock = (element) => element.matches(".mantine-NumberInput-input"); // other numbers are typed as text
  const isList = (element) => element.matches("[aria-haspopup=listbox]");
  const isText = (element) => element.matches("textarea, input:not([type=checkbox])") && !isList(element);

  let isSecondClick = false;
  let isForSomethingElse = false;
  let waiting = null;

  // A click is sent at once, to select or place. It is sent again when no second one has followed, to walk.
  studio.interceptors.ScenePointerMessage = ({ ray_origin: origin, ray_direction: direction }) => {
    if (isSecondClick || isForSomethingElse) return true;
    studio.send("click", { origin, direction, tabs: studio.openTabs() });
    waiting = setTimeout(() => endWait({ wasSingle: true }), DOUBLE_CLICK);
    return true;
  };

  function endWait({ wasSingle }) {
    if (waiting === null) return;
    clearTimeout(waiting);
    waiting = null;
    if (wasSingle) studio.send("single click");
  }

  listen("pointerdown", () => {
    isSecondClick = false;
    isForSomethingElse = document.activeElement.matches("[aria-haspopup=listbox][data-expanded]"); // it shuts a list
  });
  listen("mousedown", (event) => {
    isSecondClick = event.detail > 1;
    endWait({ wasSingle: !isSecondClick });
  });
  listen("pointerup", () => {
    isForSomethingElse ||= window.__viserMutable?.cameraControl?.enabled === false; // a handle is being held
  });

  listen("click", (event) => {
    const button = event.detail > 1 && event.target.closest("button");
    if (!button || REPEATABLE.includes(button.textContent)) return;
    if (!button.closest("[data-dock-group]")?.querySelector("[aria-label=Timeline]")) event.stopPropagation();
  });

  // A running clock would write over what is typed into it.
  listen("focusin", ({ target }) => isClock(target) && studio.send("typing a time"));

  // A field's own button is the first that follows it in its tab or panel.
  function submit(field) {
    const follows = (button) => field.compareDocumentPosition(button) & Node.DOCUMENT_POSITION_FOLLOWING;
    const buttons = (field.closest("[data-dock-group]") ?? document).querySelectorAll(".mantine-Button-root");
    [...buttons].find(follows)?.click();
  }

  function shortcutOf(event) {
    if (event.key === "Escape") return "escape";
    if (!(event.ctrlKey || event.metaKey) || event.altKey || isText(event.target)) return null;
    // A keyboard with no Latin letters has its shortcuts by their places.
    const letter = /^[a-z]$/i.test(event.key) ? event.key.toUpperCase() : event.code.replace("Key", "");
    return { Z: event.shiftKey ? "redo" : "undo", Y: event.ctrlKey && "redo" }[letter];
  }

  listen("keydown", (event) => {
    const { target, key } = event;
    if (event.isComposing || target.closest("[role=dialog]")) return;
    endWait({ wasSingle: key !== "Escape" });
    if (key === "Enter" && isText(target) && !isClock(target)) {
      if (target.matches("textarea") && !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      if (!event.repeat) submit(target);
    } else if (shortcutOf(event)) {
      if (key !== "Escape") event.preventDefault();
      studio.send(shortcutOf(event));
    }
  });
}
