// What the adapters share. docs/protocol.md describes a picture.

/**
 * @typedef {object} Picture
 * @property {string} name
 * @property {[number, number]} size
 * @property {number[]} background
 * @property {{matrix: number[]}} projection
 * @property {{matrix: number[]}} modelview
 * @property {{enabled: boolean, mode: string, density: number, start: number, end: number, color: number[]}} fog
 * @property {boolean} [depth_test]
 * @property {{positions: number[][], colors: number[][]}[]} geometry
 */

/** Red, green and blue, clamped as GL does. @param {number[]} color @returns {[number, number, number]} */
export function rgb(color) {
  const [red, green, blue] = color.map((channel) => Math.min(Math.max(channel, 0), 1));
  return [red, green, blue];
}

/** Why no engine would be asked for this picture, if none would. @param {Picture} picture */
export function unusual({ geometry, modelview }) {
  const isAffine = modelview.matrix.filter((_, i) => i % 4 === 3).join() === "0,0,0,1";
  if (!isAffine || geometry.some(({ positions }) => positions.some((position) => position[3] !== 1))) return "a vertex's w is always 1";
}

/** All triangles as one mesh. @param {Picture} picture */
export function meshOf({ geometry }) {
  return {
    positions: geometry.flatMap(({ positions }) => positions.flatMap((position) => position.slice(0, 3))),
    colors: geometry.flatMap(({ colors }) => colors.map(rgb)),
  };
}

/** @param {Uint8Array} bytes */
export const base64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

/** What has just been drawn, bottom row first. @param {HTMLCanvasElement} canvas */
export function reply(canvas) {
  const gl = /** @type {WebGL2RenderingContext} */ (canvas.getContext("webgl2"));
  const bytes = new Uint8Array(4 * canvas.width * canvas.height);
  gl.readPixels(0, 0, canvas.width, canvas.height, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
  return { pixels: base64(bytes) };
}
