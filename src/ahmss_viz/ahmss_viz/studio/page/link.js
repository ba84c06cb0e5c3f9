// The page's end of link.py. viser keeps its websocket in a worker, so this listens in on that.
const studio = {
  listeners: {},
  // By a message's type, these get what viser is about to send. One that returns true keeps it from being sent.
  interceptors: {},

  on(topic, listener) {
    (this.listeners[topic] ??= []).push(listener);
  },
  emit(topic, value) {
    for (const listener of this.listeners[topic] ?? []) listener(value);
  },
  send(topic, value = null) {
    window.__viserMutable?.sendMessage({ type: "StudioMessage", topic, json: JSON.stringify(value) });
  },
  openTabs: () => [...document.querySelectorAll("[role=tab][aria-selected=true]")].map((tab) => tab.textContent),
};

window.Worker = class extends Worker {
  constructor(...options) {
    super(...options);
    this.addEventListener("message", ({ data }) => {
      if (data?.type === "closed") studio.emit("closed");
      if (data?.type !== "message_batch") return;
      const isOurs = (message) => message.type === "StudioMessage";
      for (const { topic, json } of data.messages.filter(isOurs)) studio.emit(topic, JSON.parse(json));
      data.messages = data.messages.filter((message) => !isOurs(message));
    });
  }

  postMessage(data, ...rest) {
    const message = data?.type === "send" ? data.message : data;
    if (!studio.interceptors[message?.type]?.(message)) super.postMessage(data, ...rest);
  }
};

// viser's page sends one message of the panel every 50 ms, and of those that wait keeps only the last. On a busy
// page, a click on Save then takes the place of what was just typed. This ends such a wait at once.
{
  const later = window.setTimeout.bind(window);
  const typing = ["input", "change", "keydown", "click"];
  window.setTimeout = (work, delay, ...rest) =>
    delay === 50 && typing.includes(window.event?.type)
      ? queueMicrotask(() => work(...rest))
      : later(work, delay, ...rest);
}
