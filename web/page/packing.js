// Bytes as short text that is safe in an address: deflated, and then in base 64.

/** @param {string} text */
export async function pack(text) {
  const deflated = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
  const encoded = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return encoded.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/**
 * @param {string} packed
 * @param {number} most bytes that it may come to
 */
export async function unpack(packed, most) {
  const decoded = atob(packed.replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = new Uint8Array(decoded.length).map((_, index) => decoded.charCodeAt(index));
  let length = 0;
  const bounded = new TransformStream({
    transform(chunk, controller) {
      length += chunk.length;
      if (length > most) throw new Error("too large");
      controller.enqueue(chunk);
    },
  });
  const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(inflated.pipeThrough(bounded)).arrayBuffer();
}
