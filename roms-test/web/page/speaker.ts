// Plays each frame's samples straight after those of the frame before.

/** Sound is queued this far ahead, so that a late frame leaves no gap. */
const LEAD_SECONDS = 0.05;
const MAX_LEAD_SECONDS = 0.2;

export class Speaker {
  isMuted = false;
  private context?: AudioContext;
  private nextSample = 0;

  constructor(private readonly sampleRateHz: number) {
    // Browsers allow sound only once the user has done something.
    for (const type of ["keydown", "pointerdown", "gamepadconnected"]) {
      addEventListener(type, () => void (this.context ??= new AudioContext({ sampleRate: sampleRateHz })).resume());
    }
  }

  /** Takes left and right in turn. */
  play(samples: Int16Array): void {
    const { context, sampleRateHz } = this;
    if (context?.state !== "running" || this.isMuted || samples.length === 0) return;
    const lead = this.nextSample / sampleRateHz - context.currentTime;
    if (lead > MAX_LEAD_SECONDS) return;
    if (lead < 0) this.nextSample = Math.round((context.currentTime + LEAD_SECONDS) * sampleRateHz);

    const buffer = context.createBuffer(2, samples.length / 2, sampleRateHz);
    for (const side of [0, 1]) {
      const channel = buffer.getChannelData(side);
      for (let index = 0; index < channel.length; index++) channel[index] = samples[2 * index + side]! / 0x8000;
    }
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    source.start(this.nextSample / sampleRateHz);
    this.nextSample += buffer.length;
  }
}
