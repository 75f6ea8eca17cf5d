// Text reaches the page only through `textContent`, so no text can become markup.

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Leaves an unchanged text alone, so that a screen reader does not repeat it. */
export function setText(target: Element, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

/** Fills one of the page's message boxes, or hides it. */
export function showMessage(id: string, text: string | null): void {
  byId(id).hidden = !text;
  setText(byId(id).firstElementChild!, text?.trimEnd() ?? "");
}

/** Shows whatever `work` throws, in the command line's form. */
export async function reportErrors(work: () => void | Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    showMessage("problem", `error: ${error instanceof Error ? error.message : String(error)}`);
  }
}

export function download(name: string, bytes: Uint8Array): void {
  const href = URL.createObjectURL(new Blob([bytes as Uint8Array<ArrayBuffer>]));
  element("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}
