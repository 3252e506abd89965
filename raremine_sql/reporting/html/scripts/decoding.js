// Decodes the columns that encoding.py writes.

const ARRAY_TYPES = { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array, 8: Float64Array };

/** @param {string} base64 */
function decompress(base64) {
  const stream = new Blob([Uint8Array.fromBase64(base64)]).stream();
  return new Response(stream.pipeThrough(new DecompressionStream("deflate")));
}

/** @param {EncodedArray} encoded @returns {Promise<NumberArray>} */
async function decodeArray({ elementSize, data }) {
  const planes = await decompress(data).bytes();
  const bytes = new Uint8Array(planes.length);
  for (let plane = 0, source = 0; plane < elementSize; plane++) {
    for (let target = plane; target < bytes.length; target += elementSize) bytes[target] = planes[source++];
  }
  return new ARRAY_TYPES[elementSize](bytes.buffer);
}

/** @param {EncodedArray} encodedLengths */
async function decodeOffsets(encodedLengths) {
  const lengths = await decodeArray(encodedLengths);
  const offsets = new Uint32Array(lengths.length + 1);
  for (let index = 0; index < lengths.length; index++) offsets[index + 1] = offsets[index] + lengths[index];
  return offsets;
}

/**
 * A number column with no codes is derived, and gets no values here.
 * @param {EncodedColumn} column
 * @returns {Promise<Column>}
 */
export async function decodeColumn(column) {
  const { name, description, isVisible } = column;
  const header = { name, description, isVisible };
  const codes = column.codes ? await decodeArray(column.codes) : new Uint8Array();
  if (column.type === "text") {
    return { ...header, type: "text", codes, dictionary: await decompress(column.text).json() };
  }
  if (column.type === "number") {
    const dictionary = column.dictionary ? await decodeArray(column.dictionary) : new Float64Array();
    const values = new Float64Array(codes.length);
    for (let row = 0; row < codes.length; row++) values[row] = dictionary[codes[row]];
    return { ...header, type: "number", values };
  }
  const { type, negatedName, lengths, patternCounts, patternLengths } = column;
  const patterns = patternCounts && patternLengths && {
    offsets: await decodeOffsets(patternCounts),
    lengths: await decodeArray(patternLengths),
  };
  return { ...header, type, negatedName, codes, offsets: await decodeOffsets(lengths), patterns };
}
