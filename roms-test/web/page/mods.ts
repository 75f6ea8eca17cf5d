// The list of mods, with a control for each setting of the chosen ones.

import type { Control, ModCard, Project } from "../engine/mdspiral_web.js";
import { byId, element, setText } from "./dom.js";

interface Card {
  summary: HTMLElement;
  settings: HTMLElement;
  /** The declarations that its controls were made for. Making them anew would end a drag. */
  shape: string;
}

export class ModList {
  private readonly cards = new Map<string, Card>();

  constructor(
    private readonly project: Project,
    private readonly onChange: () => void,
  ) {}

  show(mods: ModCard[]): void {
    for (const mod of mods) {
      const card = this.cards.get(mod.name) ?? this.addCard(mod.name);
      const settings = this.project.mods.includes(mod.name) ? mod.settings : [];
      setText(card.summary, mod.summary);
      if (card.shape === JSON.stringify(settings)) continue;
      card.shape = JSON.stringify(settings);
      card.settings.replaceChildren(...settings.map((control) => this.control(mod.name, control)));
    }
  }

  private addCard(name: string): Card {
    const box = element("input", { type: "checkbox", checked: this.project.mods.includes(name) });
    box.onchange = () => {
      this.project.mods = this.project.mods.filter((other) => other !== name).concat(box.checked ? [name] : []);
      this.onChange();
    };
    const summary = element("span", { className: "summary" });
    const settings = element("div", { className: "settings", role: "group", ariaLabel: `Settings of ${name}` });
    const label = element("label", {}, box, element("span", { className: "code" }, name), " ", summary);
    byId("mods").append(element("div", { className: "mod" }, label, settings));
    const card = { summary, settings, shape: "" };
    this.cards.set(name, card);
    return card;
  }

  private control(mod: string, control: Control): HTMLElement {
    const key = `${mod}.${control.name}`;
    const inputs = inputsFor(control);
    for (const input of inputs) {
      Object.assign(input, { ariaLabel: control.name, value: this.project.settings[key] ?? control.default });
      input.oninput = () => {
        if (input.value === "") return;
        for (const other of inputs) if (other !== input) other.value = input.value;
        if (input.value === control.default) delete this.project.settings[key];
        else this.project.settings[key] = input.value;
        this.onChange();
      };
    }
    const name = element("span", { className: "code" }, control.name);
    return element("div", { className: "setting" }, name, ...inputs, element("span", { className: "hint" }, control.description));
  }
}

function inputsFor({ values }: Control): (HTMLInputElement | HTMLSelectElement)[] {
  switch (values.kind) {
    case "range":
      return ["range", "number"].map((type) => element("input", { type, min: String(values.least), max: String(values.most) }));
    case "choice":
      return [element("select", {}, ...values.words.map((word) => new Option(word)))];
    case "text":
      return [element("input", { type: "text", spellcheck: false })];
  }
}
