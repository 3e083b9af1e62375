/** Reading the bytes that `payload.py` writes: JSON, in which each array points into the binary data after it. */

const ARRAYS = { float64: Float64Array, int32: Int32Array };

/**
 * @param {Uint8Array} bytes
 * @returns {import("./player.js").Replay}
 */
export function decode(bytes) {
  const buffer = bytes.slice().buffer; // the bytes may start at an offset that typed arrays cannot use
  const length = new DataView(buffer).getUint32(0, true);
  const text = new TextDecoder().decode(new Uint8Array(buffer, 8, length));
  return JSON.parse(text, (_, value) => {
    if (!value?.$array) return value;
    const [type, offset, count] = /** @type {[keyof typeof ARRAYS, number, number]} */ (value.$array);
    return new ARRAYS[type](buffer, 8 + length + offset, count);
  });
}
