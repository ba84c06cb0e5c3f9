// Moves the playhead to a bar of the timeline. The bars may be drawn anew before a click ends, so a press is enough.
window.addEventListener("pointerdown", ({ target, button }) => {
  const bar = button === 0 && target.closest("[aria-label=Timeline] [data-time]");
  if (bar) studio.send("seek", Number(bar.dataset.time));
});
