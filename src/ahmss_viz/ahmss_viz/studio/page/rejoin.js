// Says when the connection is lost, and loads the page afresh when the studio is back. See browser/rejoining.py.
{
  const RETRY = 1000; // ms
  const LOST =
    "The connection to the studio is lost. This page will reconnect by itself.\n" +
    "If the studio has ended, start it again. If it then prints another port, open that address.";
  const SHUT_OUT =
    "Something else now answers at this address, and this page cannot rejoin it.\n" +
    "Open the whole address that the studio printed in its terminal.";
  const token = new URLSearchParams(location.search).get("token");
  const hex = (bytes) => Array.from(new Uint8Array(bytes), (each) => each.toString(16).padStart(2, "0")).join("");
  let camera, shown;

  async function signed(key, text) {
    const bytes = (string) => new TextEncoder().encode(string);
    const secret = await crypto.subtle.importKey("raw", bytes(key), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
    return hex(await crypto.subtle.sign("HMAC", secret, bytes(text)));
  }

  // Returns the token that the server proves it has, or nothing. It throws if there is no answer.
  async function provenToken() {
    const challenge = hex(crypto.getRandomValues(new Uint8Array(16)));
    const answer = await fetch(`/rejoin?challenge=${challenge}`, { signal: AbortSignal.timeout(10 * RETRY) });
    const { salt, proof } = await answer.json().catch(() => ({}));
    for (const candidate of [token, await signed(REJOIN_KEY, `token ${salt}`)]) {
      if (proof === (await signed(candidate, `proof ${challenge}`))) return candidate;
    }
  }

  function say(text) {
    if (text !== shown) studio.emit("status", { text: (shown = text), color: "#c92a2a" });
  }

  async function rejoin() {
    try {
      const proven = await provenToken();
      if (proven) return reload(proven);
      say(SHUT_OUT);
    } catch {
      say(LOST);
    }
    setTimeout(rejoin, RETRY);
  }

  function reload(proven) {
    const query = new URLSearchParams(location.search);
    query.set("token", proven);
    if (camera) query.set("initialCameraPosition", camera.position);
    if (camera) query.set("initialCameraLookAt", camera.look_at);
    const text = proven === token ? "Reconnected." : "Reconnected. The studio was restarted, and has only what was saved.";
    sessionStorage.rejoined = JSON.stringify({ text, tabs: studio.openTabs() });
    location.replace(`/?${query}`);
  }

  // viser's own retry would give the token to whoever has taken the port, and leaves the page blank if it succeeds.
  studio.interceptors.retry = () => true;
  studio.interceptors.ViewerCameraMessage = (message) => void (camera = message);
  studio.on("closed", () => {
    document.activeElement.blur(); // what is typed from now on would be lost
    say(LOST);
    setTimeout(rejoin, RETRY);
  });

  let rejoined = JSON.parse(sessionStorage.rejoined ?? "null");
  delete sessionStorage.rejoined;
  studio.on("status", () => {
    if (!rejoined) return;
    const { text, tabs } = rejoined;
    rejoined = null;
    studio.emit("status", { text, color: "#1a1b1e" });
    reopen(tabs);
  });

  function reopen(names) {
    const tabs = [...document.querySelectorAll("[role=tab]")].filter((tab) => names.includes(tab.textContent));
    if (tabs.length < names.length) return requestAnimationFrame(() => reopen(names));
    for (const tab of tabs) tab.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
  }
}
