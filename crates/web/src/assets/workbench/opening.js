// Files that are picked or dropped, and tables that are pasted. The server's readers take them all.

import { Refusal, call, newestOnly, onRefusal } from "./api.js";
import { byId, element, sentence } from "./dom.js";
import { Form } from "./form.js";

/** @typedef {import("./api.js").Described} Described */

const HANDED_OVER = "saddlepoint game";

/**
 * Goes to the page of another kind of game, and takes this one along.
 * @param {Described} described
 */
export function handOver(described) {
  try {
    sessionStorage.setItem(HANDED_OVER, JSON.stringify({ ...described, arguments: undefined }));
  } catch {
    throw new Refusal(`this game is too large to take along; open it on the page of \`${described.game}\``);
  }
  location.assign(`/games/${described.game}`);
}

/** @returns {string | null} The TOML that the last page handed over. */
export function handedOver() {
  const stored = sessionStorage.getItem(HANDED_OVER);
  sessionStorage.removeItem(HANDED_OVER);
  if (!stored) return null;
  const { toml, notes } = JSON.parse(stored);
  showNotes(notes);
  return toml;
}

/** @param {string[]} notes */
function showNotes(notes) {
  byId("notes").replaceChildren(...notes.map((note) => element("li", {}, ...sentence(note))));
  byId("reading").hidden = !notes.length;
}

export class Opener {
  /**
   * @param {string} game
   * @param {(described: Described) => void} show
   * @param {(refusal: Refusal) => void} onFailure
   */
  constructor(game, show, onFailure) {
    this.game = game;
    this.show = show;
    this.onFailure = onFailure;
    this.signal = newestOnly();
    /** @type {File | null} */
    this.file = null;
    this.options = new Form(byId("reading"), () => this.read());
    const picker = byId("file", HTMLInputElement);
    byId("open").addEventListener("click", () => picker.click());
    picker.addEventListener("change", () => {
      this.open(picker.files?.[0]);
      picker.value = "";
    });
    for (const name of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
      addEventListener(name, (event) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        byId("editor").classList.toggle("target", name === "dragover");
        if (name === "drop") this.open(event.dataTransfer.files[0]);
      });
    }
  }

  /** @param {File | undefined} file */
  open(file) {
    if (!file) return;
    this.file = file;
    this.options.fill({});
    this.read();
  }

  close() {
    this.signal();
    byId("reading").hidden = true;
  }

  async read() {
    if (!this.file) return;
    const [{ name, size }, reading] = [this.file, byId("reading")];
    // A table may be of seats or of edges, so the page says which. The other files name their game.
    const isNamed = this.game === "matrix" || /\.(toml|json|nfg|efg)$/i.test(name);
    const query = { filename: name, ...(!isNamed && { game: this.game }), ...this.options.read() };
    /** @param {Refusal | null} refusal */
    const blame = (refusal) => {
      const isShown = refusal && !this.options.blame(refusal);
      if (!refusal) this.options.blame(null);
      byId("reading-fault").replaceChildren(...(isShown ? sentence(refusal.message) : []));
      if (!refusal) return;
      this.onFailure(refusal);
      showNotes([]);
      reading.hidden = false;
      if (/\w=/.test(refusal.message)) reading.querySelector("details")?.setAttribute("open", "");
    };
    try {
      if (!size) throw new Refusal(`${name}: the file is empty; put the table in it, and save it`);
      const described = await call("describe", { body: this.file, query }, {}, this.signal());
      blame(null);
      showNotes(described.notes);
      this.show(described);
    } catch (error) {
      onRefusal(blame)(error);
    }
  }
}
