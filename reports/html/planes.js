// Unpacks a case's pixels. reports/results/detail.cpp describes the layout.

const PLANE = { low: 0, span: 4, value: 8, flags: 12, distance: 13, factor: 14, ownFactor: 15, control: 16 };

/** @typedef {"reference" | "driver" | "difference" | "control"} Kind */
const FLAG = { edge: 1, bad: 2, undefined: 4, fogged: 8 };

class Pixels {
  /** @param {PackedImage} image @param {Uint16Array} numbers */
  constructor(image, numbers) {
    this.image = image;
    this.numbers = numbers;
    this.count = image.width * image.height;
    this.isFloat = image.bits[0] === 32;
    this.hasControl = numbers.length > PLANE.control * this.count;
  }

  /** @param {PackedImage} image */
  static async unpack(image) {
    const packed = Uint8Array.from(atob(image.planes), (letter) => letter.charCodeAt(0));
    const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
    const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
    const numbers = new Uint16Array(bytes.length / 2);
    for (let i = 0; i < numbers.length; i++) {
      numbers[i] = bytes[i] + (bytes[numbers.length + i] << 8) + (i >= image.width ? numbers[i - image.width] : 0);
    }
    return new Pixels(image, numbers);
  }

  /** @param {number} plane @param {number} at */
  get(plane, at) {
    return this.numbers[plane * this.count + at];
  }

  /** In codes, or in plain numbers on a float target. @param {number} at @param {number} channel */
  channel(at, channel) {
    const low = this.get(PLANE.low + channel, at);
    const shown = (/** @type {number} */ plane) => {
      const code = plane === PLANE.low ? low : (low + this.get(plane + channel, at)) & 0xffff;
      return this.isFloat ? (code - 32768) / 8192 : code;
    };
    return { low: shown(PLANE.low), high: shown(PLANE.span), value: shown(PLANE.value) };
  }

  /** @param {number} at */
  fog(at) {
    if (!(this.get(PLANE.flags, at) & FLAG.fogged)) return null;
    const [nearest, farthest] = this.image.distances;
    // Results of 0.1.0 have no plane for the driver's own factor.
    const own = this.get(PLANE.ownFactor, at);
    return { distance: nearest + ((farthest - nearest) * this.get(PLANE.distance, at)) / 4095, factor: this.get(PLANE.factor, at) / 1000, own: own ? (own - 1) / 1000 - 1 : null };
  }

  /** @param {number} channel */
  largest(channel) {
    return this.isFloat ? 1 : 2 ** this.image.bits[channel] - 1;
  }

  /** The channel that is farthest outside its range, and by how much in 255ths. @param {number} at */
  excess(at) {
    let worst = { channel: 0, amount: 0 };
    for (let channel = 0; channel < 4; channel++) {
      if (this.image.bits[channel] === 0) continue;
      const { low, high, value } = this.channel(at, channel);
      const amount = (Math.max(low - value, value - high) * 255) / this.largest(channel);
      if (amount > worst.amount) worst = { channel, amount };
    }
    return worst;
  }

  /** @param {Kind} kind @param {number} at @param {boolean} alpha */
  color(kind, at, alpha) {
    const flags = this.get(PLANE.flags, at);
    if (kind === "difference") {
      const heat = Math.min(1, Math.log2(1 + this.excess(at).amount) / 6);
      return flags & FLAG.bad ? [255, 220 - 190 * heat, 40] : flags & (FLAG.edge | FLAG.undefined) ? [84, 92, 108] : [34, 38, 46];
    }
    if (kind === "reference" && flags & FLAG.undefined) return [128, 128, 128];
    return (alpha ? [3, 3, 3] : this.image.index ? [0, 0, 0] : [0, 1, 2]).map((channel) => {
      const { low, high, value } = this.channel(at, channel);
      const control = () => (this.isFloat ? (this.get(PLANE.control + channel, at) - 32768) / 8192 : this.get(PLANE.control + channel, at));
      return ((kind === "driver" ? value : kind === "control" ? control() : (low + high) / 2) * 255) / this.largest(channel);
    });
  }

  /** The place of the pixel that is farthest outside its range, if any is. */
  worst() {
    let found = { at: -1, amount: -1 };
    for (let at = 0; at < this.count; at++) {
      const { amount } = this.get(PLANE.flags, at) & FLAG.bad ? this.excess(at) : found;
      if (amount > found.amount) found = { at, amount };
    }
    return found.at < 0 ? null : [found.at % this.image.width, Math.floor(found.at / this.image.width)];
  }

  /** Whether only alpha is wrong, in which case the colours would look alike. */
  onlyAlphaIsWrong() {
    const bad = [...Array(this.count).keys()].filter((at) => this.get(PLANE.flags, at) & FLAG.bad);
    return bad.length > 0 && bad.every((at) => this.excess(at).channel === 3);
  }

  /** @param {Kind} kind @param {boolean} alpha */
  draw(kind, alpha) {
    const { width, height } = this.image;
    const data = new ImageData(width, height);
    for (let at = 0; at < this.count; at++) {
      const row = height - 1 - Math.floor(at / width);
      data.data.set([...this.color(kind, at, alpha), 255], 4 * (row * width + (at % width)));
    }
    const canvas = el("canvas", { width, height, role: "img", "aria-label": `${kind} image`, "data-kind": kind });
    canvas.getContext("2d")?.putImageData(data, 0, 0);
    return canvas;
  }
}
