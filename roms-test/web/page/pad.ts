// The keyboard and any gamepad, as the console's first pad.

const KEYS: Record<string, string> = {
  ArrowUp: "Up",
  ArrowDown: "Down",
  ArrowLeft: "Left",
  ArrowRight: "Right",
  KeyZ: "A",
  KeyX: "B",
  KeyC: "C",
  Enter: "Start",
};
/** By their numbers in the standard mapping. */
const GAMEPAD_BUTTONS = { A: 2, B: 0, C: 1, Start: 9, Up: 12, Down: 13, Left: 14, Right: 15 };
const STICK_THRESHOLD = 0.5;

/** Whether a key is meant as text, or for the browser. */
export function isForOthers(event: KeyboardEvent): boolean {
  const isTyping = (event.target as Element).matches("[type=text], [contenteditable], .cm-editor *, select");
  return isTyping || event.ctrlKey || event.metaKey || event.altKey;
}

export class Pad {
  private readonly held = new Set<string>();
  /** A tap that ends before the next frame still counts for it. */
  private readonly tapped = new Set<string>();

  constructor(screen: HTMLElement) {
    addEventListener("keydown", (event) => {
      const button = KEYS[event.code];
      // Arrows and Enter work whichever control has the focus; the letters come back to the game.
      const isOurs = event.target === screen || event.target === document.body || event.code.startsWith("Key");
      if (!button || !isOurs || isForOthers(event)) return;
      event.preventDefault();
      screen.focus({ preventScroll: true });
      this.held.add(button);
      this.tapped.add(button);
    });
    addEventListener("keyup", (event) => this.held.delete(KEYS[event.code] ?? ""));
    addEventListener("blur", () => this.held.clear());
  }

  /** What is pressed, as a pad script spells it. */
  read(): string {
    const pressed = new Set([...this.held, ...this.tapped, ...navigator.getGamepads?.().flatMap(pressedOn) ?? []]);
    return [...pressed].join("+");
  }

  forgetTaps(): void {
    this.tapped.clear();
  }
}

function pressedOn(gamepad: Gamepad | null): string[] {
  const [x = 0, y = 0] = gamepad?.axes ?? [];
  const leaning = Object.entries({ Left: -x, Right: x, Up: -y, Down: y }).filter(([, far]) => far > STICK_THRESHOLD);
  const pushed = Object.entries(GAMEPAD_BUTTONS).filter(([, index]) => gamepad?.buttons[index]?.pressed);
  return [...leaning, ...pushed].map(([name]) => name);
}
