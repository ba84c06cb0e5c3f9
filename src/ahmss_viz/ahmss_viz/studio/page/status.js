// Shows the studio's last message over the 3D view, where no tab, scroll bar or folded panel can hide it.
{
  const banner = document.createElement("div");
  banner.role = "status";
  banner.hidden = true;
  banner.style.cssText = `
    position: fixed; top: 12px; z-index: 500; transform: translateX(-50%); width: max-content;
    box-sizing: border-box; padding: 8px 14px; border-left: 4px solid; border-radius: 6px;
    background: #fffffff2; box-shadow: 0 1px 6px #0004; pointer-events: none;
    font: 14px/1.4 Inter, sans-serif; white-space: pre-wrap; overflow-wrap: anywhere`;

  function centre() {
    const view = window.__viserMutable?.canvas?.getBoundingClientRect() ?? { left: 0, width: innerWidth };
    banner.style.left = `${view.left + view.width / 2}px`;
    banner.style.maxWidth = `${Math.min(Math.max(view.width - 24, 240), 760)}px`;
  }
  const resizing = new ResizeObserver(centre);

  function followView() {
    const canvas = window.__viserMutable?.canvas;
    if (canvas) resizing.observe(canvas);
    else requestAnimationFrame(followView);
  }
  followView();

  studio.on("status", ({ text, color }) => {
    if (!banner.isConnected) document.body.append(banner);
    Object.assign(banner, { textContent: text, hidden: !text });
    banner.style.color = color;
    centre();
    // So that a refusal that comes a second time is seen to come.
    banner.animate({ background: ["#fff3bf", "#fffffff2"] }, 500);
  });
}
