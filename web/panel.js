// Lays out the controls that Python declares, and keeps them showing Python's values.
import { field } from "./controls.js";
import { byId, download, element } from "./dom.js";

/**
 * @typedef {{place: string, title: string, controls: import("./controls.js").Control[]}} Group
 * @typedef {object} Layout
 * @property {Record<string, string>} scenes
 * @property {string} summary
 * @property {boolean} isSolid
 * @property {boolean} isBlocky Whether the pixels are meant to be seen as squares.
 * @property {string[]} fileTypes
 * @property {Group[]} groups Each goes in the element whose `data-controls` is its place.
 */

export class Panel {
  #playground;
  /** By element id. @type {Map<string, import("./controls.js").Field & {key: string}>} */
  #fields = new Map();
  /** For each control whose change is on its way, the newest change still to send.
   * @type {Map<string, any[] | null>} */
  #unanswered = new Map();
  /** What each element shows, as JSON by its id. @type {Map<string, string>} */
  #shown = new Map();

  /** @param {import("./playground.js").Playground} playground */
  constructor(playground) {
    this.#playground = playground;
    const menu = byId("simulation");
    menu.append(
      ...Object.entries(playground.layout.scenes).map(([name, title]) => new Option(title, name)),
    );
    menu.onchange = () => this.#send("simulation", ["select", menu.value]);
    byId("play").onclick = () => this.#send("play", ["toggle", "playing"]);
    playground.on("layout", (layout) => this.#layOut(layout));
    // A stale report waits for its picture, so that the button says Play only once all is still.
    playground.on("report", (report) => report.isStale || this.#showValues());
    this.#layOut(playground.layout);
  }

  /** A dragged slider makes changes faster than Python takes them, so only the newest waits.
   * @param {string} id @param {any[]} call */
  async #send(id, call) {
    const isBusy = this.#unanswered.has(id);
    this.#unanswered.set(id, call);
    if (isBusy) return;
    for (let next; (next = this.#unanswered.get(id));) {
      this.#unanswered.set(id, null);
      await this.#playground.attempt(next[0], ...next.slice(1));
    }
    this.#unanswered.delete(id);
    this.#shown.clear();
    if (!this.#playground.report.isStale) this.#showValues();
  }

  /** @param {string} name */
  async #press(name) {
    const file = await this.#playground.attempt("press", name);
    if (file) download(file.filename, new Blob([file.text], { type: "text/plain" }));
  }

  /** Apart from `#layOut`, where its listener would keep every earlier layout's fields alive.
   * @param {import("./controls.js").Control} control @param {string} id @param {boolean} isScenes */
  #newField(control, id, isScenes) {
    return field(control, id, (value, isInHand = false) =>
      control.kind === "button"
        ? this.#press(control.name)
        : this.#send(id, [isScenes ? "set" : "choose", control.name, value, isInHand]),
    );
  }

  /** @param {Layout} layout */
  #layOut({ groups, summary, isSolid }) {
    const focused = document.activeElement;
    const earlier = this.#fields;
    this.#fields = new Map();
    /** @type {(control: import("./controls.js").Control, isScenes: boolean) => HTMLElement} */
    const rowFor = (control, isScenes) => {
      const id = `${isScenes ? "scene" : "setting"}-${control.name}`;
      const key = JSON.stringify(control);
      const kept = earlier.get(id);
      const made = kept?.key === key ? kept : { ...this.#newField(control, id, isScenes), key };
      this.#fields.set(id, made);
      return made.row;
    };
    for (const place of document.querySelectorAll("[data-controls]")) {
      const here = groups.filter((group) => group.place === place.getAttribute("data-controls"));
      const rows = here.flatMap(({ place, title, controls }) => [
        ...(title && place !== "scene" ? [element("h2", {}, title)] : []),
        ...controls.map((control) => rowFor(control, place === "scene")),
      ]);
      if (
        rows.length !== place.children.length ||
        rows.some((row, n) => row !== place.children[n])
      ) {
        place.replaceChildren(...rows);
      }
    }
    if (focused?.id && focused !== document.activeElement)
      byId(focused.id)?.focus({ preventScroll: true });
    byId("summary").textContent = summary;
    byId("scene-title").textContent = this.#playground.layout.scenes[this.#playground.state.scene];
    document.body.dataset.picture = isSolid ? "solid" : "flat";
    this.#shown.clear();
    this.#showValues();
  }

  #showValues() {
    const { settings, state } = this.#playground.report;
    for (const [prefix, values] of Object.entries({
      setting: settings,
      scene: state.values ?? {},
    })) {
      for (const [name, value] of Object.entries(values)) {
        const id = `${prefix}-${name}`;
        if (this.#isNews(id, value)) this.#fields.get(id)?.show(value);
      }
    }
    if (this.#isNews("simulation", state.scene)) byId("simulation").value = state.scene;
    if (this.#isNews("stage", settings.background))
      byId("stage").style.background = settings.background;
    if (!this.#isNews("play-label", settings.playing)) return;
    byId("play").dataset.playing = settings.playing;
    byId("play-label").textContent = settings.playing ? "Pause" : "Play";
  }

  /** One value may change with every frame. That must not disturb a menu that the user has open.
   * @param {string} id @param {unknown} value */
  #isNews(id, value) {
    const text = JSON.stringify(value);
    if (this.#unanswered.has(id) || this.#shown.get(id) === text) return false;
    this.#shown.set(id, text);
    return true;
  }
}
